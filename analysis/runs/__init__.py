"""Playing a plan and keeping it: setups, chunks, executors and run folders."""

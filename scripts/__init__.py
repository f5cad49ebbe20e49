"""The `lfsim` command and the benchmark: parse, call, print."""

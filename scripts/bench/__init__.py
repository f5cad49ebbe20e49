"""The benchmark. Every measure is a fresh process, so it times what a user would wait for."""

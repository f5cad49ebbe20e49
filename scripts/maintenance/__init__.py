"""Tools for maintainers, which make and judge the built-in strategies again."""

"""Other engines and libraries, timed beside lfsim for `lfsim bench`."""

"""The server behind `lfsim serve`. It only checks requests, keeps to its folder, and hands on to the library."""

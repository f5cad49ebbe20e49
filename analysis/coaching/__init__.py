"""One game or position at a time: `play`, `advise`, `review`, `show` and `replay`."""

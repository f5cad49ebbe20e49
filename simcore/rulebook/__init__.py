"""What a designer can change: rule options and components, and the files that hold them."""

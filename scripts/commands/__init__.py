"""Commands that print in a way of their own. They import what they need as they run, so that --help is instant."""

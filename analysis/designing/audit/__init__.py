"""`audit`: a designer's check-up of some rules, on one page."""

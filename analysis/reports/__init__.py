"""Tables told as findings, charts and pages."""

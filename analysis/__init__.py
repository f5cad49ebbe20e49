"""Experiments and their meaning: plans, run folders, statistics, charts and reports."""

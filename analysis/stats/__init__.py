"""From tallies to tables with intervals. docs/statistics.md states each method."""

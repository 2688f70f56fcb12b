"""Figures, reports and comparisons from sortbench's result files."""

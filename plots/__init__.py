"""Figures from sortbench's result files."""

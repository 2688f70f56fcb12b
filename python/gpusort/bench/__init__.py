"""python -m gpusort.bench: times gpusort beside each framework's own sort. It needs NumPy."""

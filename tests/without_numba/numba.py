"""With this folder on PYTHONPATH, a process and its children run as they would where Numba is not installed."""

raise ModuleNotFoundError("No module named 'numba'", name="numba")

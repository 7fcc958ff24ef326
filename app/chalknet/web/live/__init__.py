"""Runs in memory, their websockets, and play."""

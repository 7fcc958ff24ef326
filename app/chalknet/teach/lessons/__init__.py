"""Lessons, and the gallery of built-in ones."""

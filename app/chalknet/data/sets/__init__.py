"""The built-in sets."""

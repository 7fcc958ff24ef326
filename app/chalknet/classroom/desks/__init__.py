"""Desks: what one screen shows, kept on the server, with its trail, its comparisons and its class."""

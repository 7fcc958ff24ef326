"""The matrix form of an update: a whole layer in each equation."""

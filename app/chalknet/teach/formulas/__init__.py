"""Each formula once, as a tree that is evaluated, written in symbols and written in numbers."""

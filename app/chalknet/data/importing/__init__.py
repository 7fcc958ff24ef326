"""From a file's bytes to a table, and from its columns to a dataset."""

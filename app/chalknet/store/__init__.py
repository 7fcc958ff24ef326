"""What is kept on disk: the database, its migrations, and run files."""

"""What each subcommand does. They are apart so that each loads only what it needs."""

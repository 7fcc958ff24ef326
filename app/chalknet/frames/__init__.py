"""What a page is sent."""

"""What a page is sent, as typed models. static/generate_types.py turns them into the page's TypeScript types."""

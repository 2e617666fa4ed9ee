"""What is known of Markdown text, whatever format it belongs to."""

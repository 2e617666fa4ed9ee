"""The passes that find decisions, date them and give each a file."""

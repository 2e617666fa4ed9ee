"""What is known of each format, as data: names, caps and units."""

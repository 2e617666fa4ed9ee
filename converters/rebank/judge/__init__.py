"""What a block means and what fits. A judge returns placements, and edits no text."""

"""The passes that retire old orders and lead every agent to the v3 bank."""

"""Each command, as the few lines that join reading, passes, writing, the check and the commit."""

"""Each format: how it is found, read and written. `table.py` lists them."""

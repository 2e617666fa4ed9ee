"""Passes map a Bank to a Bank. They touch no file, no clock and no git."""

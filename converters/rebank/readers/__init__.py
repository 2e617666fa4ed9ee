"""The parsers that find the entries in a document: those of a log, and those of memory."""

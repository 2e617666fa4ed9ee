"""Writers turn a Bank into files. They copy the text that was read, and never render it again."""

"""Read, convert and compact the Markdown memory of AI agents."""

__version__ = "0.1.0"

"""A memory coach for terminal agents."""

__version__ = "0.1.0"

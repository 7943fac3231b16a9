"""Parts of the Python adapters that several share, or that would make one too long."""

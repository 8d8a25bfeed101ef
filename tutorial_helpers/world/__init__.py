"""The data behind the sample tools."""

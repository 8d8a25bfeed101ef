"""The work behind each `tool-course` command."""

"""Pictures of conversations, charts and widgets. Each has a text form."""

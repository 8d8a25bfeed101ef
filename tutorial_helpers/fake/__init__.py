"""The fake API. A request goes client -> transport -> rules -> source -> reply.

Nothing here imports the rest of the package.
"""

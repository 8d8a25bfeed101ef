"""The failures that the loop tells apart."""


class IncompleteReply(Exception):
    """The reply was cut off, refused or invalid, so it is not an answer. Chapter 05."""


class TooManyRounds(Exception):
    """The model was still calling tools when the cap was reached. Chapter 05."""


class ToolError(Exception):
    """A failure whose text is written for the model to read. Chapter 06."""


BUGS = (NameError, AttributeError, TypeError, AssertionError, ImportError, SyntaxError)

"""The error that commands show as one line, with no traceback."""


class UserError(Exception):
    """Something that the user can mend. The message says what happened, where, and what to do next."""

"""The error raised for data that is missing, damaged or out of reach."""


class DataError(Exception):
    """The message is one line that says what happened, where, and what to do next."""

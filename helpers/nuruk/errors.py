"""The error that is shown to the user as a message."""


class NurukError(Exception):
    """A problem that the user can put right; the message names the cause."""

"""The one exception that is shown to a person as a single line."""


class CoachError(Exception):
    """Bad input or a fault of the machine. The message names the cause, the place and the way forward."""


class NotALog(CoachError):
    """The file holds no session in a format that we know."""

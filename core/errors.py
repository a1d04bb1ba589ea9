"""The one exception that Mobilens raises on purpose."""


class MobilensError(ValueError):
    """The input or a setting cannot be used. The message names the cause, in plain text, for the user."""

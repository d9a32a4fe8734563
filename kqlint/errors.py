"""The one exception that is the user's to fix."""


class CannotRun(Exception):
    """The run could not be done: bad usage, a bad config or an unreadable path. The message says what to do."""

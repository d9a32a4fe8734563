"""The ways in which an expression gives no value."""

from kqlint.kube.reasons import Gap


class CompileError(Exception):
    """The API server would not store the expression. `message` follows "it ..."."""

    def __init__(self, message: str, help: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.help = help


class UndeclaredName(CompileError):
    """The expression reads a variable that its environment does not have."""

    def __init__(self, name: str, help: str) -> None:
        super().__init__(f"reads `{name}`, which is not defined here", help)
        self.name = name


class EvalError(Exception):
    """The expression fails in the cluster too, as when it reads a key that is not there."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class Undecided(Exception):
    """The value depends on something that no file says. `true || x` and `false && x` discard it, as they do errors."""

    def __init__(self, gap: Gap) -> None:
        super().__init__(gap.reason)
        self.gap = gap


class TooCostly(Exception):
    """The evaluation's step budget is spent. Unlike an error, `true || x` does not discard this."""

"""Tells you what a Kubernetes cluster with Kueue will do with a manifest, before you apply it."""

from typing import TYPE_CHECKING

from kqlint.errors import CannotRun

if TYPE_CHECKING:
    from kqlint.api import check, explain

__all__ = ["CannotRun", "__version__", "check", "explain"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    """The command line has no use for the API, so that is loaded when first asked for."""
    if name not in __all__:
        raise AttributeError(f"module 'kqlint' has no attribute {name!r}")
    from kqlint import api

    return getattr(api, name)

"""Tells you what a Kubernetes cluster with Kueue will do with a manifest, before you apply it."""

from kqlint.api import check, explain
from kqlint.errors import CannotRun

__all__ = ["CannotRun", "__version__", "check", "explain"]
__version__ = "0.1.0"

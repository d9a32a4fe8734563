"""Every function, by name."""

from kqlint.cel.library import collections, core, formats, formatting, network, quantities, strings, times
from kqlint.cel.library.registry import Overload, built_in, declare

# No file says who may do what, so `authorizer` is never known and these never run.
_AUTHORIZER = declare(
    dict.fromkeys(
        [
            "authorizer .path(string) -> pathCheck",
            "authorizer .group(string) -> groupCheck",
            "authorizer .serviceAccount(string, string) -> authorizer",
            "groupCheck .resource(string) -> resourceCheck",
            *(f"resourceCheck .{name}(string) -> resourceCheck" for name in ("subresource", "namespace", "name")),
            *(f"resourceCheck .{name}(string) -> resourceCheck" for name in ("fieldSelector", "labelSelector")),
            "pathCheck .check(string) -> decision",
            "resourceCheck .check(string) -> decision",
            "decision .allowed() -> bool",
            "decision .errored() -> bool",
            "decision .reason() -> string",
            "decision .error() -> string",
        ],
        built_in,
    )
)


def _by_name() -> dict[str, list[Overload]]:
    functions: dict[str, list[Overload]] = {}
    libraries = (core, times, collections, strings, formatting, quantities, network, formats)
    for overloads in (*(library.OVERLOADS for library in libraries), _AUTHORIZER):
        for overload in overloads:
            functions.setdefault(overload.name, []).append(overload)
    return functions


FUNCTIONS = _by_name()

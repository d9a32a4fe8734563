"""The `helm install`, `upgrade` and `template` commands in a README, a script or a Makefile. None is run."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

_COMMAND = re.compile(r"(?:\bhelm|\$[({]HELM[)}])[ \t]+(?=[^\n]{0,200}?\b(?:install|upgrade|template)\b)([^\n`|;&]*)")
_CONTINUATION = re.compile(r"\\[ \t]*\r?\n[ \t]*(?:#[ \t]*)?")
_ASSIGNMENT = re.compile(r"""(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*[:?]?=[ \t]*["']?([^\s"'`]{1,200})["']?[ \t\r]*$""")
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|\((\w+)\)|(\w+))")
_CD = re.compile(r"""(?:^|[\s;&(@])cd[ \t]+["']?([^\s;&|"'`]+)""")
_TAKES_A_VALUE = ("-f", "--values", "-n", "--namespace", "--set", "--set-string", "--set-json", "--set-file")


class HelmCommand(NamedTuple):
    """`words` are the other arguments, one of which is the chart. `sets` are each `--set` flag with its argument.

    `folder` is where the last `cd` before it went.
    """

    words: tuple[str, ...]
    values: tuple[str, ...]
    sets: tuple[tuple[str, str], ...]
    namespace: str
    line: int
    folder: str = ""


def helm_commands(text: str) -> Iterator[HelmCommand]:
    """Those with values files. A variable is filled in if the text gives it exactly one plain value."""
    assigned: dict[str, set[str]] = {}
    for name, value in _ASSIGNMENT.findall(text):
        assigned.setdefault(name, set()).add(value)

    def filled(variable: re.Match[str]) -> str:
        values = assigned.get(variable[1] or variable[2] or variable[3], set())
        return min(values) if len(values) == 1 else variable[0]

    line, folder = 1, ""
    # A continuation becomes a form feed, so that the lines can still be counted.
    for logical_line in _CONTINUATION.sub(" \f", text).split("\n"):
        if "cd" in logical_line and (moved := _CD.search(logical_line)):
            folder = _VARIABLE.sub(filled, moved[1])
        for found in _COMMAND.finditer(logical_line):
            arguments = _VARIABLE.sub(filled, _VARIABLE.sub(filled, found[1])).replace("\f", " ")
            command = _parsed(arguments, line)
            if command.values:
                yield command._replace(folder=folder)
        line += 1 + logical_line.count("\f")


def _parsed(arguments: str, line: int) -> HelmCommand:
    try:
        remaining = shlex.split(arguments, comments=True)[::-1]
    except ValueError:
        remaining = []
    words, flags = [], []
    while remaining:
        word = remaining.pop()
        flag, equals, value = word.partition("=")
        if flag in _TAKES_A_VALUE and (equals or remaining):
            flags.append((flag, value if equals else remaining.pop()))
        elif not word.startswith("-"):
            words.append(word)
    values = [name for flag, value in flags if flag in ("-f", "--values") for name in value.split(",")]
    namespaces = [value for flag, value in flags if flag in ("-n", "--namespace")]
    # `--set-file` is left out, as Helm would read the file.
    sets = [(flag, value) for flag, value in flags if flag in ("--set", "--set-string", "--set-json")]
    return HelmCommand(tuple(words), tuple(values), tuple(sets), namespaces[-1] if namespaces else "", line)

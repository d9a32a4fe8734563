"""The `helm install`, `upgrade` and `template` commands in a guide, script, pipeline or helmfile. None is run."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from kqlint.text.read import Document, read_documents
from kqlint.text.values import dig

_COMMAND = re.compile(r"(?:\bhelm|\$[({]HELM[)}])[ \t]+(?=[^\n]{0,200}?\b(?:install|upgrade|template)\b)([^\n`|;&]*)")
# In a pipeline's folded text, a line that starts with a flag needs no backslash before it.
_CONTINUATION = re.compile(r"\\[ \t]*\r?\n[ \t]*(?:#[ \t]*)?|\r?\n[ \t]*(?=--\w|-[fn] )")
_GITHUB_EXPRESSION = re.compile(r"\$\{\{[^{}\n]*\}\}")
_ASSIGNMENT = re.compile(r"""(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*[:?]?=[ \t]*["']?([^\s"'`]{1,200})["']?[ \t\r]*$""")
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|\((\w+)\)|(\w+))")
_CD = re.compile(r"""(?:^|[\s;&(@])cd[ \t]+["']?([^\s;&|"'`]+)""")
# Any other key of a release, such as `set`, `secrets` or `inherit`, may change what it renders.
_PLAIN_RELEASE_KEYS = frozenset(
    {"name", "namespace", "chart", "values", "version", "labels", "needs", "createNamespace", "wait", "timeout"}
)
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
    text = _GITHUB_EXPRESSION.sub("${EXPRESSION}", text)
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


def helmfile_releases(text: str) -> Iterator[HelmCommand]:
    """Those whose values all come from files."""
    for document in read_documents(text, True):
        releases = dig(document.data, "releases") if isinstance(document, Document) and not document.uncertain else None
        for release in releases if isinstance(releases, list) else ():
            values = dig(release, "values")
            if not values or not isinstance(values, list) or not release.keys() <= _PLAIN_RELEASE_KEYS:
                continue
            if all(type(each) is str for each in (release.get("chart"), *values)):
                yield HelmCommand(
                    ("install", release["chart"]), tuple(values), (), str(release.get("namespace", "")), 1
                )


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

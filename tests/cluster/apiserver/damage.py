"""The examples, each with one value made wrong, null, missing or a placeholder."""

import re
import shlex
from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from typing import Any, NamedTuple

import yaml

from kqlint.findings.rules import all_rules
from tests.rule_examples import example_files
from tests.support import ROOT

PLACEHOLDER = "${VALUE}"
MISSING, UNKNOWN_KEY = "(missing)", "(placeholder as the key)"
PLACEHOLDERS = (PLACEHOLDER, UNKNOWN_KEY)
WRONG_VALUES = (None, MISSING, "", "text", True, -1, 0, 1.5, [], {}, ["text"], [{}], {"key": "text"})


class Example(NamedTuple):
    """`files` has the documents of each file."""

    name: str
    files: dict[str, list[Any]]
    options: tuple[str, ...] = ()


class Damage(NamedTuple):
    """`path` starts at the index of a document."""

    example: Example
    file: str
    path: tuple[str | int, ...]
    value: Any

    def __repr__(self):
        return f"{self.example.name}: {self.file} {self.path} = {self.value!r}"

    def texts(self):
        documents = holder = deepcopy(self.example.files[self.file])
        *steps, last = self.path
        for step in steps:
            holder = holder[step]
        if self.value in (MISSING, UNKNOWN_KEY):
            taken = holder.pop(last)
            if self.value == UNKNOWN_KEY:
                holder[PLACEHOLDER] = taken
        else:
            holder[last] = self.value
        return as_texts(self.example.files | {self.file: documents})


def as_texts(files):
    return {
        name: yaml.dump_all(documents, Dumper=yaml.CSafeDumper, sort_keys=False).encode()
        for name, documents in files.items()
    }


def parsed(texts):
    return {name: list(yaml.load_all(text, Loader=yaml.CSafeLoader)) for name, text in texts.items()}


@cache
def examples():
    plain = [ROOT / "examples" / ".kqlint.yaml", *(ROOT / "examples").glob("[jq]*/*.yaml")]
    project = {path.relative_to(ROOT / "examples").as_posix(): path for path in plain}
    found = [Example("examples", parsed({name: project[name].read_text(encoding="utf-8") for name in sorted(project)}))]
    for rule in all_rules():
        options = re.search(r"(?m)^- Options: `(.+)`", rule.page)
        # The rules with no gate are about files that are no plain objects.
        for heading in ("Bad", "Good") if rule.gate != "none" else ():
            files = parsed(example_files(rule.page, heading))
            found.append(Example(f"{rule.id} {heading}", files, tuple(shlex.split(options[1] if options else ""))))
    return found


def paths_in(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, child in children:
        yield (*path, step)
        yield from paths_in(child, (*path, step))


def damages(example, values) -> Iterator[Damage]:
    for file, documents in example.files.items():
        for path in paths_in(documents):
            for value in values if len(path) > 1 else ():
                if value != UNKNOWN_KEY or isinstance(path[-1], str):
                    yield Damage(example, file, path, value)

"""What may label a Namespace after it is applied: a command in a script or guide, or a Kyverno rule with `targets`."""

import os
import re
from collections.abc import Iterator
from functools import cached_property

from kqlint.cluster.apiserver.policy.kinds import KYVERNO_POLICIES
from kqlint.kube.manifest import Manifest
from kqlint.model.jobs.job import entries
from kqlint.resolve.index import Index
from kqlint.sources.files.listing import command_files
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.scope import Scope


class LaterLabels:
    def __init__(self, scope: Scope, index: Index) -> None:
        self._scope, self._index = scope, index

    def may_add(self, namespace: Manifest, key: str) -> str:
        """As a doubt; "" if nothing does. A snapshot's Namespace has all its labels already."""
        if self._index.location(namespace).outside:
            return ""
        for policy in self._index.all_of(KYVERNO_POLICIES[0]):
            changes = (rule.at("mutate") for rule in entries(policy.at("spec", "rules")))
            if any("'Namespace'" in str(each.at("targets").value) and key in str(each.value) for each in changes):
                return f"{policy.title} may add the label"
        names_it = rf"\s[\"']?(?:{re.escape(namespace.name)}[\"']?\s|[$<{{]|--all\b)"
        for file, arguments in self._commands:
            if f"{key}=" in arguments and re.search(names_it, arguments):
                return f"a command in {file} may add the label"
        return ""

    @cached_property
    def _commands(self) -> list[tuple[str, str]]:
        return list(_label_commands(self._scope))


def _label_commands(scope: Scope) -> Iterator[tuple[str, str]]:
    """Each `kubectl label namespace` in a script or guide: its file, and what follows those words."""
    inputs = Inputs(scope.root, scope.provider)
    for path in command_files(scope.root, scope.provider, scope.config.excluded):
        text = re.sub(r"\\\r?\n", " ", (inputs.read(path) or b"").decode(errors="replace"))
        for arguments in re.findall(r"\blabel(?: +--overwrite)? +(?:ns|namespaces?)[ /](.*)", text):
            yield os.path.relpath(path, scope.root), f" {arguments}"

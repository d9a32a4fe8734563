"""An object on its way through the mutating policies."""

import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from kqlint.cluster.apiserver.mutation.changes import FieldChange, as_placeholders, carried_over
from kqlint.cluster.apiserver.policy.request import Request
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Gap, Gate, MutationGap, Note, Step, is_stopped
from kqlint.text.values import Fields, KeyPath, Placeholder, dig, show_path, with_value

_UNKNOWN = Placeholder("<unknown>")
_ANY_TOLERATION = as_placeholders({"key": _UNKNOWN, "operator": _UNKNOWN})
_FREE_FORM_MAPS = ("annotations", "labels", "nodeSelector")
_LONGEST_SHOWN = 100
_MOST_SHOWN = 8


class Mutation(NamedTuple):
    """One patch of a policy. `source` gives the policy's line for a path that it set. `doubt`: it may not apply."""

    title: str
    source: Callable[[KeyPath], FieldRef]
    doubt: Gap | None = None


class MutatedObject:
    """`manifest` is replaced with each change. The object is at `root` in it. `request_for` shows it to a policy."""

    def __init__(
        self, manifest: Manifest, request_for: Callable[[Manifest], Request], gate: Gate, root: KeyPath = ()
    ) -> None:
        self.manifest = manifest
        self.request = request_for(manifest)
        self.notes: list[Note] = []
        self._request_for, self._gate, self._root = request_for, gate, root

    @property
    def is_refused(self) -> bool:
        return is_stopped(self.notes)

    def patch(self, shown: Request, after: Fields, mutation: Mutation) -> None:
        """`after` is the object of `shown` with the policy's change. `shown` may be only the pod template."""
        start = (*self._root, *shown.template_path)
        own = dig(self.manifest.data, *start)
        data, changes = carried_over(own, shown.as_json, after, uncertain=bool(mutation.doubt))
        if not changes:
            return
        moved = []
        for change in changes:
            if change.action == "shifted":
                moved.append(((*start, *change.path), self.manifest.at(*start, *change.old_path)))
            elif change.action == "set":
                moved.append(((*start, *change.path), mutation.source(change.path)))
        removed = [(*start, *change.path) for change in changes if change.action == "removed"]
        self._replace(with_value(self.manifest.data, start, data), removed if mutation.doubt else (), moved)
        told = [change for change in changes if change.action != "shifted"]
        if mutation.doubt or any(_has_unknown(change.value) for change in told):
            self._count(mutation.title, mutation.doubt)
        if self.request.view.settings.explain and told:
            self._step(f"{mutation.title} {'may change' if mutation.doubt else 'changes'} {_noun(shown)}")
            for change in told[:_MOST_SHOWN]:
                self._step(_describe(change._replace(path=(*shown.template_path, *change.path))), depth=1)
            if len(told) > _MOST_SHOWN:
                self._step(f"and {len(told) - _MOST_SHOWN} more changes", depth=1)

    def leave_unknown(self, shown: Request, paths: Iterable[KeyPath], title: str, gap: Gap) -> None:
        """For a mutation that cannot be evaluated, and may touch these fields."""
        data, unknown_paths = self.manifest.data, []
        for path in dict.fromkeys((*self._root, *shown.template_path, *path) for path in paths):
            value, field = dig(data, *path), path[-1] if path else ""
            if not _is_within_mappings(data, path):
                unknown_paths.append(path)
            elif field == "tolerations":
                data = with_value(data, path, [*(value if isinstance(value, list) else ()), _ANY_TOLERATION])
            elif field in _FREE_FORM_MAPS:
                data = with_value(data, path, (value if isinstance(value, dict) else {}) | {_UNKNOWN: _UNKNOWN})
            elif len(path) > 1 and path[-2] in _FREE_FORM_MAPS:
                data = with_value(data, path, _UNKNOWN)
            else:
                unknown_paths.append(path)
            if self.request.view.settings.explain:
                self._step(f"{title} may change {show_path(path) or 'any field'}, and cannot be evaluated")
        self._replace(data, unknown_paths, [])
        self._count(title, gap)

    def _replace(self, data: Fields, unknown_paths: Iterable[KeyPath], moved: list[tuple[KeyPath, FieldRef]]) -> None:
        earlier, self.manifest = self.manifest, self.manifest.with_data(data, unknown_paths)
        self.manifest.moved = (((), earlier.at()), *moved)
        self.request = self._request_for(self.manifest)

    def _count(self, title: str, gap: Gap | None) -> None:
        reason = f"{title} may change an object in a way that kqlint cannot tell"
        self.notes.append(MutationGap(f"{reason}: {gap.reason}", gap.help) if gap else MutationGap(reason))

    def _step(self, text: str, depth: int = 0) -> None:
        self.notes.append(Step(self._gate, text, depth))


def _is_within_mappings(data: Any, path: KeyPath) -> bool:
    """Whether a value can be written at the path without making or extending a list."""
    for depth, step in enumerate(path):
        holder = dig(data, *path[:depth])
        if isinstance(step, int) and dig(holder, step) is None:
            return False
        if isinstance(step, str) and not isinstance(holder, dict | None):
            return False
    return True


def _has_unknown(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_has_unknown, (*value, *value.values())))
    return any(map(_has_unknown, value)) if isinstance(value, list) else type(value) is Placeholder


def _noun(shown: Request) -> str:
    return "it" if shown.template_path or shown.kind == shown.referrer.kind else f"its {shown.plural_noun}"


def _describe(change: FieldChange) -> str:
    if change.action == "removed":
        return f"removes {show_path(change.path)}, or a part of it"
    value = "an unknown value" if _has_unknown(change.value) else json.dumps(change.value, ensure_ascii=False)
    shown = value if len(value) <= _LONGEST_SHOWN else f"{value[:_LONGEST_SHOWN]}..."
    return f"sets {show_path(change.path)} to {shown}"

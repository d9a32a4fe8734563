"""Writes out what anchors, aliases and merge keys share, where an edit must change only one of the places."""

from typing import Any

from kqlint.text import splice_block, splice_flow
from kqlint.text.draft import Draft
from kqlint.text.emit import flow_text
from kqlint.text.masks import unmasked
from kqlint.text.nodes import Entry, YamlNode, find_entry, merged_mappings, trail, walk
from kqlint.text.scalars import resolve
from kqlint.text.values import KeyPath


def unshare(draft: Draft, path: KeyPath, *, with_value: bool) -> None:
    """Afterwards nothing else in the document depends on the collections above `path`, or on its value if asked."""
    if "*" not in draft.text and "<<" not in draft.text:
        return
    for length in range(len(path)):
        node = _node_at(draft, path[:length])
        if node is not None and node.kind == "alias":
            draft.patch((node.start, node.end, _written_out(node)))
        elif node is not None and node.anchor:
            _expand_aliases(draft, {node})
        node = _node_at(draft, path[:length])
        if node is not None and _merges_in(node, path[length]):
            _expand_merges(draft, path[:length], node)
    if with_value and (node := _node_at(draft, path)):
        _expand_aliases(draft, _with_descendants(node))


def _node_at(draft: Draft, path: KeyPath) -> YamlNode | None:
    entries = trail(draft.root, path)
    if len(entries) < len(path):
        return None
    return entries[-1].value if path else draft.root


def _merges_in(node: YamlNode, step: str | int) -> bool:
    return any(find_entry(merged, step) for entry in _merges(node) for merged in merged_mappings(entry))


def _merges(node: YamlNode) -> list[Entry]:
    return [entry for entry in node.entries if entry.is_merge]


def _with_descendants(node: YamlNode) -> set[YamlNode]:
    return {node, *(entry.value for _, entry in walk(node))}


def _expand_aliases(draft: Draft, anchored: set[YamlNode]) -> None:
    values = (entry.value for _, entry in walk(draft.root))
    aliases = [node for node in values if node.kind == "alias" and node.target in anchored and node not in anchored]
    if aliases:
        draft.patch(*((alias.start, alias.end, _written_out(alias)) for alias in aliases))


def _expand_merges(draft: Draft, path: KeyPath, mapping: YamlNode) -> None:
    own = {entry.step for entry in mapping.entries}
    merged = {key: value for key, value in _value_of(mapping).items() if key not in own}
    style = splice_flow if mapping.style else splice_block
    _expand_aliases(draft, {node for entry in _merges(mapping) for node in _with_descendants(entry.value)})
    for key, value in merged.items():
        style.add(draft, _node_at(draft, path) or mapping, key, value)
    while merges := _merges(_node_at(draft, path) or mapping):
        style.drop(draft, merges[0])


def _written_out(alias: YamlNode) -> str:
    return flow_text(_value_of(alias))


def _value_of(node: YamlNode) -> Any:
    node = node.target
    if node.kind == "list":
        return [_value_of(entry.value) for entry in node.entries]
    if node.kind != "mapping":
        value = node.text if node.style else resolve(node.text)
        return unmasked(value) if isinstance(value, str) else value
    fields: dict[Any, Any] = {}
    for entry in node.entries:
        if entry.is_merge:
            for merged in reversed(merged_mappings(entry)):
                fields |= _value_of(merged)
        else:
            fields[entry.step] = _value_of(entry.value)
    return fields

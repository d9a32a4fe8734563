"""Keys of a chart's values that are a typo of one that its templates read. Helm ignores them without a word."""

import re
from collections.abc import Iterator
from typing import Any

from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Reason
from kqlint.sources.renderers.helm.alignment import ACTION
from kqlint.sources.renderers.helm.charts import Chart, text_of, values_of
from kqlint.sources.renderers.helm.values import ValueOrigin, Values, children, leaves
from kqlint.sources.renderers.inputs import Inputs
from kqlint.text.near_miss import is_near_miss
from kqlint.text.values import KeyPath, dig, show_path
from kqlint.text.words import suggesting


def misspelt_keys(chart: Chart, values: Values, output: str, inputs: Inputs) -> dict[KeyPath, str]:
    """Each such key's path, and the key that is meant. `values` include the defaults, and gave Helm's `output`."""
    family = list(chart.family())
    if any(each.missing or any(name.endswith(".tgz") for name in each.files) for each in family):
        return {}  # templates that cannot be read may use any key
    defaults = [chart.files["values.yaml"]] if "values.yaml" in chart.files else []
    documented = values_of(defaults, inputs).merged
    added = [path for path in _key_paths(values.merged, ()) if path[-1] not in _mapping(documented, path[:-1])]
    if not added:
        return {}
    texts = [text_of(file, inputs) for each in family for name, file in each.files.items() if "templates/" in name]
    texts += (value for _, value in leaves(values.merged) if isinstance(value, str))
    actions = " ".join(action for text in texts for action in ACTION.findall(text))
    mentioned = set(re.findall(r'[."]([\w-]+)', actions))
    fields = sorted(set(re.findall(r"\.(\w+)", actions)))
    # A block that is copied, or a key that is ranged over, shows in the output.
    printed = set(re.findall(r"[\w./-]+", output))
    printed |= {piece for word in printed for piece in word.split("-")}
    found = {}
    for path in added:
        key, holder = str(path[-1]), dig(values.merged, *path[:-1])
        if not re.fullmatch(r"[\w-]+", key) or holder[key] is None:
            continue  # such as `arguments[]:`, which only shows where a list may go
        if key in mentioned or key in printed or (isinstance(holder[key], dict) and key in output):
            continue
        owner = path[-2] if len(path) > 1 else "Values"
        is_named_item = owner not in mentioned and str(holder.get("name", owner)) in printed
        for meant in (field for field in fields if is_near_miss(key, field)):
            is_set = meant in holder and values.file_of((*path[:-1], meant)) not in defaults
            is_read_here = meant in _mapping(documented, path[:-1]) or f".{owner}.{meant}" in actions
            if not is_set and (is_read_here or is_named_item):
                found[path] = meant
    return found


def misspelt_reasons(misspelt: dict[KeyPath, str], values: Values, chart: Chart) -> Iterator[Reason]:
    for path, meant in misspelt.items():
        holder = Manifest({}, ValueOrigin(values, path, values.origin_of(path)))
        message = f"the value {show_path(path)} has no effect: no template of the chart {chart.name} reads `{path[-1]}`"
        yield Reason("values-key-misspelt", message, holder.at(), suggesting(meant, quoted=True)).as_remark()


def _mapping(values: Any, path: KeyPath) -> dict[str, Any]:
    found = dig(values, *path)
    return found if isinstance(found, dict) else {}


def _key_paths(value: Any, path: KeyPath) -> Iterator[KeyPath]:
    for key, item in children(value):
        if type(key) is str:
            yield (*path, key)
        yield from _key_paths(item, (*path, key))

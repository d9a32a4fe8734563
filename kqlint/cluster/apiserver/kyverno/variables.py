"""Kyverno's `{{ variables }}`, which are JMESPath queries on the request and on the rule's context."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.functions import Functions, signature
from jmespath.visitor import Options, TreeInterpreter

from kqlint.cel.errors import EvalError, Undecided
from kqlint.cel.regex import matches
from kqlint.cluster.apiserver.kyverno.matching import TriggerResource, wildcard_matches
from kqlint.kube.quantity import parse_quantity, show_quantity
from kqlint.kube.reasons import Gap
from kqlint.text.values import Fields, KeyPath, Placeholder, dig

# Gives the data of the object with a kind, name and namespace, if it is in view.
LookUp = Callable[[str, str, str | None], Fields | None]

UNKNOWN_VARIABLE = Gap("a Kyverno rule reads a variable or calls a function that kqlint cannot evaluate")

_UNKNOWN = Placeholder("<unknown>")
_VARIABLE = re.compile(r"(?<!\\)\{\{-?((?:\{[^{}]*\}|[^{}])*)\}\}")
_OTHER_PLACEHOLDER = re.compile(r"\$\{|\$\(\.")
_NAMESPACE_PATH = re.compile(r"/api/v1/namespaces/([^/?]+)")
_POD_SPECS = (("spec",), ("spec", "template", "spec"), ("spec", "jobTemplate", "spec", "template", "spec"))
_DEEPEST_NESTING = 8
_LONGEST_TEXT = 100_000
_STRING: Any = {"types": ["string"]}
_AMOUNT: Any = {"types": ["number", "string"]}
_IMAGE = re.compile(
    r"(?:(?P<registry>localhost|[^/]*[.:][^/]*)/)?(?P<path>[^:@]+)(?::(?P<tag>[^@/]+))?(?:@(?P<digest>.+))?"
)


class _KyvernoFunctions(Functions):
    """The commonest of the functions that Kyverno adds. Any other leaves its variable unknown."""

    @signature(_STRING)
    def _func_to_upper(self, text: str) -> str:
        return text.upper()

    @signature(_STRING)
    def _func_to_lower(self, text: str) -> str:
        return text.lower()

    @signature(_STRING, _STRING)
    def _func_split(self, text: str, separator: str) -> list[str]:
        return text.split(separator) if separator else list(text)

    @signature(_STRING, _STRING)
    def _func_trim_prefix(self, text: str, prefix: str) -> str:
        return text.removeprefix(prefix)

    @signature(_STRING, _STRING, _STRING)
    def _func_replace_all(self, text: str, old: str, new: str) -> str:
        if text.count(old) * len(new) > _LONGEST_TEXT:
            raise Undecided(UNKNOWN_VARIABLE)
        return text.replace(old, new)

    @signature(_STRING, _STRING)
    def _func_regex_match(self, pattern: str, text: str) -> bool:
        return matches(text, pattern)

    @signature(_STRING, _STRING)
    def _func_pattern_match(self, pattern: str, text: str) -> bool:
        return wildcard_matches(pattern, text)

    @signature(_AMOUNT, _AMOUNT)
    def _func_add(self, first: Any, second: Any) -> Any:
        return _total([first, second])

    @signature({"types": ["array"]})
    def _func_sum(self, amounts: list[Any]) -> Any:
        return _total(amounts)

    @signature(_AMOUNT, _AMOUNT)
    def _func_multiply(self, first: Any, second: Any) -> Any:
        amount, factor = (second, first) if isinstance(second, str) else (first, second)
        if type(factor) is not int:
            raise Undecided(UNKNOWN_VARIABLE)
        return show_quantity(_quantity(amount) * factor) if isinstance(amount, str) else amount * factor


def _total(amounts: list[Any]) -> Any:
    """Of numbers, or of quantities. Kyverno mixes neither, and has no sum of nothing."""
    if amounts and all(type(each) in (int, float) for each in amounts):
        return sum(amounts)
    return show_quantity(sum(map(_quantity, amounts or [None])))


def _quantity(written: Any) -> int:
    amount = parse_quantity(written) if type(written) is str else None
    if amount is None:
        raise Undecided(UNKNOWN_VARIABLE)
    return amount


def pod_spec_path(body: Any) -> KeyPath | None:
    """In a Pod, a controller or a CronJob."""
    return next((path for path in _POD_SPECS if isinstance(dig(body, *path, "containers"), list)), None)


def _images(body: Fields) -> Any:
    """The parts of each container's image, by its list and its name."""
    path = pod_spec_path(body)
    if path is None:
        return _UNKNOWN
    lists = {field: dig(body, *path, field) for field in ("containers", "initContainers")}
    return {field: {dig(each, "name"): _image(dig(each, "image")) for each in of} for field, of in lists.items() if of}


def _image(written: Any) -> Fields:
    found = _IMAGE.fullmatch(written) if type(written) is str else None
    if found is None:
        return {_UNKNOWN: _UNKNOWN}
    parts = {name: part for name, part in found.groupdict().items() if part}
    defaults = {"registry": "docker.io"} | ({} if "digest" in parts else {"tag": "latest"})
    references = dict.fromkeys(("reference", "referenceWithTag"), _UNKNOWN)
    return defaults | parts | references | {"name": parts["path"].rpartition("/")[2]}


class _Interpreter(TreeInterpreter):
    def visit_field(self, node: Any, value: Any) -> Any:
        found = value.get(node["value"]) if isinstance(value, dict) else None
        may_be_there = found is None and isinstance(value, dict) and Placeholder in map(type, value)
        if type(found) is Placeholder or may_be_there:
            raise Undecided(UNKNOWN_VARIABLE)
        return found


class Variables:
    """The names that a rule can read. One whose value is unknown is a Placeholder."""

    def __init__(self, names: Fields, look_up: LookUp) -> None:
        self._names, self._look_up = names, look_up

    @staticmethod
    def of(resource: TriggerResource, look_up: LookUp, controller: Fields | None = None) -> "Variables":
        """In a derived rule, `request.object` is the pod template, and `request."object"` is its `controller`."""
        body = resource.body
        group, _, version = body["apiVersion"].rpartition("/")
        name = dig(body, "metadata", "name")
        namespace = name if body["kind"] == "Namespace" else resource.namespace
        request = {
            "object": body,
            "controller": controller or body,
            "oldObject": {},
            "operation": resource.operation,
            "name": name,
            "namespace": _UNKNOWN if namespace is None else namespace,
            "kind": {"group": group, "version": version, "kind": body["kind"]},
            _UNKNOWN: _UNKNOWN,
        }
        return Variables({"request": request, "images": _images(body), _UNKNOWN: _UNKNOWN}, look_up)

    def with_names(self, **names: Any) -> "Variables":
        return Variables(self._names | names, self._look_up)

    def with_context(self, entries: list[Fields] | None) -> "Variables":
        variables = self
        for entry in entries or ():
            value: Any = _UNKNOWN
            with suppress(EvalError, Undecided):
                value = variables._context_value(entry)
            variables = Variables(variables._names | {entry["name"]: value}, self._look_up)
        return variables

    def substituted(self, value: Any) -> Any:
        """With each variable replaced. Text that holds an unknown one is a Placeholder. Raises EvalError."""
        if isinstance(value, dict):
            return {as_string(self.substituted(key)): self.substituted(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self.substituted, value))
        if not isinstance(value, str):
            return value
        if "{{" not in value:
            return Placeholder(value) if "$(." in value else value
        try:
            return self._text(str(value))
        except Undecided:
            return Placeholder(value)

    def query(self, expression: str, data: Any = None) -> Any:
        """Raises Undecided, and EvalError where a plain path leads to nothing, which Kyverno takes for an error."""
        try:
            tree = jmespath.compile(expression.strip().replace('request."object"', "request.controller")).parsed
            root = self._names if data is None else data
            value = _Interpreter(Options(custom_functions=_KyvernoFunctions())).visit(tree, root)
        except (JMESPathError, RecursionError, TypeError):
            raise Undecided(UNKNOWN_VARIABLE) from None
        if value is self._names:
            raise Undecided(UNKNOWN_VARIABLE)
        if value is None and _is_plain_path(tree):
            raise EvalError(f"`{expression.strip()}` is not set")
        return value

    def _text(self, text: str) -> Any:
        if _OTHER_PLACEHOLDER.search(text):
            raise Undecided(UNKNOWN_VARIABLE)
        for _ in range(_DEEPEST_NESTING):
            whole = _VARIABLE.fullmatch(text)
            if whole:
                return self.query(whole[1])
            text, replaced = _VARIABLE.subn(lambda found: as_string(self.query(found[1])), text)
            if not replaced:
                return text.replace("\\{{", "{{")
            if len(text) > _LONGEST_TEXT:
                break
        raise Undecided(UNKNOWN_VARIABLE)

    def _context_value(self, entry: Fields) -> Any:
        """A variable, a ConfigMap in view, or an API call for a Namespace in view."""
        if "configMap" in entry:
            named = self.substituted(entry["configMap"])
            return self._look_up("ConfigMap", named["name"], named.get("namespace", "default")) or _UNKNOWN
        source = self.substituted(entry.get("variable") or entry.get("apiCall") or {"value": _UNKNOWN})
        data, expression = source.get("value"), source.get("jmesPath")
        if "apiCall" in entry:
            path = _NAMESPACE_PATH.fullmatch(source.get("urlPath", ""))
            data = (path and self._look_up("Namespace", path[1], None)) or _UNKNOWN
        if Placeholder in (type(data), type(expression)):
            return _UNKNOWN
        value = None
        with suppress(EvalError):
            value = self.query(expression, data) if expression else data
        return source.get("default", _UNKNOWN) if value is None else value


def as_string(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def _is_plain_path(tree: Any) -> bool:
    return tree["type"] == "field" or (tree["type"] == "subexpression" and all(map(_is_plain_path, tree["children"])))

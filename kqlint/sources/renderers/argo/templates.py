"""Filling in an ApplicationSet's templates, in either style.

A plain reference to a parameter is filled in here. A Go template with logic or functions is given to `helm`, which has
the same template language and the same Sprig functions.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from kqlint.kube.manifest import Manifest, Origin
from kqlint.kube.reasons import Gap
from kqlint.sources.renderers.gitops.releases import NotFollowed, render_failed
from kqlint.sources.renderers.helm.values import ValueOrigin, Values, children, leaves
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.renderers.programs import Task, find_program, run_all
from kqlint.sources.traced import SetBy, VariableUses
from kqlint.text.placeholders import marked
from kqlint.text.values import KeyPath, dig

_NO_HELM = Gap("an ApplicationSet with logic in its templates was not expanded", "install helm, which runs them")
_TAG = re.compile(r"\{\{\s*(.*?)\s*\}\}", re.DOTALL)
_GO_FIELD = re.compile(r"(?:\.[A-Za-z_]\w*)+")
_NO_VALUE = "<no value>"
_OWN_FUNCTIONS = re.compile(r"(?<![.\w$\"])(normalize|slugify)\b")
_NORMALIZE = '{{ define "NAME" }}{{ regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." }}{{ end }}'


class Filled(NamedTuple):
    data: Any
    origin: Origin


def normalize(name: str) -> str:
    """As a DNS name."""
    return re.sub(r"[^-a-z0-9.]", "-", name.lower())[:253].strip("-.")


def as_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class Templates:
    """The template style and options of one ApplicationSet."""

    def __init__(self, application_set: Manifest, inputs: Inputs) -> None:
        self.is_go = application_set.spec.get("goTemplate") is True
        self._is_strict = "missingkey=error" in str(application_set.spec.get("goTemplateOptions"))
        self._owner = application_set
        self._inputs = inputs

    def fill(self, template: Any, origin: Origin, parameter_sets: Sequence[Values]) -> list[Filled]:
        """The template once for each set of parameters."""
        if not parameter_sets:
            return []
        hard = sorted(set(filter(_has_logic, _strings(template)))) if self.is_go else []
        results = self._run_in_helm(hard, parameter_sets) if hard else [{}] * len(parameter_sets)
        filled = []
        for parameters, by_helm in zip(parameter_sets, results, strict=True):
            filling = _Filling(self, origin, parameters, by_helm)
            filled.append(Filled(filling.value(template, ()), filling.uses.over(origin)))
        return filled

    def missing(self, tag: re.Match[str], at: Origin, path: KeyPath) -> str:
        """What stands for a parameter that no generator gives."""
        if self.is_go and self._is_strict:
            cause = f"no generator gives the parameter `{tag[1]}`"
            help = "mend its name, or add it to every element"
            raise NotFollowed(render_failed(self._owner, cause, Manifest({}, at).at(*path), help))
        return _NO_VALUE if self.is_go else tag[0]

    def _run_in_helm(self, templates: list[str], parameter_sets: Sequence[Values]) -> list[dict[str, str]]:
        program = find_program("helm")
        if program is None:
            raise NotFollowed(_NO_HELM)
        definitions = [_NORMALIZE.replace("NAME", name) for name in ("normalize", "slugify")]
        for number, text in enumerate(templates):
            body = _TAG.sub(lambda tag: _OWN_FUNCTIONS.sub(r'include "\1"', tag[0]), text)
            definitions.append(f'{{{{ define "t{number}" }}}}{body}{{{{ end }}}}')
        calls = " ".join(f'(include "t{number}" .)' for number in range(len(templates)))
        files = {
            "chart/Chart.yaml": '{"apiVersion": "v2", "name": "templates", "version": "1.0.0"}',
            "chart/values.yaml": json.dumps({"sets": [each.merged for each in parameter_sets]}),
            "chart/templates/_all.tpl": "".join(definitions),
            "chart/templates/out.yaml": "rows:{{ range .Values.sets }}\n- {{ list " + calls + " | toJson }}{{ end }}",
        }
        task = Task((program, "template", "./chart"), {name: text.encode() for name, text in files.items()})
        [ran] = run_all([task])
        rows = [json.loads(line[2:]) for line in ran.output.split("\n") if line.startswith("- ")]
        if len(rows) != len(parameter_sets):
            complaint = re.sub(r"\S*templates/\S+ ", "", ran.complaint)[:200]
            raise NotFollowed(Gap(f"the templates of {self._owner.title} could not be run", f"Helm says: {complaint}"))
        return [dict(zip(templates, row, strict=True)) for row in rows]


class _Filling:
    """One template with one set of parameters. `uses` gains the parameter behind each field."""

    def __init__(self, templates: Templates, origin: Origin, parameters: Values, by_helm: dict[str, str]) -> None:
        self.uses = VariableUses()
        self._templates = templates
        self._origin = origin
        self._parameters = parameters
        self._by_helm = by_helm
        self._flat = {} if templates.is_go else flattened(parameters)

    def value(self, value: Any, path: KeyPath) -> Any:
        if isinstance(value, dict):
            return {self._text(key, (*path, key)): self.value(item, (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self.value(item, (*path, index)) for index, item in enumerate(value)]
        return self._text(value, path) if isinstance(value, str) else value

    def _text(self, text: str, path: KeyPath) -> str:
        if "{{" not in text:
            return text
        if text in self._by_helm:
            for field in dict.fromkeys(field for tag in _TAG.findall(text) for field in _GO_FIELD.findall(tag)):
                self._note_use(field, tuple(field.split(".")[1:]), path, is_whole_value=False)
            return marked(self._by_helm[text])
        return marked(_TAG.sub(lambda tag: self._parameter(tag, path), text))

    def _parameter(self, tag: re.Match[str], path: KeyPath) -> str:
        name = tuple(tag[1].split(".")[1:]) if self._templates.is_go else self._flat.get(tag[1])
        value = dig(self._parameters.merged, *name) if name else None
        if value is None or name is None:
            return self._templates.missing(tag, self._origin, path)
        self._note_use(tag[1], name, path, is_whole_value=tag[0] == tag.string)
        return as_text(value)

    def _note_use(self, written: str, name: KeyPath, path: KeyPath, is_whole_value: bool) -> None:
        if dig(self._parameters.merged, *name) is not None:
            self.uses.add(path, SetBy(ValueOrigin(self._parameters, name, self._origin), written), is_whole_value)


def flattened(parameters: Values) -> dict[str, KeyPath]:
    """The path of each parameter by its name with dots, as the older style and selectors have it."""
    return {".".join(map(str, path)): path for path, _ in leaves(parameters.merged)}


def _has_logic(text: str) -> bool:
    return not all(_GO_FIELD.fullmatch(tag) for tag in _TAG.findall(text))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for key, item in children(value):
        yield from _strings(key)
        yield from _strings(item)

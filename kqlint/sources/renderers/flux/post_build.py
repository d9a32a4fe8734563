"""A Kustomization's `postBuild`: its variables, and what they make of the built objects."""

import re
from typing import Any, NamedTuple

from kqlint.kube.manifest import Manifest, Origin
from kqlint.kube.reasons import Reason
from kqlint.sources.documents import Read
from kqlint.sources.renderers.flux.envsubst import BadSubstitution, substitute
from kqlint.sources.renderers.gitops.releases import ControllerView, items, mapping, render_failed
from kqlint.sources.renderers.helm.values import leaves
from kqlint.sources.traced import SetBy, VariableUses, changed, field_of
from kqlint.text.placeholders import marked
from kqlint.text.read import Document, read_documents
from kqlint.text.values import KeyPath, Placeholder, dig
from kqlint.text.words import edits_between, suggesting

_SWITCH = "kustomize.toolkit.fluxcd.io/substitute"
# Flux writes each object as YAML before it substitutes. These strings get quotes there, and so stay strings.
_QUOTED = re.compile(r"""^[\s\[\]{}#,&*!|>'"%@`]|^[-?:](?:\s|$)|:\s|\s#|[:\s]$|\n""")
_NAME = re.compile(r"[_A-Za-z]\w*", re.ASCII)
_ONE_EXPRESSION = re.compile(r"\$\{[^{}]*\}")
_SCRIPT_FIELDS = ("command", "args")


class Variable(NamedTuple):
    """`value` is None where it comes from a Secret."""

    value: str | None
    origin: Origin


class PostBuildVariables:
    """A variable that is not in `given` is empty, unless a source that is out of view may have it."""

    def __init__(self, kustomization: Manifest, view: ControllerView, built: list[Manifest]) -> None:
        self.kustomization = kustomization
        self.given: dict[str, Variable] = {}
        self.has_unread_source = False
        self.lacks_optional_source = False
        for path, reference in items(kustomization, "spec", "postBuild", "substituteFrom"):
            source = view.referenced(kustomization.at(*path), built)
            keys = {**mapping(source, "data"), **mapping(source, "stringData")} if source else {}
            if source and source.kind == "ConfigMap":
                self._add(source, ("data",))
                self.has_unread_source |= bool(source.unknown_paths)
            elif source and keys:
                self.given |= dict.fromkeys(keys, Variable(None, source.origin))
            elif reference.get("optional") is True and reference.get("kind") == "ConfigMap":
                self.lacks_optional_source = True
            else:
                self.has_unread_source = True
        self._add(kustomization, ("spec", "postBuild", "substitute"))

    def _add(self, holder: Manifest, path: KeyPath) -> None:
        for name, value in mapping(holder, *path).items():
            is_unknown = type(value) is Placeholder or isinstance(value, dict | list)
            text = None if is_unknown else _as_text(value).replace("\n", "")
            self.given[name] = Variable(text, field_of(holder, *path, name))


def post_build(kustomization: Manifest, view: ControllerView, built: list[Manifest]) -> Read:
    variables = PostBuildVariables(kustomization, view, built)
    notes = [
        render_failed(
            kustomization,
            f"`{name}` is not a valid name for a variable",
            Manifest({}, variable.origin).at(),
            "use only letters, digits and `_`, and no digit first",
        )
        for name, variable in variables.given.items()
        if not _NAME.fullmatch(name)
    ]
    manifests = []
    for manifest in built:
        is_disabled = "disabled" in (manifest.labels.get(_SWITCH), manifest.annotations.get(_SWITCH))
        if is_disabled:
            manifests.append(manifest)
        elif variables.given or variables.has_unread_source or variables.lacks_optional_source:
            substitution = _Substitution(manifest, variables)
            manifests.append(substitution.result())
            notes += substitution.notes
        else:
            manifests.append(manifest)
            notes += _never_substituted(manifest, kustomization) if view.bootstrapped else []
    return Read(manifests, tuple(notes))


def _never_substituted(manifest: Manifest, kustomization: Manifest) -> list[Reason]:
    """The first `${name}` in a field that cannot hold such text. Elsewhere it may be meant for a shell or a program."""
    if not manifest.known_kind:
        return []
    for path, value in leaves(manifest.data):
        if type(value) is Placeholder and (found := re.search(r"\$\{\w+[^{}]*\}", value)) and _takes_no_text(path):
            message = (
                f"{manifest.title} is applied with `{found[0]}` as it stands: {kustomization.title} sets no variable"
            )
            help = "give the Kustomization `postBuild.substitute` or `postBuild.substituteFrom`"
            related = (kustomization.at("spec", label="has no variables"),)
            return [Reason("variable-not-set", message, manifest.at(*path), help, related, stops=False)]
    return []


def _takes_no_text(path: KeyPath) -> bool:
    holders = ("labels", "nodeSelector", "nodeLabels", "requests", "limits")
    fields = ("parallelism", "completions", "replicas", "nominalQuota", "clusterQueue", "cohortName", "image")
    in_holder = len(path) > 1 and path[-2] in holders
    return in_holder or path[-1] in fields or path in (("metadata", "name"), ("metadata", "namespace"))


class _Substitution:
    """One object, with its variables filled in."""

    def __init__(self, manifest: Manifest, variables: PostBuildVariables) -> None:
        self.notes: list[Reason] = []
        self._manifest = manifest
        self._variables = variables
        self._uses = VariableUses()

    def result(self) -> Manifest:
        data = self._value(self._manifest.data, ())
        return changed(self._manifest, data, self._uses.over(self._manifest.origin))

    def _value(self, value: Any, path: KeyPath) -> Any:
        if isinstance(value, dict):
            return {self._key(key, path): self._value(item, (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self._value(item, (*path, index)) for index, item in enumerate(value)]
        if not isinstance(value, str) or ("${" not in value and "$$" not in value):
            return value
        text = self._text(value, path)
        return text if type(text) is Placeholder or _QUOTED.search(value) else _read_scalar(text)

    def _key(self, key: str, path: KeyPath) -> str:
        return self._text(key, (*path, key)) if "${" in key else key

    def _text(self, written: str, path: KeyPath) -> str:
        def lookup(name: str, has_default: bool) -> str | None:
            variables = self._variables
            if variable := variables.given.get(name):
                self._uses.add(path, SetBy(variable.origin, name), bool(_ONE_EXPRESSION.fullmatch(written)))
                return variable.value
            if variables.has_unread_source:
                return None
            if has_default:
                return ""
            if not variables.lacks_optional_source:
                self._say_unset(name, path)
            # What an empty value would cause is the same fault, so it is not said again.
            return None

        try:
            text, known = substitute(written, lookup)
        except BadSubstitution as error:
            cause = f"Flux cannot parse `{error}` in {self._manifest.title}"
            help = "write `$${` for a literal `${`, or mend the expression"
            self.notes.append(render_failed(self._variables.kustomization, cause, self._manifest.at(*path), help))
            return Placeholder(written)
        return marked(text) if known else Placeholder(text)

    def _say_unset(self, name: str, path: KeyPath) -> None:
        manifest, kustomization = self._manifest, self._variables.kustomization
        if manifest.kind in ("ConfigMap", "CustomResourceDefinition", "Secret") and not _takes_no_text(path):
            return
        similar = [other for other in self._variables.given if edits_between(name, other, 2) <= 2]
        related = [kustomization.at("spec", "postBuild", label="the variables come from here")]
        if similar:
            help: str = suggesting(similar[0], quoted=True)
            related.append(Manifest({}, self._variables.given[similar[0]].origin).at(label="a similar name"))
        elif any(field in path for field in _SCRIPT_FIELDS):
            help = f"if it is the shell's variable, write `$${{{name}}}` or `${name}`"
        else:
            help = f"set it, or give it a default: `${{{name}:=value}}`"
        message = f"{kustomization.title} sets no variable `{name}`, so Flux leaves it empty in {manifest.title}"
        is_needed = bool(manifest.known_kind) and _takes_no_text(path)
        reason = Reason("variable-not-set", message, manifest.at(*path), help, tuple(related))
        self.notes.append(reason.as_remark("error" if is_needed else "warning"))


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _read_scalar(text: str) -> Any:
    """Without quotes, `4` is a number and `[a, b]` a list."""
    document = next(iter(read_documents(f"value: {text}\n")), None)
    return dig(document.data, "value") if isinstance(document, Document) else text

"""kqlint's own schemas, written out as kubeconform wants them: strict, and each whole in one file."""

import json
from pathlib import Path

from kqlint.bundled import SCHEMAS
from kqlint.kube.schema.files import definitions, releases_of
from kqlint.text.values import Fields

LOCATION = "{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"

_NESTED = ("items", "additionalProperties")
_GROUPS = ("core", "apps", "batch", "kueue.x-k8s.io", "jobset.x-k8s.io", "kubeflow.org", "ray.io")


def write_strict_schemas(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in (path for group in _GROUPS for path in Path(SCHEMAS, group).glob("*/*.json")):
        file = path.relative_to(SCHEMAS).as_posix()
        whole = _inlined({"$ref": f"#/$defs/{path.stem}"}, file, releases_of(file)[0])
        (folder / f"{path.stem.lower()}_{path.parent.name}.json").write_text(json.dumps(whole), encoding="utf-8")


def _inlined(schema: Fields, file: str, release: str) -> Fields:
    if "$ref" in schema:
        shared, _, name = schema["$ref"].partition("#/$defs/")
        file = shared.removeprefix("../../") or file
        schema = definitions(file, release)[name]
    whole = {key: _inlined(each, file, release) if key in _NESTED and each else each for key, each in schema.items()}
    if "properties" in schema:
        whole["properties"] = {name: _inlined(field, file, release) for name, field in schema["properties"].items()}
    return whole

"""The schema walk against jsonschema, on objects drawn from the bundled schemas and then damaged."""

import re
from copy import deepcopy
from functools import cache

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from kqlint.kube.schema.files import definitions
from kqlint.kube.schema.validate import schema_of
from kqlint.kube.schema.walk import Walk
from kqlint.kube.target import Target

KUEUE = "kueue.x-k8s.io"
KINDS = [
    *(
        (f"{KUEUE}/v1beta2", kind, 19)
        for kind in ("AdmissionCheck", "ClusterQueue", "Cohort", "LocalQueue", "Topology")
    ),
    *((f"{KUEUE}/v1beta2", kind, 16) for kind in ("ProvisioningRequestConfig", "ResourceFlavor", "Workload")),
    (f"{KUEUE}/v1beta1", "ClusterQueue", 14),
    ("batch/v1", "Job", 19),
    ("jobset.x-k8s.io/v1alpha2", "JobSet", 19),
    ("ray.io/v1", "RayJob", 19),
]
STRINGS = ("", "a", "b", "main", "Not A Name", "a.b/c", "x" * 64, "x" * 400)
NUMBERS = (-1, 0, 1, 2, 101, 70000)
# Formats are Kubernetes' own, and jsonschema knows none of them, so only values that meet them are drawn.
BY_FORMAT = {
    "quantity": ("1", "500m", 2),
    "date-time": ("2026-01-31T09:00:00Z",),
    "duration": ("5m",),
    "byte": ("YQ==",),
}
STRAYS = (True, [], {}, ["1"], {"stray": "1"})


@cache
def resolved(reference, file, release):
    shared, _, name = reference.partition("#/$defs/")
    file = shared.removeprefix("../../") or file
    return inlined(definitions(file, release)[name], file, release)


def inlined(schema, file, release):
    """With no references. The server fills defaults in before it validates, so a field with one is not required."""
    if "$ref" in schema:
        return resolved(schema["$ref"], file, release)
    plain = dict(schema)
    fields = schema.get("properties", {})
    plain["properties"] = {name: inlined(field, file, release) for name, field in fields.items()}
    plain["required"] = [name for name in schema.get("required", ()) if "default" not in fields.get(name, {})]
    return plain | {
        key: inlined(schema[key], file, release) for key in ("items", "additionalProperties") if schema.get(key)
    }


def drawn(schema, random, depth=0):
    types = schema.get("type", "object")
    kind = types if isinstance(types, str) else random.choice(types)
    if depth and random.random() < 0.04:
        return deepcopy(random.choice(STRAYS if "format" in schema else (*STRAYS, "a", 1, 1.5)))
    if schema.get("format") in BY_FORMAT:
        return random.choice(BY_FORMAT[schema["format"]])
    if kind == "array":
        return [drawn(schema.get("items", {}), random, depth + 1) for _ in range(random.randrange(3))]
    if kind != "object":
        values = {"string": STRINGS, "boolean": (True, False)}.get(kind, NUMBERS)
        return random.choice([*schema.get("enum", ()) * 4, *values])
    if schema.get("additionalProperties"):
        return {key: drawn(schema["additionalProperties"], random, depth + 1) for key in "ab"[: random.randrange(3)]}
    fields = schema.get("properties", {})
    names = [name for name in schema.get("required", ()) if random.random() < 0.9]
    names += random.sample(sorted(fields), min(len(fields), 5 if depth < 7 else 1))
    return {name: drawn(fields.get(name, {}), random, depth + 1) for name in dict.fromkeys(names)}


def oracle_faults(value, schema):
    for error in Draft202012Validator(schema).iter_errors(value):
        path = tuple(error.absolute_path)
        if error.validator == "required":
            yield "required", (*path, re.match("'(.+?)'", error.message)[1])
        elif error.validator == "additionalProperties":
            yield from (("unknown", (*path, key)) for key in error.instance if key not in error.schema["properties"])
        elif error.validator != "uniqueItems":
            yield error.validator, path


@pytest.mark.parametrize(("api_version", "kind", "minor"), KINDS)
@settings(max_examples=60, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck))
@given(random=st.randoms(use_true_random=True))
def test_the_walk_finds_the_faults_that_jsonschema_finds(api_version, kind, minor, random):
    schema = schema_of(api_version, kind, Target(kueue=(0, minor)))
    plain = resolved(f"#/$defs/{kind}", schema.file, schema.release)
    value = drawn(plain, random)
    expected = set(oracle_faults(value, plain))
    walk = Walk("schema")
    decoded = walk.mapping(value, schema.root, ())
    found = {(fault.keyword, fault.path) for fault in walk.faults if fault.keyword != "unique"}
    # The walk gives one fault for a value that breaks several keywords.
    assert found <= expected
    assert {path for _, path in found} == {path for _, path in expected}

    # What the walk leaves is safe to read: nothing unknown, missing or of the wrong type.
    assert {keyword for keyword, _ in oracle_faults(decoded, plain)}.isdisjoint(("type", "required", "unknown", "enum"))

import pytest

from tests.support import check

CRD = """\
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: sweeps.lab.example.com}
spec:
  group: lab.example.com
  scope: Namespaced
  names: {kind: Sweep, plural: sweeps}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [trials]
            x-kubernetes-validations:
            - {rule: self.parallel <= self.trials, messageExpression: "'at most %d at once'.format([self.trials])"}
            - {rule: "!has(self.max__dash__time) || self.max__dash__time <= duration('1h')", message: too long}
            - {rule: self.trials == oldSelf.trials}
            - {rule: "self.mode != 'grid' || has(self.axes)", message: a grid needs axes, fieldPath: .mode}
            properties:
              trials: {type: integer, minimum: 1}
              parallel: {type: integer, default: 2}
              max-time: {type: string, format: duration}
              mode: {type: string, enum: [grid, random], default: random}
              axes: {type: array, x-kubernetes-list-type: set, items: {type: string, pattern: "^[a-z]+$"}}
              size: {x-kubernetes-int-or-string: true}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
"""


def findings(*lines, version="v1"):
    """The lines of the spec start at line 5."""
    head = f"apiVersion: lab.example.com/{version}\nkind: Sweep\nmetadata: {{name: search}}\nspec:\n"
    return check(head + "".join(f"  {line}\n" for line in lines) + CRD, closed_world=False)


@pytest.mark.parametrize(
    "lines",
    [
        ["trials: 2", "size: 50%", "extra: {any: [thing]}", "max-time: 30m"],
        ["trials: 2", "parallel: null"],
        ["trials: ${TRIALS}", "mode: ${MODE}"],
    ],
)
def test_a_custom_resource_that_meets_its_crd_is_clean(lines):
    assert findings(*lines) == []


@pytest.mark.parametrize(
    ("lines", "rule", "line", "words"),
    [
        (["trials: 1"], "crd-rule-failed", 5, "at most 1 at once"),
        (["trials: 2", "max-time: 2h"], "crd-rule-failed", 6, "too long"),
        (["trials: 2", "mode: grid"], "crd-rule-failed", 6, "a grid needs axes"),
        (["parallel: 1"], "missing-field", 4, "spec has no trials"),
        (["trials: 0"], "invalid-value", 5, "at least 1"),
        (["trials: '2'"], "wrong-type", 5, "of type integer"),
        (["trials: 2", "mode: Grid"], "invalid-value", 6, "grid or random"),
        (["trials: 2", "axes: [a, A]"], "invalid-value", 6, "^[a-z]+$"),
        (["trials: 2", "axes: [a, a]"], "duplicate-entry", 6, "different from the others"),
        (["trials: 2", "size: 0.5"], "wrong-type", 6, "a whole number or a string"),
        (["trials: 2", "paralel: 1"], "unknown-field", 6, "no field spec.paralel"),
    ],
)
def test_a_fault_is_found_on_its_line(lines, rule, line, words):
    (found,) = findings(*lines)
    assert (found["rule"], found["severity"], found["line"]) == (rule, "error", line)
    assert words in found["message"]


def test_a_version_that_the_crd_does_not_serve_is_refused():
    (found,) = findings("trials: 2", version="v2")
    assert (found["rule"], found["line"], found["help"]) == ("api-not-served", 1, "use v1")

"""A CRD that the API server would refuse."""

import pytest

from tests.cluster.apiserver.objects import check, place


def crd(field="{type: string}", name="things.example.com", storage="true"):
    """The name is on line 3, the versions start on line 8 and the field is on line 13."""
    return f"""\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: {name}}}
spec:
  group: example.com
  scope: Namespaced
  names: {{kind: Thing, plural: things}}
  versions:
  - name: v1
    served: true
    storage: {storage}
    schema:
      openAPIV3Schema: {{type: object, properties: {{note: {field}}}}}
"""


@pytest.mark.parametrize(
    ("text", "rule", "line"),
    [
        (crd("{type: strnig}"), "invalid-value", 13),
        (crd("{type: array, items: {type: strnig}}"), "invalid-value", 13),
        (crd("{description: anything}"), "missing-field", 13),
        (crd("{type: array}"), "missing-field", 13),
        (crd("{type: array, items: {type: string}, uniqueItems: true}"), "conflicting-fields", 13),
        (crd("{type: object, properties: {a: {type: string}}, additionalProperties: false}"), "conflicting-fields", 13),
        (crd(name="thing.example.com"), "invalid-name", 3),
        (crd(storage="false"), "invalid-value", 8),
    ],
)
def test_a_fault_is_an_error_on_its_line(text, rule, line):
    assert [place(each) for each in check(text)] == [("error", rule, line)]


@pytest.mark.parametrize(
    "field", ["{x-kubernetes-int-or-string: true}", "{x-kubernetes-preserve-unknown-fields: true}"]
)
def test_some_fields_need_no_type(field):
    assert check(crd(field)) == []

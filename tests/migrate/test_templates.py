import pytest

from tests.migrate.support import OLD, assert_migrates, left_alone


def test_a_helm_template_is_migrated_around_its_logic():
    assert_migrates("""
      {{- range .Values.queues }}
      ---
    < apiVersion: kueue.x-k8s.io/v1beta1
    > apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata:
        name: {{ .name }}
        labels:
          {{- include "labels" . | nindent 4 }}
      spec:
        {{- if .cohort }}
    <   cohort: {{ .cohort | quote }}
    >   cohortName: {{ .cohort | quote }}
        {{- end }}
    <   admissionChecks:
    >   admissionChecksStrategy:
    >     admissionChecks:
        {{- range .checks }}
    <   - {{ . }}
    >     - name: {{ . }}
        {{- end }}
      {{- end }}
    """)


def test_a_terraform_template_is_migrated():
    assert_migrates("""
    < apiVersion: kueue.x-k8s.io/v1beta1
    > apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata:
        name: ${name}
      spec:
      %{ if provisioned ~}
    <   admissionChecks:
    <   - ${check}
    >   admissionChecksStrategy:
    >     admissionChecks:
    >     - name: ${check}
      %{ endif ~}
        namespaceSelector: {}
    """)


def test_a_list_that_a_template_writes_needs_a_person():
    assert left_alone("""
        apiVersion: kueue.x-k8s.io/v1beta1
        kind: ClusterQueue
        metadata: {name: gpu}
        spec:
          cohort: labs
          admissionChecks:
            {{- toYaml .Values.checks | nindent 4 }}
        """) == (6, "a template writes `spec.admissionChecks`")


def test_a_spec_that_a_template_adds_to_needs_a_person():
    assert left_alone("""
        apiVersion: kueue.x-k8s.io/v1beta1
        kind: ClusterQueue
        metadata: {name: gpu}
        spec:
          namespaceSelector: {}
          {{- toYaml .Values.more | nindent 2 }}
        """) == (4, "a template writes `spec`")


def test_a_value_that_may_be_an_old_one_needs_a_person():
    text = OLD + "kind: ClusterQueue\nmetadata: {name: gpu}\nspec:\n  flavorFungibility:\n    whenCanBorrow: ${MODE}\n"
    assert left_alone(text) == (6, "a template writes `spec.flavorFungibility.whenCanBorrow`")


def test_a_version_that_a_template_writes_needs_a_person():
    text = "apiVersion: kueue.x-k8s.io/${VERSION}\nkind: ClusterQueue\nmetadata: {name: gpu}\nspec: {cohort: labs}\n"
    assert left_alone(text) == (1, "a template writes its `apiVersion`")


def test_a_field_in_two_branches_needs_a_person():
    line, message = left_alone("""
        apiVersion: kueue.x-k8s.io/v1beta1
        kind: ClusterQueue
        metadata: {name: gpu}
        spec:
          {{- if .Values.shared }}
          cohort: all
          {{- else }}
          cohort: own
          {{- end }}
        """)
    assert (line, "two branches" in message) == (8, True)


def test_branches_in_an_object_that_is_not_kueues_need_nobody():
    assert_migrates("""
      apiVersion: rbac.authorization.k8s.io/v1beta1
      {{- if .Values.scoped }}
      kind: Role
      {{- else }}
      kind: ClusterRole
      {{- end }}
    """)


def test_a_template_that_is_no_yaml_is_reported_at_its_old_version():
    text = "Run this:\n{{ if .x }}\n```\n" + OLD + "kind: LocalQueue\n```\n{{ end }}\n"
    assert left_alone(text) == (4, "it is not YAML until it is filled in")


@pytest.mark.parametrize("item", ["${CHECKS}", "$CHECKS", '{{ join ", " .Values.checks }}'])
def test_a_bare_placeholder_in_brackets_may_be_several_checks(item):
    text = OLD + f"kind: ClusterQueue\nmetadata: {{name: gpu}}\nspec:\n  admissionChecks: [{item}]\n"
    assert left_alone(text) == (5, "a template may write several items of `spec.admissionChecks` here")


def test_a_quoted_placeholder_in_brackets_is_one_check():
    assert_migrates("""
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
    < spec: {admissionChecks: ["${CHECK}"]}
    > spec: {admissionChecksStrategy: {admissionChecks: [{name: "${CHECK}"}]}}
    """)

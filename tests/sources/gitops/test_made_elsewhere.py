"""What another release, a controller or the platform supplies is not missing from a cluster."""

import pytest
import yaml

from tests.resolve.objects import cluster_queue, flavor, job, local_queue, queues, said, together
from tests.sources.gitops.repositories import document, flux_cluster, kustomization
from tests.support import check_project

LOCAL_QUEUE = yaml.safe_load(local_queue("extra"))


def namespace(labels):
    return f"apiVersion: v1\nkind: Namespace\nmetadata: {{name: research, labels: {labels}}}\n"


@pytest.mark.parametrize(("labels", "rules"), [("{team: ml}", []), ("{team: web}", ["namespace-not-selected"])])
def test_a_namespace_has_the_labels_of_every_release_that_applies_it(labels, rules, tmp_path):
    selective = cluster_queue().replace("namespaceSelector: {}", "namespaceSelector: {matchLabels: {team: ml}}")
    files = flux_cluster("prod", kustomization("queues", "./queues"), kustomization("team", "./team")) | {
        "queues/all.yaml": together(namespace(labels), flavor(), selective),
        "team/all.yaml": together(namespace("{}"), local_queue(), job()),
    }
    assert [each[1] for each in said(check_project(tmp_path, files))] == rules


LABELS_IT_LATER = """\
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: teams}
spec:
  rules:
    - name: label
      match: {any: [{resources: {kinds: [LocalQueue]}}]}
      mutate:
        targets: [{apiVersion: v1, kind: Namespace, name: "{{request.namespace}}"}]
        patchStrategicMerge: {metadata: {labels: {team: ml}}}
"""


@pytest.mark.parametrize(
    ("labels", "file", "text", "severity"),
    [
        ("{}", "setup.sh", "kubectl label namespace research \\\r\n  team=ml --overwrite\n", "warning"),
        ("{}", "README.md", 'Run `oc label ns "$NAMESPACE" team=ml`.\n', "warning"),
        ("{}", "policy.yaml", LABELS_IT_LATER, "warning"),
        ("{}", "setup.sh", "kubectl label namespace research-2 team=ml\n", "error"),
        ("{}", "setup.sh", "kubectl label namespace research owner=ml\n", "error"),
        ("{team: web}", "setup.sh", "kubectl label namespace research team=ml\n", "error"),
    ],
)
def test_a_label_that_the_namespace_may_get_later_is_a_doubt(labels, file, text, severity, tmp_path):
    selective = cluster_queue().replace("namespaceSelector: {}", "namespaceSelector: {matchLabels: {team: ml}}")
    files = {"all.yaml": together(namespace(labels), flavor(), selective, local_queue(), job())}
    check_project(tmp_path, files)
    findings = check_project(tmp_path, {file: text})["findings"]
    assert [(each["severity"], each["rule"]) for each in findings] == [(severity, "namespace-not-selected")]


@pytest.mark.parametrize(
    ("api_version", "kind", "spec"),
    [
        ("capsule.clastix.io/v1beta2", "GlobalTenantResource", {"resources": [{"rawItems": [LOCAL_QUEUE]}]}),
        ("kubernetes.crossplane.io/v1alpha2", "Object", {"forProvider": {"manifest": LOCAL_QUEUE}}),
        (
            *("policy.open-cluster-management.io/v1", "ConfigurationPolicy"),
            {"object-templates": [{"objectDefinition": LOCAL_QUEUE}]},
        ),
    ],
)
def test_a_queue_that_another_controller_makes_is_unknown(api_version, kind, spec, tmp_path):
    files = flux_cluster("prod", queues(), document(api_version, kind, "a", "research", spec=spec))
    assert said(check_project(tmp_path, files | {"clusters/prod/job.yaml": job(queue="extra")})) == []
    [finding] = check_project(tmp_path, {"clusters/prod/job.yaml": job(queue="other")})["findings"]
    assert (finding["severity"], finding["rule"]) == ("error", "local-queue-not-found")


@pytest.mark.parametrize(("name", "count"), [("openshift-user-critical", 0), ("train", 1)])
def test_a_platforms_priority_class_need_not_be_in_the_repository(name, count, tmp_path):
    low = "---\napiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata: {name: low}\nvalue: 1\n"
    files = flux_cluster("prod", queues(), low) | {"clusters/prod/job.yaml": job(pod=f"priorityClassName: {name}")}
    assert len(said(check_project(tmp_path, files))) == count


@pytest.mark.parametrize(("annotations", "count"), [("{replicator.v1.mittwald.de/replicate-to: '*'}", 0), ("{}", 1)])
def test_a_config_map_may_be_copied_into_the_namespace_of_a_release(annotations, count, tmp_path):
    variables = "---\napiVersion: v1\nkind: ConfigMap\n"
    variables += f"metadata: {{name: vars, namespace: a, annotations: {annotations}}}\n"
    release = kustomization("a", "./a", postBuild={"substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]})
    assert (
        len(said(check_project(tmp_path, flux_cluster("prod", variables, release) | {"a/q.yaml": queues()}))) == count
    )

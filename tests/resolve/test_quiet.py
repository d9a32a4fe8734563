"""What real repositories hold, and is no fault."""

import pytest

from tests.resolve.objects import (
    QUEUE_LINE,
    cluster_queue,
    errors,
    flavor,
    gaps,
    job,
    local_queue,
    queues,
    said,
    together,
)
from tests.support import check, check_project, needs

TOO_FEW = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: q, namespace: research}\nspec: {hard: {pods: 0}}\n"
PART_OF_A_POD = "apiVersion: v1\nkind: Pod\nmetadata: {name: driver}\nspec: {nodeSelector: {pool: spark}}\n"
OLD_SETTINGS = """\
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations: {frameworks: [batch/job, kubeflow.org/mxjob], externalFrameworks: [RayCluster.v1.ray.io]}
"""


def pinned(version):
    image = f"r.example/kueue/kueue:v{version}"
    return f"apiVersion: v1\nkind: Pod\nmetadata: {{name: k}}\nspec: {{containers: [{{name: k, image: '{image}'}}]}}\n"


def ray_cluster(more="", container=""):
    return f"""apiVersion: ray.io/v1
kind: RayCluster
metadata: {{name: ray, labels: {{kueue.x-k8s.io/queue-name: training}}}}
spec:
  {more}
  headGroupSpec:
    rayStartParams: {{}}
    template: {{spec: {{containers: [{{name: head, image: ray{container}}}]}}}}
"""


@pytest.mark.parametrize(
    "files",
    [
        {"spark/driver-pod-template.yaml": PART_OF_A_POD},
        {"templates/claim.yaml": "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name:\n"},
        {"ops/remove.yaml": "$patch: delete\n" + PART_OF_A_POD},
        {"ops/pool-patch.yaml": PART_OF_A_POD},
        {"test/00-assert.yaml": job(pod="typo: 1")},
        {"test/chainsaw-test.yaml": "", "test/pod.yaml": PART_OF_A_POD},
        {"test/jobs/ray/chainsaw-test.yaml": "", "test/pod.yaml": PART_OF_A_POD},
        {"app/kustomization.yaml": "resources: []", "app/patches/queue.yaml": cluster_queue()},
    ],
)
def test_a_part_of_an_object_is_not_judged(tmp_path, files):
    report = check_project(tmp_path, files)
    assert said(report) == []
    assert "only part of an object" in gaps(report)


@pytest.mark.parametrize("name", ["pod.yaml", "dispatcher.yaml"])
def test_one_sign_does_not_make_a_fragment(tmp_path, name):
    assert [each[:2] for each in errors(check_project(tmp_path, {name: PART_OF_A_POD}))] == [("missing-field", name)]


def test_downloaded_code_is_not_read(tmp_path):
    files = {"vendor/modules.txt": "", "vendor/a/pod.yaml": PART_OF_A_POD, "ui/node_modules/pod.yaml": PART_OF_A_POD}
    assert said(check_project(tmp_path, files)) == []


def test_one_examples_quota_does_not_bind_another(tmp_path):
    files = {"examples/a/quota.yaml": TOO_FEW, "examples/b/job.yaml": job(queue=None)}
    assert [each[0] for each in errors(check_project(tmp_path, files))] == ["resource-quota-exceeded"]
    assert said(check_project(tmp_path, {"examples/a/README.md": "", "examples/b/README.md": ""})) == []


def test_folders_at_the_top_are_one_cluster_whatever_readmes_they_have(tmp_path):
    files = {"a/quota.yaml": TOO_FEW, "b/job.yaml": job(queue=None), "a/README.md": "", "b/README.md": ""}
    assert [each[0] for each in errors(check_project(tmp_path, files))] == ["resource-quota-exceeded"]


def test_another_examples_queues_are_only_weak_evidence(tmp_path):
    files = {"examples/a/q.yaml": queues(), "examples/b/job.yaml": job(queue="weekend")}
    report = check_project(tmp_path, files | {"examples/a/README.md": "", "examples/b/README.md": ""})
    assert said(report) == []
    assert "LocalQueue that is named is not in view" in gaps(report)


def test_a_job_with_no_namespace_may_go_to_default_however_near_another_queue_is(tmp_path):
    roomy = together(cluster_queue("roomy", 16), flavor("t4"), local_queue(namespace="default", leads_to="roomy"))
    files = {"a/job.yaml": job(9, namespace=None), "a/q.yaml": queues(), "admin/q.yaml": roomy.replace("a100", "t4")}
    assert said(check_project(tmp_path, files)) == []


def test_a_pin_does_not_reach_a_place_with_queues_of_its_own(tmp_path):
    old = cluster_queue("old", flavor="${FLAVOR}").replace("v1beta2", "v1beta1")
    assert (
        said(check_project(tmp_path, {"old/k.yaml": pinned("0.12.3"), "old/q.yaml": old, "q/q.yaml": queues()})) == []
    )


@needs("kustomize")
def test_each_build_is_judged_against_its_own_pin(tmp_path):
    files = {"base/kustomization.yaml": "resources: [flavor.yaml]", "base/flavor.yaml": flavor()}
    for name, version in (("old", "0.14.2"), ("new", "0.19.2")):
        files |= {f"{name}/kustomization.yaml": "resources: [../base, k.yaml]", f"{name}/k.yaml": pinned(version)}
    [finding] = check_project(tmp_path, files)["findings"]
    assert (finding["severity"], finding["rule"], finding["contexts"]) == ("error", "api-not-served", ["old"])


def test_settings_for_an_older_kueue_are_an_error_only_once_the_version_is_known(tmp_path):
    fault = ("invalid-configuration", "kueue.yaml", 3)
    assert said(check_project(tmp_path, {"kueue.yaml": OLD_SETTINGS})) == [("warning", *fault)]
    assert said(check_project(tmp_path, kueue_version=(0, 19))) == [("error", *fault)]


def test_a_kind_that_its_own_operator_queues_is_not_said_to_bypass_kueue(tmp_path):
    files = {"kueue.yaml": OLD_SETTINGS.replace(", kubeflow.org/mxjob", ""), "ray.yaml": ray_cluster()}
    report = check_project(tmp_path, files)
    assert said(report) == []
    assert "externalFrameworks" in gaps(report)


def test_a_volume_that_the_operator_adds_may_be_mounted():
    mounting = ray_cluster(container=", volumeMounts: [{name: NAME, mountPath: /t}]")
    assert check(mounting.replace("NAME", "ray-token"), closed_world=False) == []
    assert [each["rule"] for each in check(mounting.replace("NAME", "own"), closed_world=False)] == [
        "volume-not-declared"
    ]


def test_the_projects_crd_settles_which_fields_its_operator_takes(tmp_path):
    crd = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: rayclusters.ray.io}
spec:
  group: ray.io
  names: {kind: RayCluster, plural: rayclusters}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
"""
    report = check_project(tmp_path, {"ray.yaml": ray_cluster("brandNewOption: true")})
    assert said(report) == [("warning", "unknown-field", "ray.yaml", 5)]
    assert said(check_project(tmp_path, {"crd.yaml": crd})) == []


@pytest.mark.parametrize(
    "text",
    [
        "apiVersion: ray.io/v1\nkind: RayService\nmetadata: {name: s}\nspec: {serveConfig: {}}\n",
        "apiVersion: trainer.kubeflow.org/v1alpha1\nkind: ClusterTrainingRuntime\nmetadata: {name: r}\n"
        "spec: {mlPolicy: {torch: {numProcPerNode: 8}}}\n",
    ],
)
def test_a_field_of_an_older_operator_is_no_error(text):
    assert {each["severity"] for each in check(text, closed_world=False) if each["rule"] == "unknown-field"} == {
        "warning"
    }


@pytest.mark.parametrize(
    "text",
    [
        "apiVersion: scheduling.x-k8s.io/v1alpha1\nkind: PodGroup\nmetadata: {name: g}\nspec: {minMember: 2}\n",
        "apiVersion: v1\nkind: PersistentVolume\nmetadata: {name: PV_NAME}\n",
        "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n  key: $(base64 key)\n",
        job(gpus="COUNT", queue=None, namespace="$(NAMESPACE)"),
    ],
)
def test_other_projects_kinds_and_unfilled_values_are_no_fault(text):
    assert check(text, closed_world=False) == []


def test_an_api_that_only_the_newest_releases_lack_is_a_warning_until_the_version_is_known(tmp_path):
    files = {"g.yaml": "apiVersion: scheduling.k8s.io/v1alpha2\nkind: PodGroup\nmetadata: {name: g}\n"}
    assert said(check_project(tmp_path, files)) == [("warning", "api-not-served", "g.yaml", 1)]
    assert errors(check_project(tmp_path, kubernetes_version=(1, 37))) == [("api-not-served", "g.yaml", 1)]


def test_whole_objects_in_a_templates_folder_are_judged(tmp_path):
    unfilled = job(queue="trainng").partition("      containers:")[0] + "      containers: ${containers}\n"
    files = {"templates/job.yaml": unfilled, "templates/q.yaml": queues(more="cohortName:")}
    assert errors(check_project(tmp_path, files)) == [("local-queue-not-found", "templates/job.yaml", QUEUE_LINE)]


def test_a_resource_that_looks_transformed_is_an_error_only_where_the_configuration_is_known(tmp_path):
    files = {"q.yaml": queues().replace("nvidia.com/gpu", "nvidia.com/total-gpu"), "job.yaml": job()}
    assert [each[:2] for each in said(check_project(tmp_path, files, "job.yaml"))] == [
        ("warning", "resource-not-covered")
    ]
    closed = check_project(tmp_path, {}, "job.yaml", "q.yaml", closed_world=True)
    assert [each[:2] for each in said(closed)] == [("error", "resource-not-covered")]


def test_an_object_on_the_line_of_its_separator_is_not_passed_over(tmp_path):
    report = check_project(tmp_path, {"pod.yaml": '--- {"apiVersion": "v1", "kind": "Pod"}\n'})
    assert said(report) == [("error", "invalid-yaml", "pod.yaml", 1)]

import pytest

from tests.cluster.apiserver.objects import check, job, kueue, only, place


def bare(api_version, kind):
    return f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: main}}\n"


@pytest.mark.parametrize("minor", range(29, 38))
def test_a_plain_job_is_clean_in_every_release(minor):
    assert check(job(), kubernetes_version=(1, minor)) == []


@pytest.mark.parametrize(
    ("api_version", "kind", "removed", "replacement"),
    [
        ("extensions/v1beta1", "Deployment", "1.16", "apps/v1"),
        ("apps/v1beta2", "StatefulSet", "1.16", "apps/v1"),
        ("extensions/v1beta1", "Ingress", "1.22", "networking.k8s.io/v1"),
        ("rbac.authorization.k8s.io/v1beta1", "Role", "1.22", "rbac.authorization.k8s.io/v1"),
        ("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", "1.22", "apiextensions.k8s.io/v1"),
        ("scheduling.k8s.io/v1beta1", "PriorityClass", "1.22", "scheduling.k8s.io/v1"),
        ("batch/v1beta1", "CronJob", "1.25", "batch/v1"),
        ("node.k8s.io/v1beta1", "RuntimeClass", "1.25", "node.k8s.io/v1"),
        ("policy/v1beta1", "PodDisruptionBudget", "1.25", "policy/v1"),
        ("policy/v1beta1", "PodSecurityPolicy", "1.25", "the namespace labels of Pod Security Admission"),
        ("autoscaling/v2beta2", "HorizontalPodAutoscaler", "1.26", "autoscaling/v2"),
        ("storage.k8s.io/v1beta1", "CSIStorageCapacity", "1.27", "storage.k8s.io/v1"),
        ("flowcontrol.apiserver.k8s.io/v1beta2", "FlowSchema", "1.29", "flowcontrol.apiserver.k8s.io/v1"),
    ],
)
def test_a_removed_version_is_an_error_that_names_the_replacement(api_version, kind, removed, replacement):
    finding = only(bare(api_version, kind), kubernetes_version=(1, 29))
    assert place(finding) == ("error", "api-not-served", 1)
    assert finding["message"].endswith(f"removed in {removed}")
    assert finding["help"] == f"use {replacement}"


def test_a_version_goes_from_deprecated_to_removed():
    text = bare("flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema")
    assert check(text, kubernetes_version=(1, 28), kueue_version=(0, 11)) == []
    deprecated = only(text, kubernetes_version=(1, 31))
    assert place(deprecated) == ("warning", "deprecated-api", 1)
    assert "since Kubernetes 1.29 and not served from 1.32" in deprecated["message"]
    assert place(only(text, kubernetes_version=(1, 32))) == ("error", "api-not-served", 1)


def test_a_version_that_is_not_served_yet_names_its_release():
    finding = only(bare("resource.k8s.io/v1", "DeviceClass"), kubernetes_version=(1, 33))
    assert place(finding) == ("error", "api-not-served", 1)
    assert finding["message"].endswith("came with 1.34")


def test_a_kind_of_the_same_name_in_another_group_is_left_alone():
    assert check(bare("batch.example.com/v1alpha1", "Job")) == []


@pytest.mark.parametrize(
    ("fields", "line", "minor"),
    [
        ({"pod": "resources: {limits: {cpu: 1}}"}, 9, 32),
        ({"pod": "hostnameOverride: worker"}, 9, 34),
        ({"container": "securityContext: {appArmorProfile: {type: RuntimeDefault}}"}, 13, 30),
        ({"spec": "managedBy: kubernetes.io/job-controller"}, 5, 30),
    ],
)
def test_a_field_too_new_for_the_target_names_the_release_that_brought_it(fields, line, minor):
    finding = only(job(**fields), kubernetes_version=(1, minor - 1))
    assert place(finding) == ("error", "unknown-field", line)
    assert finding["message"].endswith(f"before Kubernetes 1.{minor}")
    assert check(job(**fields), kubernetes_version=(1, minor)) == []


ZONE = "failure-domain.beta.kubernetes.io/zone"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
TERM = f"{{matchExpressions: [{{key: {ZONE}, operator: Exists}}]}}"


@pytest.mark.parametrize(
    ("pod", "help"),
    [
        ("serviceAccount: trainer", "use serviceAccountName"),
        ("nodeSelector: {beta.kubernetes.io/os: linux}", "use kubernetes.io/os"),
        (
            f"affinity: {{nodeAffinity: {{{REQUIRED}: {{nodeSelectorTerms: [{TERM}]}}}}}}",
            "use topology.kubernetes.io/zone",
        ),
        (
            f"affinity: {{podAntiAffinity: {{{REQUIRED}: [{{topologyKey: {ZONE}}}]}}}}",
            "use topology.kubernetes.io/zone",
        ),
        (
            f"topologySpreadConstraints: [{{maxSkew: 1, topologyKey: {ZONE}, whenUnsatisfiable: ScheduleAnyway}}]",
            "use topology.kubernetes.io/zone",
        ),
        ("volumes: [{name: data, gcePersistentDisk: {pdName: data}}]", "use a claim on a CSI driver"),
    ],
)
def test_deprecated_pod_fields_volume_types_and_node_labels_are_warnings(pod, help):
    finding = only(job(pod=pod))
    assert (place(finding), finding["help"]) == (("warning", "deprecated-field", 9), help)


def test_a_volume_type_says_when_it_stopped_working():
    text = job(pod="volumes: [{name: data, cephfs: {monitors: [ceph]}}]")
    assert only(text, kubernetes_version=(1, 30))["message"].endswith("which is deprecated")
    assert only(text, kubernetes_version=(1, 31))["message"].endswith("does not work from Kubernetes 1.31")


def test_an_annotation_is_deprecated_only_once_its_field_exists():
    key = "container.apparmor.security.beta.kubernetes.io/main"
    text = job().replace("  template:\n", f"  template:\n    metadata: {{annotations: {{{key}: unconfined}}}}\n")
    assert check(text, kubernetes_version=(1, 29)) == []
    assert place(only(text, kubernetes_version=(1, 30))) == ("warning", "deprecated-field", 7)


def test_a_flavor_with_an_old_node_label_is_a_warning():
    finding = only(kueue("ResourceFlavor", "{nodeLabels: {beta.kubernetes.io/instance-type: large}}"))
    assert (place(finding), finding["help"]) == (
        ("warning", "deprecated-field", 4),
        "use node.kubernetes.io/instance-type",
    )


def test_an_operator_s_pod_template_is_checked_for_deprecations_too():
    template = "{spec: {serviceAccount: trainer, containers: [{name: main, image: trainer:1}]}}"
    spec = f"spec: {{replicatedJobs: [{{name: work, template: {{spec: {{template: {template}}}}}}}]}}\n"
    assert place(only(bare("jobset.x-k8s.io/v1alpha2", "JobSet") + spec)) == ("warning", "deprecated-field", 4)

"""What is hardly ever in a repository: nodes, runtimes, schedulers and Kueue's own settings."""

from textwrap import indent

import pytest

from tests.resolve.objects import (
    GPU_LINE,
    errors,
    flavor,
    job,
    queues,
    said,
    together,
    too_big,
)
from tests.support import check_project

POD_LINE = GPU_LINE + 1
POOL = "nodePools:\n- {name: a100, maxNodes: 2, labels: {accelerator: a100}, allocatable: {nvidia.com/gpu: 4}%s}\n"
TAINTED = POOL % ", taints: [{key: nvidia.com/gpu, effect: NoSchedule}]"
RUNTIME = "apiVersion: node.k8s.io/v1\nkind: RuntimeClass\nmetadata: {name: nvidia}\nhandler: nvidia\n"
PROFILES = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"
SETTINGS = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n"
FREE_GPUS = f"{SETTINGS}resources: {{excludeResourcePrefixes: [nvidia.com]}}\n"
NO_JOBS = f"{SETTINGS}integrations: {{frameworks: [ray.io/rayjob]}}\n"
VALUES = "managerConfig:\n  controllerManagerConfigYaml: |\n" + indent(FREE_GPUS, "    ")
PIN = "apiVersion: v1\nkind: Pod\nmetadata: {name: k}\nspec: {containers: [{name: k, image: 'r.io/kueue/kueue:v%s'}]}\n"


def plain(gpus=1, pod=""):
    return job(gpus, queue=None, pod=pod)


def config_map(settings):
    return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: kueue}\ndata:\n  c.yaml: |\n" + indent(settings, "    ")


@pytest.mark.parametrize(
    "pod", ["nodeSelector: {pool: x}", "runtimeClassName: nvidia", "runtimeClassName: own", "schedulerName: volcano"]
)
def test_with_nothing_in_view_nothing_is_said(tmp_path, pod):
    assert said(check_project(tmp_path, {"job.yaml": plain(64, pod)})) == []


def test_a_contradiction_needs_no_nodes(tmp_path):
    term = "{nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [b]}]}]}"
    required = f"requiredDuringSchedulingIgnoredDuringExecution: {term}"
    pod = f"nodeSelector: {{pool: a}}\n      affinity: {{nodeAffinity: {{{required}}}}}"
    report = check_project(tmp_path, {"job.yaml": plain(pod=pod)})
    assert [each[0] for each in errors(report)] == ["node-selector-contradiction"]


@pytest.mark.parametrize(
    ("pod", "rule"),
    [
        ("runtimeClassName: nvida", "runtime-class-not-found"),
        ("schedulerName: volcanno", "scheduler-not-found"),
        ("schedulerName: volcano-scheduler", "scheduler-not-found"),
        ("schedulerName: default", "scheduler-not-found"),
    ],
)
def test_a_slip_for_a_well_known_name_is_a_warning(tmp_path, pod, rule):
    assert said(check_project(tmp_path, {"job.yaml": plain(pod=pod)})) == [("warning", rule, "job.yaml", POD_LINE)]


@pytest.mark.parametrize("known", [{"runtime.yaml": RUNTIME}, {".kqlint.yaml": "gpuRuntimeClass: nvidia"}])
def test_a_slip_for_the_projects_own_runtime_is_an_error(tmp_path, known):
    report = check_project(tmp_path, known | {"job.yaml": plain(pod="runtimeClassName: nvida")})
    assert errors(report) == [("runtime-class-not-found", "job.yaml", POD_LINE)]


def test_schedulers_are_judged_against_the_projects_profiles(tmp_path):
    files = {name + ".yaml": plain(pod=f"schedulerName: {name}") for name in ("bin-packer", "bin-pakcer")}
    files["scheduler.yaml"] = config_map(PROFILES + "profiles: [{schedulerName: bin-packer}]\n")
    assert said(check_project(tmp_path, files)) == [("error", "scheduler-not-found", "bin-pakcer.yaml", POD_LINE)]


def test_node_pools_are_all_the_nodes(tmp_path):
    files = {
        ".kqlint.yaml": POOL % "",
        "wide.yaml": plain(5),
        "h100.yaml": plain(pod="nodeSelector: {accelerator: h100}"),
    }
    assert errors(check_project(tmp_path, files)) == [
        ("node-selector-unmatched", "h100.yaml", POD_LINE),
        ("pod-too-large", "wide.yaml", GPU_LINE),
    ]


def test_what_a_pool_omits_of_the_usual_labels_and_resources_is_unknown(tmp_path):
    pod = plain(
        "1, ephemeral-storage: 9Ti", "nodeSelector: {kubernetes.io/arch: arm64, topology.kubernetes.io/zone: a}"
    )
    assert said(check_project(tmp_path, {".kqlint.yaml": POOL % "", "job.yaml": pod})) == []


@pytest.mark.parametrize(("setting", "expected"), [("null", ["warning"]), ("true", []), ("false", ["error"])])
def test_a_gpu_taint_is_a_warning_until_the_config_settles_it(tmp_path, setting, expected):
    files = {".kqlint.yaml": f"{TAINTED}extendedResourceToleration: {setting}\n", "job.yaml": plain()}
    assert [each[0] for each in said(check_project(tmp_path, files))] == expected


@pytest.mark.parametrize(
    ("kind", "pod"),
    [
        ("ServiceAccount", "serviceAccountName: trainer"),
        ("PersistentVolumeClaim", "volumes: [{name: v, persistentVolumeClaim: {claimName: trainer}}]"),
        ("ConfigMap", "volumes: [{name: v, configMap: {name: trainer}}]"),
        ("Secret", "volumes: [{name: v, secret: {secretName: trainer}}]"),
    ],
)
def test_everyday_names_are_reported_only_where_their_kind_is_complete(tmp_path, kind, pod):
    assert said(check_project(tmp_path, {"job.yaml": plain(pod=pod)})) == []
    report = check_project(tmp_path, {".kqlint.yaml": f"complete: [{kind}]"})
    assert [each[1:] for each in errors(report)] == [("job.yaml", POD_LINE)]


@pytest.mark.parametrize(
    "sign",
    [
        {".kqlint.yaml": "gpuRuntimeClass: nvidia"},
        {"runtime.yaml": RUNTIME},
        {"other.yaml": plain(pod="runtimeClassName: nvidia")},
    ],
)
def test_a_gpu_pod_needs_a_runtime_class_only_where_something_shows_it(tmp_path, sign):
    assert said(check_project(tmp_path, {"job.yaml": plain()})) == []
    assert said(check_project(tmp_path, sign)) == [("warning", "gpu-runtime-class-missing", "job.yaml", GPU_LINE)]


def test_with_no_configuration_every_integration_is_on(tmp_path):
    pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: p, labels: {kueue.x-k8s.io/queue-name: training}}\nspec:\n"
    pod += "  containers: [{name: c, image: c, resources: {limits: {nvidia.com/gpu: 9}}}]\n"
    assert said(check_project(tmp_path, {"job.yaml": pod, "q.yaml": queues()})) == [too_big(line=5)]


@pytest.mark.parametrize(
    "holder",
    [
        FREE_GPUS,
        config_map(FREE_GPUS),
        VALUES,
        "kueue:\n" + indent(VALUES, "  "),
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: k}\nspec:\n  values:\n"
        + indent(VALUES, "    "),
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: k}\nspec:\n  source:\n    helm:\n"
        + "      values: |\n"
        + indent(VALUES, " " * 8),
    ],
)
def test_kueues_settings_are_found_wherever_they_are_written(tmp_path, holder):
    assert errors(check_project(tmp_path, {"job.yaml": job(9), "q.yaml": queues(), "install/kueue.yaml": holder})) == []


def test_openshifts_kueue_object_is_a_configuration(tmp_path):
    kueue = "apiVersion: kueue.openshift.io/v1\nkind: Kueue\nmetadata: {name: cluster}\n"
    kueue += "spec: {config: {integrations: {frameworks: [RayJob]}}}\n"
    [finding] = check_project(tmp_path, {"job.yaml": job(), "q.yaml": queues(), "kueue.yaml": kueue})["findings"]
    assert (finding["severity"], finding["file"], finding["related"][0]["file"]) == (
        "warning",
        "job.yaml",
        "kueue.yaml",
    )


def test_a_fault_in_embedded_settings_is_on_its_own_line(tmp_path):
    report = check_project(tmp_path, {"kueue.yaml": config_map(SETTINGS + "waitForPodsRedy: {}\n")})
    assert said(report) == [("error", "unknown-field", "kueue.yaml", 8)]


def test_a_configuration_is_certain_only_where_it_is_applied_with_the_job(tmp_path):
    costly = config_map(
        SETTINGS + "resources: {transformations: [{input: cpu, strategy: Replace, outputs: {nvidia.com/gpu: 1}}]}\n"
    )
    hungry = job("1, cpu: 16")
    apart = check_project(tmp_path, {"job.yaml": hungry, "q.yaml": queues(), "install/kueue.yaml": costly})
    assert [each[:2] for each in said(apart)] == [("warning", "quota-exceeded")]
    beside = check_project(tmp_path, {"job.yaml": together(hungry, costly)})
    assert [each[:2] for each in said(beside)] == [("error", "quota-exceeded")]


def test_a_configuration_elsewhere_does_not_soften_a_fault_that_does_not_rest_on_it(tmp_path):
    settings = config_map(SETTINGS + "integrations: {frameworks: [batch/job]}\n")
    files = {"job.yaml": job(9), "q.yaml": queues(), "install/kueue.yaml": settings}
    assert said(check_project(tmp_path, files)) == [too_big()]


def test_one_examples_configuration_does_not_bind_another(tmp_path):
    files = {"a/q.yaml": queues(), "a/kueue.yaml": config_map(NO_JOBS), "b/q.yaml": queues(), "b/job.yaml": job(9)}
    assert said(check_project(tmp_path, files)) == [too_big("b/job.yaml")]


def test_a_pinned_version_is_certain_only_in_its_own_file(tmp_path):
    report = check_project(tmp_path, {"install.yaml": together(flavor("near"), PIN % "0.14.2"), "far.yaml": flavor()})
    assert said(report) == [
        ("warning", "api-not-served", "far.yaml", 1),
        ("error", "api-not-served", "install.yaml", 1),
    ]


def test_two_pinned_versions_pin_nothing(tmp_path):
    assert said(check_project(tmp_path, {"a.yaml": PIN % "0.14.2", "b.yaml": PIN % "0.13.0", "f.yaml": flavor()})) == []

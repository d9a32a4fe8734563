"""Kinds whose controller makes ordinary objects, and kinds with no adapter."""

from textwrap import dedent, indent

import pytest

from tests.support import check, check_project, explain, report

CLUSTER = """\
apiVersion: v1
kind: Node
metadata: {name: gpu}
spec: {taints: [{key: gpu, effect: NoSchedule}]}
status: {allocatable: {cpu: 64, pods: 110, nvidia.com/gpu: 8}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: any}
spec: {tolerations: [{key: gpu, operator: Exists}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: shared}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [cpu, memory, nvidia.com/gpu]
      flavors:
        - name: any
          resources:
            - {name: cpu, nominalQuota: 8}
            - {name: memory, nominalQuota: 8Gi}
            - {name: nvidia.com/gpu, nominalQuota: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: ml}
spec: {clusterQueue: shared}
---
"""
QUEUE = "{kueue.x-k8s.io/queue-name: main}"
GPUS = "resources: {limits: {nvidia.com/gpu: GPUS}}  # here"
QUEUED = {
    "serving.kserve.io/v1beta1 InferenceService": f"predictor:\n  model:\n    {GPUS}",
    "serving.kserve.io/v1alpha1 LLMInferenceService": f"template:\n  containers:\n    - {GPUS}",
    "kubeflow.org/v1 Notebook": f"template:\n  spec:\n    containers:\n      - {GPUS}",
    "keda.sh/v1alpha1 ScaledJob": "jobTargetRef:\n  template:\n    spec:\n      containers:\n"
    f"        - name: c\n          image: i:1\n          {GPUS}",
    "argoproj.io/v1alpha1 Workflow": f"podMetadata: {{labels: {QUEUE}}}\n"
    f"templates:\n  - name: a\n    script:\n      {GPUS}",
}


def manifest(kind, spec, labels=QUEUE, gpus=1):
    api_version, kind = kind.split()
    head = f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: it, namespace: ml, labels: {labels}}}\nspec:\n"
    return head + indent(dedent(spec).replace("GPUS", str(gpus)), "  ") + "\n"


def marked_line(text):
    return next(number for number, line in enumerate(text.split("\n"), 1) if line.endswith("# here"))


def found(text, **options):
    return [(each["rule"], each["severity"], each["line"]) for each in check(text, **options)]


def verdict(text):
    (judged,) = (each for each in explain(text).values() if each["name"] == "it")
    return judged


@pytest.mark.parametrize("kind", QUEUED)
def test_the_queue_label_reaches_the_pods(kind):
    fits = verdict(CLUSTER + manifest(kind, QUEUED[kind], gpus=4))
    assert (fits["outcome"], fits["queued"], fits["clusterQueue"]) == ("ok", True, "shared")
    text = CLUSTER + manifest(kind, QUEUED[kind], gpus=5)
    assert found(text) == [("quota-exceeded", "error", marked_line(text))]


@pytest.mark.parametrize("kind", QUEUED)
def test_a_pod_that_the_api_server_refuses_leaves_its_owner_uncreatable(kind):
    text = CLUSTER + manifest(kind, QUEUED[kind], gpus=0.5)
    assert found(text) == [("gpu-fraction", "error", marked_line(text))]
    assert verdict(text)["outcome"] == "uncreatable"


def test_a_workflows_own_label_queues_nothing():
    spec = f"templates:\n  - name: a\n    container:\n      {GPUS}"
    assert verdict(CLUSTER + manifest("argoproj.io/v1alpha1 Workflow", spec))["queued"] is False


def test_a_workflows_parameters_and_patches_are_unknown():
    spec = "templates:\n  - name: a\n    container: {resources: {limits: {nvidia.com/gpu: '{{inputs.parameters.n}}'}}}"
    assert found(manifest("argoproj.io/v1alpha1 Workflow", spec), closed_world=False) == []
    patched = QUEUED["argoproj.io/v1alpha1 Workflow"] + "\npodSpecPatch: '{}'"
    assert verdict(CLUSTER + manifest("argoproj.io/v1alpha1 Workflow", patched, gpus=5))["outcome"] == "unknown"


@pytest.mark.parametrize(("action", "rules"), [("create", ["local-queue-not-found"]), ("patch", [])])
def test_a_job_that_a_workflow_creates_is_judged_on_its_own_lines(action, rules):
    spec = f"""\
        workflowSpec:
          templates:
            - name: submit
              resource:
                action: {action}
                manifest: |
                  apiVersion: batch/v1
                  kind: Job
                  metadata: {{generateName: a-, labels: {{kueue.x-k8s.io/queue-name: mian}}}}  # here
                  spec: {{template: {{spec: {{restartPolicy: Never, containers: [{{name: c, image: i}}]}}}}}}"""
    text = CLUSTER + manifest("argoproj.io/v1alpha1 CronWorkflow", spec)
    assert found(text) == [(rule, "error", marked_line(text)) for rule in rules]


def test_a_group_of_an_llm_service_is_admitted_whole():
    pod = f"\n  containers:\n    - {GPUS}"
    spec = f"parallelism: {{data: 6, dataLocal: 2}}\ntemplate:{pod}\nworker:{pod}"
    (finding,) = check(CLUSTER + manifest("serving.kserve.io/v1alpha1 LLMInferenceService", spec, gpus=2))
    assert "it needs 6 nvidia.com/gpu" in finding["message"]


def test_a_serving_runtime_gives_its_resources_and_tolerations():
    runtime = """\
        apiVersion: serving.kserve.io/v1alpha1
        kind: ServingRuntime
        metadata: {name: vllm, namespace: ml}
        spec:
          tolerations: [{key: gpu, operator: Exists}]
          containers:
            - name: kserve-container
              resources: {limits: {nvidia.com/gpu: 9}}  # here
        ---
        """
    kind, spec = "serving.kserve.io/v1beta1 InferenceService", "predictor:\n  model:\n    runtime: vllm"
    text = CLUSTER + dedent(runtime) + manifest(kind, spec, "{}")
    assert found(text) == [("pod-too-large", "error", marked_line(text))]
    overridden = f"{spec}\n    resources: {{limits: {{nvidia.com/gpu: 8}}}}"
    assert verdict(CLUSTER + dedent(runtime) + manifest(kind, overridden, "{}"))["outcome"] == "ok"


SHAPES = {
    "template": f"roles:\n  - replicas: 3\n    pod:\n      spec:\n        containers:\n          - {GPUS}",
    "pod spec": f"containers:\n  - {GPUS}",
    "container": f"worker:\n  {GPUS}",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_what_is_shaped_like_a_pod_can_fail_and_is_never_ok(shape):
    text = manifest("example.com/v1 Trainer", SHAPES[shape], "{}", gpus=0.5)
    assert found(text) == [("gpu-fraction", "error", marked_line(text))]
    untainted = CLUSTER.replace("spec: {taints: [{key: gpu, effect: NoSchedule}]}\n", "")
    assert verdict(untainted + manifest("example.com/v1 Trainer", SHAPES[shape], "{}"))["outcome"] == "unknown"


def test_what_an_unknown_controller_may_supply_is_a_warning():
    for labels, gpus, rule in (("{}", 1, "node-taint-not-tolerated"), (QUEUE, 5, "quota-exceeded")):
        findings = found(CLUSTER + manifest("example.com/v1 Trainer", SHAPES["pod spec"], labels, gpus))
        assert [each[:2] for each in findings] == [(rule, "warning")]


@pytest.mark.parametrize("kind", ["helm.toolkit.fluxcd.io/v2 HelmRelease", "mutations.gatekeeper.sh/v1 Assign"])
def test_values_and_patches_are_no_pods(kind):
    assert "gpu-fraction" not in [each[0] for each in found(manifest(kind, SHAPES["pod spec"], "{}", gpus=0.5))]


@pytest.mark.parametrize("spec", ["predictor: 3", "predictor: {model: [], containers: {a: 1}, labels: [1]}", "[]"])
def test_a_misshapen_owner_is_no_crash(spec):
    assert verdict(manifest("serving.kserve.io/v1beta1 InferenceService", spec, "{}"))["outcome"] != "rejected"


def test_the_config_says_where_the_pods_and_their_counts_are(tmp_path):
    config = """\
        kinds:
          Trainer.example.com: [{template: "spec.roles[*].pod", counts: ["spec.roles[*].replicas"]}]
        """
    spec = SHAPES["template"].replace("pod:", f"pod:\n      metadata: {{labels: {QUEUE}}}")
    files = {".kqlint.yaml": config, "all.yaml": CLUSTER + manifest("example.com/v1 Trainer", spec, "{}", gpus=2)}
    (finding,) = check_project(tmp_path, files)["findings"]
    assert finding["rule"] == "replicas-not-admitted"
    assert "2 of" in finding["message"] and " 3 " in finding["message"]


@pytest.mark.parametrize(
    ("kind", "spec", "reason"),
    [
        ("example.com/v1 JobTemplate", SHAPES["pod spec"], "an object is a template for the pods of others"),
        ("argoproj.io/v1alpha1 Workflow", "workflowTemplateRef: {name: a}", "a workflow runs the steps of"),
    ],
)
def test_a_template_or_a_reference_is_not_said_to_be_scaled_to_zero(kind, spec, reason):
    (gap,) = report(manifest(kind, spec, "{}"), closed_world=False)["notJudged"]
    assert gap["reason"].startswith(reason)


@pytest.mark.parametrize(
    ("kind", "spec", "outcome"),
    [
        ("example.com/v1 TuningJob", "entrypoint: train", "unknown"),
        ("example.com/v1 Model", "gpus: 8", "unknown"),
        ("example.com/v1 Graph", "services: {worker: {resources: {limits: {gpu: '8'}}}}", "unknown"),
        ("example.com/v1 Dashboard", "panels: {gpu: true}", "ok"),
    ],
)
def test_a_workload_with_no_pod_spec_is_not_ok(kind, spec, outcome):
    assert verdict(manifest(kind, spec, "{}"))["outcome"] == outcome


@pytest.mark.parametrize(
    "text",
    [
        "apiVersion: tekton.dev/v1\nkind: Task\nspec: {steps: [{computeResources: {limits: {nvidia.com/gpu: 1}}}]}",
        "apiVersion: sparkoperator.k8s.io/v1beta2\nkind: ScheduledSparkApplication\nspec: {template: {type: Scala}}",
        "apiVersion: template.openshift.io/v1\nkind: Template\nobjects: [{spec: {containers: [{image: a}]}}]",
    ],
)
def test_pods_in_a_shape_that_is_not_read_are_counted(text, tmp_path):
    report = check_project(tmp_path, {"a.yaml": text + "\nmetadata: {name: a}\n"})
    assert ["seems to run pods" in each["reason"] for each in report["notJudged"]] == [True]

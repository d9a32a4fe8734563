"""A refusal of something that is made from an object keeps its cause when it is told of that object."""

import pytest

from tests.support import check

TEMPLATE = "{spec: {restartPolicy: Never, containers: [{name: pytorch, image: i}], %s}}"
QUEUED = "{name: train, labels: {kueue.x-k8s.io/queue-name: main}, annotations: {%s}}"
BAD_SELECTOR = "nodeSelector: {team: a b}"
NEGATIVE_CPU = "{spec: {containers: [{name: pytorch, image: i, resources: {requests: {cpu: -1}}}]}}"
NUMBER_LABEL = "{metadata: {labels: {run: 1}}, spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}"
SPACE = "the value 'a b' of label team contains a space, and may have only letters, digits, '-', '_' and '.'"
CASES = {
    "the object itself": (
        f"apiVersion: batch/v1\nkind: Job\nmetadata: {{name: train}}\nspec: {{template: {TEMPLATE % BAD_SELECTOR}}}",
        f"Job train will be rejected: {SPACE}",
    ),
    "its pods": (
        "apiVersion: kubeflow.org/v1\nkind: PyTorchJob\nmetadata: {name: train}\n"
        f"spec: {{pytorchReplicaSpecs: {{Worker: {{template: {TEMPLATE % BAD_SELECTOR}}}}}}}",
        f"PyTorchJob train will have its pods refused: {SPACE}",
    ),
    "the Jobs of a CronJob": (
        "apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: train}\nspec: {schedule: '@daily', jobTemplate: "
        f"{{metadata: {QUEUED % 'kueue.x-k8s.io/job-min-parallelism: x'}, spec: {{template: {TEMPLATE % ''}}}}}}}",
        "CronJob train will have its Jobs refused: its job-min-parallelism, 'x', is no whole number above 0",
    ),
    "its Workload": (
        f"apiVersion: kubeflow.org/v1\nkind: PyTorchJob\nmetadata: {QUEUED % ''}\n"
        f"spec: {{pytorchReplicaSpecs: {{Worker: {{template: {NEGATIVE_CPU}}}}}}}",
        "PyTorchJob train will wait for ever, and never enter its queue: the amount of cpu is negative",
    ),
    "a component": (
        "apiVersion: workload.codeflare.dev/v1beta2\nkind: AppWrapper\nmetadata: {name: train}\nspec: {components: "
        "[{template: {apiVersion: batch/v1, kind: Job, metadata: {name: a}, "
        f"spec: {{template: {NUMBER_LABEL}}}}}}}]}}",
        "AppWrapper train has a component that the cluster will refuse or misread: "
        "labels.run must be a string, and is the number 1",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_whole_message(case):
    text, message = CASES[case]
    findings = check(text, closed_world=False, kueue_version=(0, 19, 2))
    assert [finding["message"] for finding in findings] == [message]

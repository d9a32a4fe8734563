import pytest

from tests.cluster.operators.objects import QUEUED, custom, jobset, judged, pod, ray, ray_group, ray_spec, replicated

JOB = custom("batch/v1", "Job", None, {"parallelism": 2, "template": pod(restartPolicy="Never")})
SETTINGS = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}}


def wrapper(component, metadata=None, **fields):
    return custom(
        "workload.codeflare.dev/v1beta2", "AppWrapper", metadata, {"components": [{"template": component} | fields]}
    )


@pytest.mark.parametrize(
    ("written", "rule", "line"),
    [
        (wrapper(SETTINGS), "invalid-component", "components:"),
        (wrapper(JOB, podSets=[{"path": "template.spec.pod"}]), "invalid-component", "path: template.spec.pod"),
        (wrapper(JOB, podSets=[{"path": "template.spec.template", "replicas": 3}]), "invalid-component", "replicas: 3"),
        (
            wrapper(custom("batch/v1", "Job", None, {"template": pod(nodeSelectr={})})),
            "unknown-field",
            "nodeSelectr: {}",
        ),
    ],
)
def test_the_webhook_refuses(written, rule, line):
    assert judged(written)[:2] == ("rejected", [("error", rule, line)])


def test_pod_sets_that_agree_with_the_component_are_fine():
    result = judged(wrapper(JOB, QUEUED, podSets=[{"path": "template.spec.template", "replicas": 2}]))
    assert (result.outcome, result.findings, result.counts) == ("ok", [], {"train-0": 2})


@pytest.mark.parametrize(
    ("component", "rule", "line"),
    [
        (
            custom("batch/v1", "Job", None, {"template": pod(restartPolicy="Always")}),
            "invalid-restart-policy",
            "restartPolicy: Always",
        ),
        (
            jobset(replicated(), successPolicy={"operator": "All", "targetReplicatedJobs": ["x"]}),
            "replicated-job-not-found",
            "x",
        ),
        (ray("RayCluster", ray_spec(), {"name": "8xh100"}), "invalid-name", "name: 8xh100"),
    ],
)
def test_a_component_meets_its_own_rules_when_it_is_applied(component, rule, line):
    result = judged(wrapper(component))
    assert result[:2] == ("uncreatable", [("error", rule, line)])
    assert result.messages.startswith("AppWrapper default/train will fail on a component: ")


def test_the_hosts_of_a_wrapped_ray_group_are_not_counted():
    result = judged(wrapper(ray("RayCluster", ray_spec(ray_group(numOfHosts=4))), QUEUED))
    assert result[:2] == ("ok", [("warning", "quota-miscounted", "numOfHosts: 4")])
    assert "Kueue counts 1 pod for train-1, and the operator makes 4" in result.messages


@pytest.mark.parametrize("field", ["apiVersion", "spec"])
def test_a_component_that_is_partly_a_placeholder_may_have_pods(field):
    assert judged(wrapper(JOB | {field: "${VALUE}"}, QUEUED), closed_world=False)[:2] == ("unknown", [])

import pytest

from tests.cluster.operators.objects import QUEUED, custom, judged, pod

KINDS = {
    "JAXJob": ("jaxReplicaSpecs", "jax"),
    "PaddleJob": ("paddleReplicaSpecs", "paddle"),
    "PyTorchJob": ("pytorchReplicaSpecs", "pytorch"),
    "TFJob": ("tfReplicaSpecs", "tensorflow"),
    "XGBoostJob": ("xgbReplicaSpecs", "xgboost"),
    "MPIJob": ("mpiReplicaSpecs", "main"),
}
CONFIGURATION = {
    "apiVersion": "config.kueue.x-k8s.io/v1beta2",
    "kind": "Configuration",
    "integrations": {"frameworks": [f"kubeflow.org/{kind.lower()}" for kind in KINDS]},
}


def job(kind, metadata=None, spec=None, **roles):
    field, container = KINDS[kind]
    specs = {role: {"replicas": 1, "template": pod(container)} | fields for role, fields in roles.items()}
    version = "v2beta1" if kind == "MPIJob" else "v1"
    return custom(f"kubeflow.org/{version}", kind, metadata, {field: specs} | (spec or {}))


@pytest.mark.parametrize(
    ("kind", "roles"),
    [
        ("JAXJob", ["Worker"]),
        ("PaddleJob", ["Master", "Worker"]),
        ("TFJob", ["Chief", "PS", "Worker", "Evaluator"]),
        ("XGBoostJob", ["Master", "Worker"]),
    ],
)
def test_each_kind_runs_with_its_roles_and_its_container(kind, roles):
    result = judged(CONFIGURATION, job(kind, QUEUED, **{role: {} for role in roles}))
    assert (result.outcome, result.findings, result.counts) == ("ok", [], {role.lower(): 1 for role in roles})
    wrong = judged(job(kind, **{roles[0]: {"template": pod("app")}}))
    assert wrong[:2] == ("rejected", [("error", "required-container-missing", "name: app")])


@pytest.mark.parametrize(
    ("written", "rule", "line"),
    [
        (job("JAXJob", Master={}), "invalid-role", "Master:"),
        (job("TFJob", Chief={}, Master={}), "invalid-role", "Master:"),
        (job("XGBoostJob", Worker={}), "invalid-role", "xgbReplicaSpecs:"),
        (job("XGBoostJob", Master={"replicas": 2}), "invalid-role", "replicas: 2"),
        (job("TFJob", spec={"runPolicy": {"managedBy": "a.b/c"}}, Worker={}), "invalid-value", "managedBy: a.b/c"),
        (
            job("PyTorchJob", spec={"nprocPerNode": "2", "elasticPolicy": {"nProcPerNode": 2}}, Worker={}),
            "conflicting-fields",
            "nProcPerNode: 2",
        ),
    ],
)
def test_the_webhook_refuses(written, rule, line):
    assert judged(written)[:2] == ("rejected", [("error", rule, line)])


@pytest.mark.parametrize(("replicas", "outcome"), [(10, "ok"), (11, "uncreatable")])
def test_the_last_pods_service_must_have_a_short_enough_name(replicas, outcome):
    assert judged(job("PyTorchJob", {"name": "n" * 54}, Worker={"replicas": replicas})).outcome == outcome


def test_the_roles_restart_policy_replaces_the_templates():
    assert judged(job("PyTorchJob", Worker={"restartPolicy": "ExitCode"}))[:2] == ("ok", [])
    result = judged(job("PyTorchJob", Worker={"restartPolicy": "never"}))
    assert (result.outcome, [each[2] for each in result.findings]) == ("uncreatable", ["restartPolicy: never"])


def test_on_the_hosts_network_the_operators_port_allows_one_pod_a_node():
    result = judged(job("PyTorchJob", Worker={"replicas": 3, "template": pod("pytorch", hostNetwork=True)}))
    assert result[:2] == ("partial", [("warning", "host-port-conflict", "hostNetwork: true")])
    assert "23456" in result.messages


def test_a_role_that_kueue_does_not_know_runs_outside_the_quota():
    result = judged(CONFIGURATION, job("TFJob", QUEUED, Chief={}, worker={"replicas": 4}))
    assert (result.findings, result.counts) == ([("warning", "quota-miscounted", "worker:")], {"chief": 1})
    assert "Kueue counts 0 pods for worker, and the operator makes 4" in result.messages


@pytest.mark.parametrize(
    ("metadata", "spec", "rule", "line"),
    [
        ({"name": "n" * 55}, None, "generated-name-invalid", f"name: {'n' * 55}"),
        (None, {"slotsPerWorker": -1}, "invalid-value", "slotsPerWorker: -1"),
        (None, {"runPolicy": {"cleanPodPolicy": "Always"}}, "invalid-value", "cleanPodPolicy: Always"),
        (None, {"runPolicy": {"backoffLimit": -1}}, "invalid-value", "backoffLimit: -1"),
    ],
)
def test_the_mpi_controller_refuses(metadata, spec, rule, line):
    assert judged(job("MPIJob", metadata, spec, Launcher={}, Worker={}))[:2] == ("uncreatable", [("error", rule, line)])


def test_a_stray_mpi_role_is_ignored():
    assert judged(job("MPIJob", Launcher={}, Workers={}))[:2] == ("ok", [("warning", "invalid-role", "Workers:")])


def test_a_mount_at_the_path_of_the_ssh_keys_is_refused():
    template = pod(
        volumes=[{"name": "keys", "emptyDir": {}}],
        container={"volumeMounts": [{"name": "keys", "mountPath": "/root/.ssh"}]},
    )
    result = judged(job("MPIJob", Launcher={}, Worker={"template": template}))
    assert (result.outcome, [each[1] for each in result.findings]) == ("uncreatable", ["duplicate-entry"])


@pytest.mark.parametrize(("metadata", "outcome"), [(None, "unschedulable"), (QUEUED, "partial")])
def test_the_launcher_waits_for_the_workers_unless_it_was_made_while_suspended(metadata, outcome):
    spec = {"launcherCreationPolicy": "WaitForWorkersReady"}
    assert judged(job("MPIJob", metadata, spec, Launcher={}, Worker={"template": pod(gpus=8)})).outcome == outcome


@pytest.mark.parametrize(
    ("port", "findings"),
    [
        ({"containerPort": 23456, "name": "pytorchjob-port"}, []),
        ({"containerPort": 6006, "name": "board"}, []),
        ({"containerPort": 6006}, [("error", "missing-field", "containerPort: 6006")]),
        ({"containerPort": 23456, "name": "master"}, [("error", "duplicate-entry", "containerPort: 23456")]),
    ],
)
def test_the_main_containers_ports_become_those_of_a_service(port, findings):
    assert (
        judged(job("PyTorchJob", Worker={"template": pod("pytorch", container={"ports": [port]})})).findings == findings
    )


def test_each_pods_service_counts_for_a_resource_quota():
    quota = {
        "apiVersion": "v1",
        "kind": "ResourceQuota",
        "metadata": {"name": "few"},
        "spec": {"hard": {"services": 2}},
    }
    assert judged(quota, job("PyTorchJob", Worker={"replicas": 2}))[:2] == ("ok", [])
    result = judged(quota, job("PyTorchJob", Worker={"replicas": 3}))
    assert result[:2] == ("uncreatable", [("error", "resource-quota-exceeded", "kind: PyTorchJob")])
    assert "it needs 3 of services, and ResourceQuota default/few allows 2" in result.messages


@pytest.mark.parametrize(
    ("policy", "lines"),
    [
        ({"minReplicas": 3, "maxReplicas": 2, "metrics": [{"type": "Resource"}]}, ["minReplicas: 3"]),
        ({"minReplicas": 0, "maxReplicas": 2, "metrics": [{"type": "Resource"}]}, ["minReplicas: 0"]),
        ({"minReplicas": 1, "maxReplicas": 2, "metrics": [{"type": "Resource"}]}, []),
        ({"minReplicas": 3, "maxReplicas": 2}, []),
    ],
)
def test_an_elastic_job_gets_no_pods_if_its_autoscaler_is_refused(policy, lines):
    result = judged(job("PyTorchJob", spec={"elasticPolicy": policy}, Worker={}))
    assert (result.outcome, [line for _, _, line in result.findings]) == ("uncreatable" if lines else "ok", lines)

import pytest

from tests.cluster.operators.objects import QUEUED, judged, pod, ray, ray_group, ray_spec

REDIS = {"gcsFaultToleranceOptions": {"redisAddress": "redis:6379"}}
AUTOSCALING = {"enableInTreeAutoscaling": True}
SELECTOR = {"clusterSelector": {"ray.io/cluster": "shared"}}


def with_env(name, value="1"):
    return pod(container={"env": [{"name": name, "value": value}]})


def rule(policy, seconds):
    return {"policy": policy, "condition": {"jobStatus": "FAILED", "ttlSeconds": seconds}}


@pytest.mark.parametrize(
    ("spec", "rule", "line"),
    [
        (ray_spec(ray_group(minReplicas=-1)), "invalid-value", "minReplicas: -1"),
        (ray_spec(ray_group(labels={"tier": "a b"})), "invalid-label", "tier: a b"),
        (ray_spec(ray_group("gpu_a100")), "generated-name-invalid", "groupName: gpu_a100"),
        (ray_spec(ray_group(idleTimeoutSeconds=60)), "conflicting-fields", "idleTimeoutSeconds: 60"),
        (ray_spec(ray_group(suspend=True), **AUTOSCALING), "conflicting-fields", "suspend: true"),
        (ray_spec(params={"redis-password": "x"}, **REDIS), "conflicting-fields", "redis-password: x"),
        (ray_spec(params={"redis-username": "x"}), "conflicting-fields", "redis-username: x"),
        (ray_spec(head=with_env("REDIS_PASSWORD"), **REDIS), "conflicting-fields", "name: REDIS_PASSWORD"),
        (
            ray_spec(head=with_env("RAY_enable_autoscaler_v2"), autoscalerOptions={"version": "v2"}, **AUTOSCALING),
            "conflicting-fields",
            "name: RAY_enable_autoscaler_v2",
        ),
        (
            ray_spec(rayVersion="2.54.0", authOptions={"mode": "token", "enableK8sTokenAuth": True}),
            "conflicting-fields",
            "rayVersion: 2.54.0",
        ),
        (
            ray_spec(head=pod(container={"ports": [{"containerPort": 8080, "name": "http"}]})),
            "duplicate-entry",
            "containerPort: 8080",
        ),
    ],
)
def test_the_controller_refuses_a_cluster(spec, rule, line):
    assert judged(ray("RayCluster", spec))[:2] == ("uncreatable", [("error", rule, line)])


@pytest.mark.parametrize(
    ("spec", "rule", "line"),
    [
        ({"clusterSelector": {"team": "a"}}, "missing-field", "clusterSelector:"),
        (SELECTOR | {"backoffLimit": 2}, "conflicting-fields", "backoffLimit: 2"),
        (SELECTOR | {"submissionMode": "SidecarMode"}, "conflicting-fields", "submissionMode: SidecarMode"),
        ({"runtimeEnvYAML": "torch"}, "invalid-value", "runtimeEnvYAML: torch"),
        ({"submitterConfig": {"backoffLimit": -1}}, "invalid-value", "backoffLimit: -1"),
        (
            {"deletionStrategy": {"deletionRules": [rule("DeleteWorkers", 60), rule("DeleteCluster", 30)]}},
            "conflicting-fields",
            "ttlSeconds: 30",
        ),
        (
            {"deletionStrategy": {"deletionRules": [rule("DeleteSelf", 1), rule("DeleteSelf", 2)]}},
            "duplicate-entry",
            "policy: DeleteSelf",
        ),
        (
            {
                "shutdownAfterJobFinishes": True,
                "deletionStrategy": {"onSuccess": {"policy": "DeleteCluster"}, "onFailure": {"policy": "DeleteNone"}},
            },
            "conflicting-fields",
            "policy: DeleteNone",
        ),
    ],
)
def test_the_controller_refuses_a_job(spec, rule, line):
    cluster = {} if "clusterSelector" in spec else {"rayClusterSpec": ray_spec()}
    assert judged(ray("RayJob", {"entrypoint": "true"} | cluster | spec))[:2] == (
        "uncreatable",
        [("error", rule, line)],
    )


@pytest.mark.parametrize(
    ("spec", "metadata", "line"),
    [
        ({}, {"name": "n" * 48}, f"name: {'n' * 48}"),
        ({"upgradeStrategy": {"type": "Rolling"}}, None, "type: Rolling"),
        ({}, {"annotations": {"ray.io/initializing-timeout": "0s"}}, "ray.io/initializing-timeout: 0s"),
    ],
)
def test_the_controller_refuses_a_service(spec, metadata, line):
    result = judged(ray("RayService", {"rayClusterConfig": ray_spec()} | spec, metadata))
    assert (result.outcome, [each[2] for each in result.findings]) == ("uncreatable", [line])


def test_what_older_releases_ran_is_a_warning_until_the_release_is_known():
    cluster = ray("RayCluster", ray_spec(params={"labels": "a=b"}))
    assert judged(cluster, closed_world=False).findings == [("warning", "invalid-value", "labels: a=b")]
    assert judged(cluster, kueue_version=(0, 14)).findings == []


@pytest.mark.parametrize(
    ("fields", "line", "says"),
    [
        (
            {"minReplicas": 3},
            "minReplicas: 3",
            "more than its quota: Kueue counts 1 pod for gpu, and the operator makes 3",
        ),
        (
            {"replicas": 4, "maxReplicas": 2},
            "maxReplicas: 2",
            "does not use: Kueue counts 4 pods for gpu, and the operator makes 2",
        ),
        ({"suspend": True}, "suspend: true", "does not use: Kueue counts 1 pod for gpu, and the operator makes 0"),
    ],
)
def test_a_count_that_differs_from_kueues_is_told_where_there_is_a_queue(fields, line, says):
    result = judged(ray("RayCluster", ray_spec(ray_group(**fields)), QUEUED))
    assert result[:2] == ("ok", [("warning", "quota-miscounted", line)])
    assert says in result.messages
    assert judged(ray("RayCluster", ray_spec(ray_group(**fields)))).findings == []


def test_the_submitter_is_made_only_once_the_cluster_runs():
    job = ray("RayJob", {"entrypoint": "true", "rayClusterSpec": ray_spec(head=pod(gpus=8))})
    assert judged(job).outcome == "unschedulable"


def test_a_container_may_mount_the_volume_that_kuberay_adds():
    head = pod(container={"volumeMounts": [{"name": "shared-mem", "mountPath": "/scratch"}]})
    assert judged(ray("RayCluster", ray_spec(head=head)))[:2] == ("ok", [])


def test_a_job_on_an_existing_cluster_needs_that_cluster_and_has_a_submitter():
    job = ray("RayJob", {"entrypoint": "true"} | SELECTOR)
    shared = ray("RayCluster", ray_spec(), {"name": "shared"})
    assert judged(job)[:2] == ("uncreatable", [("error", "reference-not-found", "ray.io/cluster: shared")])
    assert judged(job, closed_world=False).findings == []
    assert judged(shared, job)[:2] == ("ok", [])
    job["spec"]["submitterPodTemplate"] = pod(restartPolicy="Always")
    assert judged(shared, job).findings == [("error", "invalid-restart-policy", "restartPolicy: Always")]


@pytest.mark.parametrize(
    ("volume", "findings"), [("ray-logs", []), ("certs", [("error", "volume-not-declared", "name: certs")])]
)
def test_the_autoscaler_mounts_the_heads_volumes(volume, findings):
    options = {"volumeMounts": [{"name": volume, "mountPath": "/mnt"}]}
    assert judged(ray("RayCluster", ray_spec(autoscalerOptions=options, **AUTOSCALING))).findings == findings


def test_a_job_that_keeps_its_cluster_is_failed_for_being_suspended():
    result = judged(ray("RayJob", {"entrypoint": "true", "rayClusterSpec": ray_spec(), "suspend": True}))
    assert result.outcome == "uncreatable"
    assert ("error", "conflicting-fields", "suspend: true") in result.findings


def head_with(*names):
    return pod(container={"ports": [{"name": name, "containerPort": 9000 + at} for at, name in enumerate(names)]})


@pytest.mark.parametrize(
    ("head", "mode", "outcome"),
    [
        (head_with("gcs"), "K8sJobMode", "uncreatable"),
        (head_with("gcs"), "HTTPMode", "uncreatable"),
        (head_with("gcs"), "SidecarMode", "ok"),
        (head_with("gcs", "dashboard"), "K8sJobMode", "ok"),
        (pod(), "K8sJobMode", "ok"),
    ],
)
def test_a_job_is_submitted_through_the_port_named_dashboard(head, mode, outcome):
    result = judged(ray("RayJob", {"rayClusterSpec": ray_spec(head=head), "submissionMode": mode}))
    assert result[:2] == (outcome, [] if outcome == "ok" else [("error", "missing-field", "ports:")])


@pytest.mark.parametrize(("ports", "warns"), [(["dashboard"], True), (["dashboard", "serve-grpc"], False), ([], False)])
def test_a_service_whose_head_lists_ports_needs_one_to_serve_on(ports, warns):
    result = judged(ray("RayService", {"rayClusterConfig": ray_spec(head=head_with(*ports))}))
    assert result[:2] == ("ok", [("warning", "missing-field", "ports:")] if warns else [])


@pytest.mark.parametrize(
    ("port", "lines"),
    [
        ({"name": "dashboard", "port": 80}, ["name: dashboard"]),
        ({"name": "web", "port": 8265}, ["port: 8265"]),
        ({"name": "web", "port": 80}, []),
    ],
)
def test_a_head_service_cannot_repeat_a_port_that_kuberay_adds(port, lines):
    spec = ray_spec()
    spec["headGroupSpec"]["headService"] = {"spec": {"ports": [port]}}
    assert judged(ray("RayCluster", spec)).findings == [("error", "duplicate-entry", line) for line in lines]

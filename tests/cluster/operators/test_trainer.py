import pytest

from tests.cluster.operators.objects import QUEUED, custom, judged, pod

VERSION = "trainer.kubeflow.org/v1alpha1"
OVERRIDES = {"podTemplateOverrides": [{"targetJobs": [{"name": "node"}], "spec": {"nodeSelector": {"rack": "c"}}}]}


def runtime(policy=None, name="torch", template=None):
    metadata = {"labels": {"trainer.kubeflow.org/trainjob-ancestor-step": "trainer"}}
    node = {"name": "node", "template": {"metadata": metadata, "spec": {"template": template or pod("node")}}}
    spec = {"mlPolicy": policy or {"torch": {}}, "template": {"spec": {"replicatedJobs": [node]}}}
    return custom(VERSION, "ClusterTrainingRuntime", {"name": name}, spec)


def train_job(metadata=None, runtime="torch", **spec):
    return custom(VERSION, "TrainJob", metadata, {"runtimeRef": {"name": runtime}} | spec)


def patch(job="node", manager="example.com/team", **pod_spec):
    jobs = [{"name": job, "template": {"spec": {"template": {"spec": pod_spec}}}}]
    return {
        "runtimePatches": [
            {"manager": manager, "trainingRuntimeSpec": {"template": {"spec": {"replicatedJobs": jobs}}}}
        ]
    }


@pytest.mark.parametrize(
    ("spec", "rule", "line"),
    [
        (patch("nodes"), "training-runtime-mismatch", "name: nodes"),
        (patch(manager="me"), "invalid-value", "manager: me"),
        (patch(containers=[{"name": "main"}]), "training-runtime-mismatch", "name: main"),
        (patch(containers=[{"name": "node", "env": [{"name": "A"}]}]), "reserved-name", "env:"),
        ({"trainer": {"command": ["tune", "run"]}}, "training-runtime-mismatch", "name: torch"),
    ],
)
def test_the_webhook_refuses(spec, rule, line):
    assert judged(runtime(), train_job(**spec))[:2] == ("rejected", [("error", rule, line)])


@pytest.mark.parametrize(
    ("trainer", "lines"),
    [
        ({"numNodes": 1}, []),
        ({"numNodes": 2}, ["numNodes: 2"]),
        ({"args": ["model.quantize_base=True"]}, ["args:"]),
        ({"args": ["model.quantize_base=True"], "numProcPerNode": 1}, []),
    ],
)
def test_torchtune_has_recipes_for_some_models_and_sizes(trainer, lines):
    name = "torchtune-llama3.2-1b"
    job = train_job(runtime=name, trainer={"command": ["tune", "run"]} | trainer)
    assert [each[2] for each in judged(runtime(name=name), job).findings] == lines


def test_a_launcher_that_trains_needs_its_job():
    result = judged(runtime({"mpi": {"runLauncherAsNode": True}}), train_job(trainer={"numNodes": 2}))
    assert result[:2] == ("rejected", [("error", "training-runtime-mismatch", "numNodes: 2")])


@pytest.mark.parametrize(("nodes", "outcome"), [(10, "ok"), (11, "uncreatable")])
def test_the_jobsets_pod_names_depend_on_the_number_of_nodes(nodes, outcome):
    assert judged(runtime(), train_job({"name": "n" * 48}, trainer={"numNodes": nodes})).outcome == outcome


@pytest.mark.parametrize(("kueue", "outcome"), [((0, 19), "ok"), ((0, 20), "unschedulable")])
def test_resources_replace_the_runtimes_until_they_are_merged_over_them(kueue, outcome):
    job = train_job(trainer={"resourcesPerNode": {"requests": {"cpu": 2}}})
    assert judged(runtime(template=pod("node", gpus=8)), job, kueue_version=kueue).outcome == outcome


def test_the_fields_of_trainer_2_1_are_read_with_the_kueue_that_is_built_against_it():
    objects = (runtime({"torch": {"numProcPerNode": "auto"}}), train_job(QUEUED, trainer={"numProcPerNode": "gpu"}))
    assert judged(*objects, kueue_version=(0, 16))[:2] == ("ok", [])
    result = judged(runtime(), train_job(**OVERRIDES), kueue_version=(0, 16))
    assert result[:2] == ("unschedulable", [("error", "node-selector-unmatched", "rack: c")])


def test_the_fields_of_trainer_2_0_are_read_too():
    job = train_job(podSpecOverrides=[{"targetJobs": [{"name": "node"}], "nodeSelector": {"rack": "c"}}])
    result = judged(runtime(), job, kueue_version=(0, 14))
    assert [each[1:] for each in result.findings if each[0] == "error"] == [("node-selector-unmatched", "rack: c")]


def test_with_a_later_kueue_they_are_a_warning_unless_the_world_is_closed():
    objects = (runtime(), train_job(trainer={"numProcPerNode": "auto"}))
    assert judged(*objects, closed_world=False).findings == [("warning", "wrong-type", "numProcPerNode: auto")]
    assert judged(*objects)[:2] == ("rejected", [("error", "wrong-type", "numProcPerNode: auto")])


def test_a_torch_policy_of_trainer_2_1_takes_a_count_or_one_of_three_words():
    result = judged(runtime({"torch": {"numProcPerNode": "all"}}), kueue_version=(0, 16))
    assert result[:2] == ("rejected", [("error", "invalid-value", "numProcPerNode: all")])


@pytest.mark.parametrize(("kueue", "refused"), [((0, 19), False), ((0, 20), True)])
def test_a_storage_uri_needs_a_scheme_from_trainer_2_3(kueue, refused):
    job = train_job(initializer={"model": {"storageUri": "llama"}})
    findings = judged(runtime(), job, kueue_version=kueue).findings
    assert (("error", "invalid-value", "storageUri: llama") in findings) == refused


def test_the_train_jobs_variables_are_validated_with_the_job_that_gets_them():
    variable = {"name": "TOKEN", "value": "a", "valueFrom": {"secretKeyRef": {"name": "hub", "key": "token"}}}
    result = judged(runtime(), train_job(trainer={"env": [variable]}))
    assert result[:2] == ("uncreatable", [("error", "conflicting-fields", "valueFrom:")])


def test_a_flux_runtime_needs_the_train_jobs_own_number_of_nodes():
    assert judged(runtime({"flux": {}}), train_job(trainer={"numNodes": 2}))[:2] == ("ok", [])
    result = judged(runtime({"flux": {}}), train_job(trainer={"image": "app:2"}))
    assert result[:2] == ("uncreatable", [("error", "training-runtime-mismatch", "trainer:")])


def test_a_jax_runtime_needs_a_job_that_is_marked_as_the_trainer():
    unmarked = runtime({"jax": {}})
    del unmarked["spec"]["template"]["spec"]["replicatedJobs"][0]["template"]["metadata"]
    assert judged(runtime({"jax": {}}), train_job())[:2] == ("ok", [])
    assert judged(unmarked, train_job())[:2] == ("uncreatable", [("error", "training-runtime-mismatch", "jax: {}")])


def with_volcano(queue):
    written = runtime(template=pod("node", gpus=4, schedulerName="volcano"))
    written["spec"]["podGroupPolicy"] = {"volcano": {}}
    written["spec"]["template"]["metadata"] = {"annotations": {"scheduling.volcano.sh/queue-name": queue}}
    return written


@pytest.mark.parametrize(
    ("queue", "nodes", "outcome", "rules"),
    [
        ("team", 2, "ok", []),
        ("team", 3, "unschedulable", ["gang-never-whole"]),
        ("taem", 2, "unschedulable", ["scheduler-queue-not-found"]),
        ("", 2, "rejected", ["invalid-value"]),
    ],
)
def test_a_volcano_policy_makes_one_gang_in_the_queue_that_the_runtime_names(queue, nodes, outcome, rules):
    team = custom("scheduling.volcano.sh/v1beta1", "Queue", {"name": "team"}, {})
    result = judged(team, with_volcano(queue), train_job(trainer={"numNodes": nodes}))
    assert (result.outcome, [rule for _, rule, _ in result.findings]) == (outcome, rules)

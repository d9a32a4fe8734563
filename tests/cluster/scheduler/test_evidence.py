"""What declared pools prove about a pod, and which cluster's pools they are."""

import json
import subprocess

import pytest

from tests.cluster.scheduler.projects import ACCELERATOR, GPU, TYPE, Result, gke_cluster, gke_pool, job, node_pool
from tests.sources.gitops.repositories import application
from tests.support import run, write_files

L4 = {ACCELERATOR: "nvidia-l4"}
LABELLED = 'labels = { team = "vision" }'
UNMATCHED = "node-selector-unmatched"
SHARING = """apiVersion: v1
kind: ConfigMap
metadata: {name: device-plugin, namespace: gpu-operator}
data:
  four: |
    version: v1
    sharing:
      timeSlicing:
        renameByDefault: %s
        resources: [{name: nvidia.com/gpu, replicas: 4}]
"""


def queue(quota, flavor="l4"):
    return f"""apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {{name: shared}}
spec:
  namespaceSelector: {{}}
  resourceGroups:
  - coveredResources: [cpu, nvidia.com/gpu]
    flavors:
    - name: {flavor}
      resources:
      - {{name: cpu, nominalQuota: 8}}
      - {{name: nvidia.com/gpu, nominalQuota: {quota}}}
"""


def flavor(labels, name="l4"):
    head = f"apiVersion: kueue.x-k8s.io/v1beta2\nkind: ResourceFlavor\nmetadata: {{name: {name}}}\n"
    return f"{head}spec: {{nodeLabels: {json.dumps(labels)}}}\n---\n"


@pytest.mark.parametrize(
    ("selector", "limits", "expected", "outcome"),
    [
        ({"team": "vision"}, {GPU: 4, "cpu": 47}, [], "ok"),
        ({"team": "vision"}, {GPU: 4, "cpu": 48}, [("error", "pod-too-large", 13)], "unschedulable"),
        ({"team": "vision"}, {GPU: 4, "cpu": "47900m"}, [("warning", "pod-too-large", 13)], "unknown"),
        ({"team": "vision", "tier": "gold"}, {GPU: 1}, [("error", UNMATCHED, 9)], "unschedulable"),
        ({"team": "visoin"}, {"cpu": 1}, [("error", UNMATCHED, 9)], "unschedulable"),
        ({"team": "speech"}, {"cpu": 1}, [("warning", UNMATCHED, 9)], "unknown"),
        ({}, {GPU: 8}, [("warning", "pod-too-large", 13)], "unknown"),
        ({}, {"cpu": 200}, [], "unknown"),
        ({"tier": "gold"}, {"cpu": 1}, [], "unknown"),
        ({}, {"amd.com/gpu": 1}, [], "unknown"),
        ({"team": "vision"}, {GPU: 1, "rdma/hca": 1}, [], "unknown"),
        ({"team": "vision", "cloud.google.com/reservation-name": "q3"}, {GPU: 1}, [], "unknown"),
        ({"team": "${TEAM}"}, {GPU: 1}, [], "unknown"),
    ],
)
def test_a_misfit_is_an_error_only_for_a_pod_that_is_tied(selector, limits, expected, outcome, tmp_path):
    result = Result(tmp_path, {"pools.tf": gke_pool(config=LABELLED), "job.yaml": job(selector, limits)})
    assert (result.said, result.outcome) == (expected, outcome)


def test_another_value_is_an_error_once_the_cluster_is_declared(tmp_path):
    files = {"main.tf": gke_cluster() + gke_pool(config=LABELLED), "job.yaml": job({"team": "speech"})}
    assert Result(tmp_path, files).said == [("error", UNMATCHED, 9)]


def test_pools_that_could_not_be_read_may_take_the_pod(tmp_path):
    unread = gke_pool("var.machine", name="more", config="labels = var.labels")
    variables = 'variable "machine" {}\nvariable "labels" {}\n'
    files = {"main.tf": gke_cluster() + gke_pool(config=LABELLED) + unread + variables}
    result = Result(tmp_path, files | {"job.yaml": job({"team": "vision"}, {GPU: 8})})
    assert (result.said, result.outcome) == ([], "unknown")


def test_the_config_wins_over_declared_pools(tmp_path):
    config = f"nodePools:\n- {{name: l4, labels: {json.dumps(L4)}, allocatable: {{nvidia.com/gpu: 8}}}}\n"
    assert (
        Result(tmp_path, {".kqlint.yaml": config, "pools.tf": gke_pool(), "job.yaml": job(L4, {GPU: 8})}).outcome
        == "ok"
    )


@pytest.mark.parametrize(
    ("folder", "gpus", "outcome"),
    [("jobs/prod", 8, "ok"), ("jobs/staging", 8, "unschedulable"), ("jobs", 8, "ok"), ("jobs/dev", 1, "unknown")],
)
def test_pools_belong_to_the_environment_that_they_name(folder, gpus, outcome, tmp_path):
    files = {
        "infra/prod/main.tf": gke_pool("g2-standard-96", cluster="ml-prod"),
        "infra/staging/main.tf": gke_pool("g2-standard-8", cluster="ml-staging"),
        f"{folder}/job.yaml": job(L4, {GPU: gpus}),
    }
    assert Result(tmp_path, files).outcome == outcome


@pytest.mark.parametrize(("clusters", "outcome"), [(2, "unschedulable"), (5, "unknown")])
def test_many_equally_near_clusters_are_examples_that_blame_no_pod(clusters, outcome, tmp_path):
    files = {f"infra/{number}/main.tf": gke_pool(cluster=f"ml{number}") for number in range(clusters)}
    assert Result(tmp_path, files | {"jobs/job.yaml": job(L4, {GPU: 8})}).outcome == outcome


def test_the_pools_of_another_example_are_not_in_view(tmp_path):
    files = {
        "examples/a/README.md": "a",
        "examples/a/main.tf": gke_pool(),
        "examples/a/job.yaml": job(L4, {GPU: 1}).replace("name: train,", "name: other,"),
        "examples/b/README.md": "b",
        "examples/b/job.yaml": job(L4, {GPU: 8}),
    }
    result = Result(tmp_path, files)
    assert (result.said, result.outcome) == ([], "unknown")


@pytest.mark.parametrize(
    ("label", "renamed", "pods", "outcome"),
    [
        ("four", "false", 4, "ok"),
        ("four", "false", 5, "partial"),
        ("four", "true", 1, "unschedulable"),
        ("unread", "false", 1, "ok"),
        ("unread", "false", 2, "unknown"),
        (None, "false", 2, "unknown"),
    ],
)
def test_time_slicing_is_counted_where_it_was_read(label, renamed, pods, outcome, tmp_path):
    labels = {"team": "vision"} | ({"nvidia.com/device-plugin.config": label} if label else {})
    pool = node_pool((TYPE, "In", "g5.xlarge"), labels=labels, limits={"nodes": 1})
    files = {"pool.yaml": pool, "sharing.yaml": SHARING % renamed, "job.yaml": job({"team": "vision"}, {GPU: 1}, pods)}
    assert Result(tmp_path, files).outcome == outcome


@pytest.mark.parametrize(
    ("strategy", "resource", "outcome"),
    [
        ("", GPU, "ok"),
        ("", "nvidia.com/mig-3g.40gb", "ok"),
        ("", "nvidia.com/mig-1g.10gb", "unschedulable"),
        ("mixed", GPU, "unschedulable"),
        ("single", "nvidia.com/mig-3g.40gb", "unschedulable"),
    ],
)
def test_the_mig_strategy_decides_the_resource_name(strategy, resource, outcome, tmp_path):
    group = {"name": "mig", "instanceType": "p5.48xlarge", "labels": {"nvidia.com/mig.config": "all-3g.40gb"}}
    config = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: ml}\n"
    files = {
        "cluster.yaml": f"{config}managedNodeGroups: [{json.dumps(group)}]\n",
        "operator-values.yaml": f"mig:\n  strategy: {strategy}\n",
        "job.yaml": job({"eks.amazonaws.com/nodegroup": "mig"}, {resource: 16}),
    }
    assert Result(tmp_path, files).outcome == outcome


def test_quota_beyond_the_pools_is_a_warning_that_points_at_their_size(tmp_path):
    assert Result(tmp_path, {"pools.tf": gke_pool(), "queue.yaml": flavor(L4) + queue(16)}).said == []
    result = Result(tmp_path, {"queue.yaml": flavor(L4) + queue(17)})
    assert result.said == [("warning", "quota-beyond-nodes", 17)]
    assert result.message.endswith("is more than the 16 that pool gpu (g2-standard-48) can hold")
    assert result.related == {("pools.tf", 4)}


@pytest.mark.parametrize(("gpus", "warnings", "notes"), [(16, 0, 1), (17, 1, 0)])
def test_cpu_quota_beyond_the_pools_is_noted_only_if_the_gpus_fit(tmp_path, gpus, warnings, notes):
    queues = flavor(L4) + queue(gpus).replace("cpu, nominalQuota: 8", "cpu, nominalQuota: 400")
    result = Result(tmp_path, {"pools.tf": gke_pool(), "queue.yaml": queues})
    assert (len(result.said), result.notes.count("quota-beyond-nodes")) == (warnings, notes)


def test_a_flavor_that_no_queue_uses_gets_only_a_note(tmp_path):
    files = {"pools.tf": gke_pool(config=LABELLED), "queue.yaml": flavor({"team": "visoin"})}
    result = Result(tmp_path, files)
    assert (result.said, result.notes) == ([], ["flavor-matches-no-node"])
    files["queue.yaml"] += queue(4)
    assert Result(tmp_path, files).said == [("warning", "flavor-matches-no-node", 4)]


def test_explain_and_map_show_the_pools(tmp_path):
    result = Result(
        tmp_path, {"pools.tf": gke_pool(), "queue.yaml": flavor(L4) + queue(4), "job.yaml": job(L4, {GPU: 2})}
    )
    assert "pool gpu (g2-standard-48), up to 4 nodes: room for 2 pods each" in [
        each["text"] for each in result.job["steps"]
    ]
    assert "pool gpu (g2-standard-48, up to 4 nodes)" in run("map", folder=tmp_path).stdout
    assert "pool gpu (g2-standard-48, up to 4 nodes)" in run("explain", "queue.yaml", folder=tmp_path).stdout


def test_a_flavor_that_no_machine_can_have_is_one_finding(tmp_path):
    labels = L4 | {"cloud.google.com/gke-gpu-partition-size": "1g.5gb"}
    local = "apiVersion: kueue.x-k8s.io/v1beta2\nkind: LocalQueue\nmetadata: {name: main, namespace: research}\n"
    files = {"queue.yaml": f"{flavor(labels)}{queue(4)}---\n{local}spec: {{clusterQueue: shared}}\n"}
    assert Result(tmp_path, files).said == [("warning", "mig-profile-unknown", 4)]
    queued = job({}, {GPU: 1}).replace("research}", "research, labels: {kueue.x-k8s.io/queue-name: main}}")
    assert Result(tmp_path, {"job.yaml": queued}).said == [("error", "mig-profile-unknown", 4)]


def test_diff_shows_whom_a_change_to_a_pool_hits(tmp_path):
    write_files(tmp_path, {"infra/pools.tf": gke_pool(), "jobs/job.yaml": job(L4, {GPU: 4})})
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
        subprocess.run([*git, *command], cwd=tmp_path, check=True)
    write_files(tmp_path, {"infra/pools.tf": gke_pool("g2-standard-24")})
    for arguments in (["diff", "HEAD"], ["diff", "HEAD", "infra/pools.tf"], ["check", "infra/pools.tf"]):
        result = run(*arguments, folder=tmp_path)
        assert result.exit_code == 1, arguments
        assert "pool gpu (g2-standard-24), has 2" in " ".join(result.stdout.split())


def test_a_shared_module_among_examples_blames_no_pod(tmp_path):
    files = {"modules/autopilot/main.tf": gke_cluster("enable_autopilot = true"), "jobs/0/job.yaml": job({}, {GPU: 1})}
    assert Result(tmp_path, files).said == [("error", "autopilot-refuses-pod", 13)]
    for number in range(5):
        files |= {f"jobs/{number}/README.md": "an example", f"jobs/{number}/job.yaml": job({}, {GPU: 1})}
    assert Result(tmp_path, files).said == []


def test_pools_do_not_join_the_cluster_of_another_example(tmp_path):
    files = {
        "examples/a/README.md": "a",
        "examples/a/main.tf": gke_cluster(name="${var.name}") + 'variable "name" {}',
        "examples/b/README.md": "b",
        "examples/b/main.tf": gke_pool(config=LABELLED),
        "examples/b/job.yaml": job({"team": "speech"}),
    }
    assert Result(tmp_path, files).said == [("warning", UNMATCHED, 9)]


def test_hyperpod_nodes_are_no_declared_pools(tmp_path):
    files = {"pool.yaml": node_pool((TYPE, "In", "p4d.24xlarge")), "job.yaml": job({TYPE: "ml.p4d.24xlarge"}, {GPU: 8})}
    result = Result(tmp_path, files)
    assert (result.said, result.outcome) == ([], "unknown")


def test_gpu_pods_on_a_declared_cluster_need_no_runtime_class(tmp_path):
    runtime = "apiVersion: node.k8s.io/v1\nkind: RuntimeClass\nmetadata: {name: nvidia}\nhandler: nvidia\n"
    files = {"runtime.yaml": runtime, "job.yaml": job(L4, {GPU: 1})}
    assert Result(tmp_path, files).said == [("warning", "gpu-runtime-class-missing", 13)]
    assert Result(tmp_path, {"pools.tf": gke_pool()}).said == []


@pytest.mark.parametrize(("config", "outcome"), [("spot = true", "ok"), ("", "unschedulable")])
def test_gke_labels_how_a_node_is_paid_for(config, outcome, tmp_path):
    selector = L4 | {"cloud.google.com/gke-provisioning": "spot"}
    assert (
        Result(tmp_path, {"pools.tf": gke_pool(config=config), "job.yaml": job(selector, {GPU: 1})}).outcome == outcome
    )


def test_a_cluster_with_karpenter_has_more_pools_than_its_node_groups(tmp_path):
    config = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: ml}\n"
    config += "managedNodeGroups: [{name: system, instanceType: m6i.large}]\n"
    files = {"cluster.yaml": config, "job.yaml": job({TYPE: "g5.xlarge"}, {GPU: 1})}
    assert Result(tmp_path, files).said == [("error", UNMATCHED, 9)]
    assert Result(tmp_path, {"cluster.yaml": config + "karpenter: {version: 1.8.0}\n"}).outcome == "unknown"


def test_the_device_plugins_configuration_is_read_as_windows_saves_it(tmp_path):
    pool = node_pool((TYPE, "In", "g5.xlarge"), labels={"team": "vision"}, limits={"nodes": 1})
    files = {"sharing.yaml": SHARING % "false", "values.yaml": "devicePlugin:\n  config:\n    default: four\n"}
    saved = {name: ("\ufeff" + text.replace("\n", "\r\n")).encode() for name, text in files.items()}
    result = Result(tmp_path, saved | {"pool.yaml": pool, "job.yaml": job({"team": "vision"}, {GPU: 1}, 5)})
    assert result.message.startswith("only 4 of the 5 pods")


@pytest.mark.parametrize(("spot", "outcome"), [("false", "ok"), ("true", "unschedulable")])
def test_on_demand_is_a_capacity_type_and_no_placeholder(spot, outcome, tmp_path):
    config = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: ml}\n"
    config += f"managedNodeGroups: [{{name: cpu, instanceType: m6i.large, spot: {spot}}}]\n"
    selector = {"eks.amazonaws.com/nodegroup": "cpu", "eks.amazonaws.com/capacityType": "ON_DEMAND"}
    assert Result(tmp_path, {"cluster.yaml": config, "job.yaml": job(selector)}).outcome == outcome


def test_a_misspelt_gpu_is_still_named_beside_declared_pools(tmp_path):
    files = {"pools.tf": gke_pool("n2-standard-4"), "job.yaml": job({}, {"nvidia.com/gpus": 1})}
    assert Result(tmp_path, files).said == [("warning", "gpu-name-misspelt", 13)]


@pytest.mark.parametrize("link", ["../a/README.md#set-up", "/examples/a", "../a/"])
@pytest.mark.parametrize(("gpus", "outcome"), [(4, "ok"), (5, "unknown")])
def test_the_cluster_that_an_example_links_to_shows_a_fit_and_blames_no_pod(link, gpus, outcome, tmp_path):
    files = {
        "examples/a/README.md": "a",
        "examples/a/main.tf": gke_pool(config=LABELLED),
        "examples/a/job.yaml": job(L4, {GPU: 1}).replace("name: train,", "name: other,"),
        "examples/b/README.md": f"First set up [the platform]({link}).",
        "examples/b/job.yaml": job({"team": "vision"}, {GPU: gpus}),
    }
    result = Result(tmp_path, files)
    assert (result.said, result.outcome) == ([], outcome)


EFA_GROUPS = {
    "cluster.yaml": """apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: ml}
managedNodeGroups:
- name: p5
  instanceType: p5.48xlarge
  efaEnabled: %s
""",
    "main.tf": """module "eks" {
  source = "terraform-aws-modules/eks/aws"
  name   = "ml"
  eks_managed_node_groups = {
    p5 = {
      instance_types     = ["p5.48xlarge"]
      enable_efa_support = %s
    }
  }
}
""",
}


@pytest.mark.parametrize("file", EFA_GROUPS)
def test_a_node_group_has_efa_only_if_it_turns_that_on(file, tmp_path):
    files = {"job.yaml": job({TYPE: "p5.48xlarge"}, {GPU: 8, "vpc.amazonaws.com/efa": 32})}
    assert Result(tmp_path, files | {file: EFA_GROUPS[file] % "true"}).outcome == "ok"
    result = Result(tmp_path, {file: EFA_GROUPS[file] % "false"})
    assert result.said == [("error", "resource-not-on-nodes", 13)]
    assert (file, 7) in result.related


def test_a_pool_that_one_label_selects_shows_the_line_that_rules_out_another(tmp_path):
    capacity = "karpenter.sh/capacity-type"
    pools = [node_pool((TYPE, "In", "m5.large"), name=f"cpu{number}") for number in range(3)]
    files = {
        "a.yaml": "---\n".join(pools),
        "gpu.yaml": node_pool((TYPE, "In", "g5.xlarge"), (capacity, "In", "spot"), labels={"team": "vision"}),
        "job.yaml": job({"team": "vision", capacity: "on-demand"}),
    }
    result = Result(tmp_path, files)
    assert result.said == [("error", UNMATCHED, 9)]
    assert ("gpu.yaml", 12) in result.related


@pytest.mark.parametrize(
    ("more", "severity"), [("", "error"), (application("x", "x", repoURL="https://example.com/a/b"), "warning")]
)
def test_a_cluster_that_argo_cd_gives_its_node_pools_has_no_others(more, severity, tmp_path):
    files = {
        "apps/all.yaml": application("all", "prod") + more,
        "prod/pool.yaml": node_pool((TYPE, "In", "g5.xlarge")),
        "prod/job.yaml": job({"karpenter.sh/nodepool": "training"}),
    }
    assert Result(tmp_path, files).said == [(severity, UNMATCHED, 9)]

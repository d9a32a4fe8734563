"""An ordinary mistake in a pool is found, and the finding points at the line that makes it."""

import pytest

from tests.cluster.scheduler.projects import ACCELERATOR, GPU, TYPE, Result, gke_cluster, gke_pool, job, node_pool

DISK = "ephemeral-storage"
PRODUCT = "nvidia.com/gpu.product"
CLASS = "cloud.google.com/compute-class"
FAMILY = "karpenter.k8s.aws/instance-family"
OWN = {"team": "ml"}
ANY_TAINT = [{"operator": "Exists"}]
OPERATOR = {"install.yaml": "chart: gpu-operator\n"}


def eks_group(machine="g5.12xlarge", more=""):
    """The machine type is on line 7, and `more` starts on line 9."""
    return f"""module "eks" {{
  source = "terraform-aws-modules/eks/aws"
  name   = "ml"
  eks_managed_node_groups = {{
    gpu = {{
      labels         = {{ team = "ml" }}
      instance_types = ["{machine}"]
      min_size       = 1
      {more}
    }}
  }}
}}
"""


def aks_pool(machine="Standard_D16ps_v5", more="", name='"batch"'):
    """The pool's name is on line 11, its machine type on line 12, and `more` starts on line 15."""
    return f"""resource "azurerm_kubernetes_cluster" "main" {{
  name     = "ml"
  location = "West Europe"
  default_node_pool {{
    name                         = "system"
    vm_size                      = "Standard_D4s_v5"
    only_critical_addons_enabled = true
  }}
}}
resource "azurerm_kubernetes_cluster_node_pool" "batch" {{
  name                  = {name}
  vm_size               = "{machine}"
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  node_count            = 2
  {more}
}}
"""


def node_class(spec="{}", name="default"):
    return f"apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {{name: {name}}}\nspec: {spec}\n"


def device_plugin(replicas=4, renamed="false"):
    """The renaming is on line 8, and the replicas on line 11."""
    return f"""config:
  map:
    whole: "version: v1"
    shared: |-
      version: v1
      sharing:
        timeSlicing:
          renameByDefault: {renamed}
          resources:
          - name: nvidia.com/gpu
            replicas: {replicas}
"""


def test_each_requirement_that_narrows_a_karpenter_pool_is_shown(tmp_path):
    pool = node_pool((FAMILY, "In", "g6e"), ("karpenter.k8s.aws/instance-cpu", "Lt", "33"), labels=OWN)
    result = Result(tmp_path, {"pool.yaml": pool, "job.yaml": job(OWN, {GPU: 4})})
    assert result.said == [("error", "pod-too-large", 13)]
    assert result.related == {("pool.yaml", 11), ("pool.yaml", 12)}


def test_the_limit_that_binds_is_shown(tmp_path):
    limits = "\n    cpu: 1000\n    nvidia.com/gpu: 4"
    pool = node_pool((TYPE, "In", "g6.12xlarge"), labels=OWN).replace("limits: {}", f"limits:{limits}")
    result = Result(tmp_path, {"pool.yaml": pool, "job.yaml": job(OWN, {GPU: 4}, pods=2)})
    assert result.said == [("warning", "too-few-nodes", 5)]
    assert ("pool.yaml", 7) in result.related


def test_a_taints_value_is_traced_to_its_variable(tmp_path):
    taint = 'taint {\n key = "team"\n value = var.team\n effect = "NO_SCHEDULE"\n }'
    files = {
        "pools.tf": gke_pool(config=taint) + 'variable "team" {}\n',
        "terraform.tfvars": 'team = "vision"\n',
        "job.yaml": job({ACCELERATOR: "nvidia-l4"}, {GPU: 1}, tolerations=[{"key": "team", "value": "ml"}]),
    }
    assert ("terraform.tfvars", 1) in Result(tmp_path, files).related


@pytest.mark.parametrize(
    ("config", "values", "rule", "place"),
    [
        ("shared", device_plugin(2), "too-few-nodes", ("values.yaml", 11)),
        ("shared", device_plugin(renamed="true"), "resource-not-on-nodes", ("values.yaml", 8)),
        ("whole", device_plugin(), "too-few-nodes", ("pool.yaml", 7)),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_device_plugins_settings_are_shown(tmp_path, config, values, rule, place, newline):
    labels = OWN | {"nvidia.com/device-plugin.config": config}
    pool = node_pool((TYPE, "In", "g4dn.4xlarge"), labels=labels, limits={"cpu": 16})
    files = {"pool.yaml": pool, "values.yaml": values.replace("\n", newline), "job.yaml": job(OWN, {GPU: 1}, pods=4)}
    result = Result(tmp_path, files)
    assert [each["rule"] for each in result.findings] == [rule]
    assert place in result.related


def test_the_mig_label_and_strategy_are_shown(tmp_path):
    files = {
        "eks.tf": eks_group("p4d.24xlarge").replace("{ team", '{ "nvidia.com/mig.config" = "all-1g.5gb", team'),
        "values.yaml": "mig:\n  strategy: single\n",
        "job.yaml": job(OWN, {"nvidia.com/mig-1g.5gb": 1}),
    }
    assert {("eks.tf", 6), ("values.yaml", 2)} <= Result(tmp_path, files).related


def test_a_renamed_pool_is_shown_where_it_got_its_name(tmp_path):
    files = {
        "aks.tf": aks_pool(name="var.pool") + 'variable "pool" {}\n',
        "terraform.tfvars": 'pool = "cpu"\n',
        "job.yaml": job({"agentpool": "batch"}),
    }
    result = Result(tmp_path, files)
    assert result.said == [("error", "node-selector-unmatched", 9)]
    assert ("terraform.tfvars", 1) in result.related


def test_the_selected_pool_is_shown_when_it_lacks_another_label(tmp_path):
    selector = {"agentpool": "batch", "kubernetes.io/arch": "arm64"}
    assert ("aks.tf", 12) in Result(
        tmp_path, {"aks.tf": aks_pool("Standard_D16s_v5"), "job.yaml": job(selector)}
    ).related


@pytest.mark.parametrize(("zone", "outcome"), [("westeurope-2", "ok"), ("westeurope-3", "unschedulable")])
def test_aks_puts_the_region_before_a_zones_number(tmp_path, zone, outcome):
    selector = {"agentpool": "batch", "topology.kubernetes.io/zone": zone}
    assert Result(tmp_path, {"aks.tf": aks_pool(more="zones = [1, 2]"), "job.yaml": job(selector)}).outcome == outcome


def test_arm_ties_a_pod_only_to_the_pools_of_a_cluster_that_is_declared(tmp_path):
    large = job({"kubernetes.io/arch": "arm64"}, {"cpu": 40})
    pool = gke_pool("t2a-standard-32")
    assert Result(tmp_path, {"gke.tf": pool, "job.yaml": large}).outcome == "unknown"
    assert Result(tmp_path, {"gke.tf": pool + gke_cluster(), "job.yaml": large}).said == [
        ("error", "pod-too-large", 13)
    ]


@pytest.mark.parametrize(
    ("files", "label"),
    [
        ({"eks.tf": eks_group(more='capacity_type = "SPOT"')}, {"karpenter.sh/capacity-type": "spot"}),
        ({"eks.tf": eks_group()}, {FAMILY: "g5"}),
        ({"pool.yaml": node_pool((FAMILY, "In", "g5"), labels=OWN)}, {"eks.amazonaws.com/capacityType": "SPOT"}),
        ({"pool.yaml": node_pool((FAMILY, "In", "g6e"), labels=OWN)}, {"karpenter.k8s.aws/instance-gpu-name": "l40"}),
    ],
)
def test_a_label_that_such_a_pool_never_has_is_an_error(tmp_path, files, label):
    assert Result(tmp_path, files | {"job.yaml": job(OWN | label)}).said == [("error", "node-selector-unmatched", 9)]


@pytest.mark.parametrize(
    ("machine", "product", "more", "outcome"),
    [
        ("p4d.24xlarge", "NVIDIA-A100-SXM4-40GB", OPERATOR, "ok"),
        ("g5.xlarge", "NVIDIA-A10G", {"values.yaml": "gfd:\n  enabled: true\n"}, "ok"),
        ("p4d.24xlarge", "NVIDIA-A100-SXM4-40GB", {}, "unknown"),
        ("p4d.24xlarge", "NVIDIA-A100-SXM4-80GB", {}, "unschedulable"),
        ("p4d.24xlarge", "A100-SXM4-40GB", OPERATOR, "unknown"),
        ("p4d.24xlarge", "NVIDIA-A100-SXM4-40GB-MIG-1g.5gb", OPERATOR, "unknown"),
        ("g5.xlarge", "NVIDIA-A10G-SHARED", OPERATOR, "unknown"),
        ("g5.xlarge", "NVIDIA-A10G-SHARED", OPERATOR | {"values.yaml": device_plugin()}, "unknown"),
    ],
)
def test_the_product_label_follows_from_the_machine(tmp_path, machine, product, more, outcome):
    files = {"eks.tf": eks_group(machine), "job.yaml": job(OWN | {PRODUCT: product}, {GPU: 1})}
    assert Result(tmp_path, files | more).outcome == outcome


@pytest.mark.parametrize(("product", "severity"), [("NVIDIA-H200-141GB-HBM3e", "warning"), ("NVIDIA-L4", "error")])
def test_only_another_gpus_name_is_surely_the_wrong_product(tmp_path, product, severity):
    files = {"eks.tf": eks_group("p5en.48xlarge"), "job.yaml": job(OWN | {PRODUCT: product}, {GPU: 1})}
    assert [each[0] for each in Result(tmp_path, files | OPERATOR).said] == [severity]


VOLUME = "block_device_mappings = { root = { ebs = { volume_size = 100 } } }"


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"gke.tf": gke_pool(config='labels = { team = "ml" }\n disk_size_gb = 100')}, ("gke.tf", 8)),
        ({"gke.tf": gke_pool(config='labels = { team = "ml" }')}, ("gke.tf", 5)),
        ({"aks.tf": aks_pool(more='os_disk_size_gb = 100\n node_labels = { team = "ml" }')}, ("aks.tf", 15)),
        ({"eks.tf": eks_group(more=VOLUME)}, ("eks.tf", 9)),
        ({"pool.yaml": node_pool((FAMILY, "In", "g5"), labels=OWN), "class.yaml": node_class()}, ("class.yaml", 4)),
    ],
)
def test_more_storage_than_the_disk_has_is_a_warning(tmp_path, files, place):
    result = Result(tmp_path, files | {"job.yaml": job(OWN, {DISK: "95Gi"}, tolerations=ANY_TAINT)})
    assert result.said == [("warning", "pod-too-large", 13)]
    assert place in result.related
    assert Result(tmp_path, files | {"job.yaml": job(OWN, {DISK: "10Gi"}, tolerations=ANY_TAINT)}).outcome == "ok"


@pytest.mark.parametrize(
    "files",
    [
        {"gke.tf": gke_pool("a3-highgpu-8g", config='labels = { team = "ml" }')},
        {
            "gke.tf": gke_pool(
                config='labels = { team = "ml" }\n ephemeral_storage_local_ssd_config { local_ssd_count = 4 }'
            )
        },
        {
            "aks.tf": aks_pool(
                more='os_disk_size_gb = 100\n kubelet_disk_type = "Temporary"\n node_labels = { team = "ml" }'
            )
        },
        {"eks.tf": eks_group(more=f'{VOLUME}\n pre_bootstrap_user_data = "setup-local-disks raid0"')},
        {
            "pool.yaml": node_pool((FAMILY, "In", "g5"), labels=OWN),
            "class.yaml": node_class("{instanceStorePolicy: RAID0}"),
        },
    ],
)
def test_a_pool_with_local_disks_is_not_held_to_its_boot_disk(tmp_path, files):
    assert Result(tmp_path, files | {"job.yaml": job(OWN, {DISK: "500Gi"}, tolerations=ANY_TAINT)}).outcome == "ok"


@pytest.mark.parametrize(
    ("image", "more", "said"),
    [
        ("AL2023_x86_64_NVIDIA", {}, []),
        ("AL2023_x86_64_STANDARD", OPERATOR, []),
        ("AL2023_x86_64_STANDARD", {"addons.tf": "locals { enable_nvidia_gpu_operator = true }"}, []),
        ("AL2023_x86_64_STANDARD", {}, [("warning", "resource-not-on-nodes", 13)]),
        ("AL2023_ARM_64_NVIDIA", {}, [("error", "node-pool-impossible", 9)]),
    ],
)
def test_an_ami_type_must_suit_the_machine(tmp_path, image, more, said):
    result = Result(
        tmp_path, {"eks.tf": eks_group(more=f'ami_type = "{image}"'), "job.yaml": job(OWN, {GPU: 1})} | more
    )
    assert result.said == said
    assert not said or ("eks.tf", 9) in result.related


@pytest.mark.parametrize(("name", "outcome"), [("defaults", "unschedulable"), ("bottlerocket", "ok")])
def test_a_node_class_that_is_misspelt_is_missing(tmp_path, name, outcome):
    files = {"pool.yaml": node_pool((FAMILY, "In", "g5"), labels=OWN), "class.yaml": node_class(name=name)}
    assert Result(tmp_path, files | {"job.yaml": job(OWN)}).outcome == outcome


@pytest.mark.parametrize(("external", "said"), [("{}", ["warning"]), ("{EC2NodeClass: [default]}", [])])
def test_a_node_class_that_flux_does_not_apply_may_be_made_with_the_cluster(tmp_path, external, said):
    sync = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: flux-system}\n"
    sync += "spec: {path: ./prod, interval: 1m, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}\n"
    files = {
        ".kqlint.yaml": f"version: 1\nexternal: {external}\n",
        "prod/flux-system/gotk-sync.yaml": sync,
        "prod/pool.yaml": node_pool((FAMILY, "In", "g5"), labels=OWN),
        "prod/class.yaml": node_class(name="efa"),
        "prod/job.yaml": job(OWN),
    }
    assert [each[0] for each in Result(tmp_path, files).said if each[1] == "node-pool-impossible"] == said


def test_a_boot_script_may_give_pods_the_local_disks(tmp_path):
    files = {"pool.yaml": node_pool((FAMILY, "In", "g5"), labels=OWN), "job.yaml": job(OWN, {DISK: "95Gi"})}
    assert Result(tmp_path, files | {"class.yaml": node_class("{userData: setup-local-disks raid0}")}).said == []


def test_a_server_and_its_pool_may_both_be_scaled_to_zero(tmp_path):
    server = job(OWN, {GPU: 1}).replace("batch/v1\nkind: Job", "apps/v1\nkind: Deployment").replace("Never", "Always")
    server = server.replace("parallelism: 1", "replicas: 0\n  selector: {matchLabels: {app: a}}")
    files = {"gke.tf": gke_pool(most=0, config='labels = { team = "ml" }')}
    result = Result(tmp_path, files | {"server.yaml": server + "    metadata: {labels: {app: a}}\n"})
    assert (result.said, result.notes) == ([], ["too-few-nodes"])


def compute_class(more=""):
    return f"""apiVersion: cloud.google.com/v1
kind: ComputeClass
metadata: {{name: large}}
spec:
  priorities: [{{machineFamily: n2}}]
  {more}
"""


@pytest.mark.parametrize(
    ("terraform", "outcome"),
    [
        (gke_pool() + gke_cluster(), "unschedulable"),
        (gke_pool(), "unknown"),
        (gke_cluster(), "unknown"),
        (gke_pool("n2-standard-8", config=f'labels = {{ "{CLASS}" = "large" }}') + gke_cluster(), "ok"),
    ],
)
def test_a_class_that_creates_no_pools_needs_one_with_its_label(tmp_path, terraform, outcome):
    files = {"gke.tf": terraform, "class.yaml": compute_class(), "job.yaml": job({CLASS: "large"})}
    assert Result(tmp_path, files).outcome == outcome


@pytest.mark.parametrize("selector", [{CLASS: "large"}, {ACCELERATOR: "nvidia-h100-80gb"}])
def test_a_pool_in_a_kind_that_is_not_read_may_be_the_pods(tmp_path, selector):
    files = {"gke.tf": gke_pool() + gke_cluster(), "class.yaml": compute_class(), "job.yaml": job(selector)}
    assert Result(tmp_path, files).outcome == "unschedulable"
    pool = "apiVersion: container.cnrm.cloud.google.com/v1beta1\nkind: ContainerNodePool\nmetadata: {name: more}\n"
    assert Result(tmp_path, {"pool.yaml": pool}).outcome == "unknown"


@pytest.mark.parametrize(
    ("selector", "limits", "rule"),
    [
        ({"cloud.google.com/gke-nodepool": "gpu"}, {"cpu": 60}, "pod-too-large"),
        ({ACCELERATOR: "nvidia-h100"}, {GPU: 1}, "node-selector-unmatched"),
    ],
)
def test_a_class_that_a_pod_does_not_select_casts_no_doubt(tmp_path, selector, limits, rule):
    files = {"gke.tf": gke_pool() + gke_cluster(), "class.yaml": compute_class("nodePoolAutoCreation: {enabled: true}")}
    assert [each[:2] for each in Result(tmp_path, files | {"job.yaml": job(selector, limits)}).said] == [
        ("error", rule)
    ]


@pytest.mark.parametrize(
    ("selector", "limits", "rules"),
    [
        ({}, {"cpu": 64}, ["autopilot-refuses-pod"]),
        ({}, {DISK: "11Gi"}, ["autopilot-refuses-pod"]),
        ({}, {"cpu": 30, DISK: "10Gi"}, []),
        ({CLASS: "Balanced"}, {"cpu": 64}, []),
        ({CLASS: "ScaleOut"}, {"cpu": 1}, ["compute-class-not-found"]),
        ({ACCELERATOR: "nvidia-l4"}, {GPU: 3}, ["autopilot-refuses-pod"]),
        ({ACCELERATOR: "nvidia-l4"}, {GPU: 4, "cpu": 40}, []),
    ],
)
def test_what_autopilot_does_not_offer_is_a_warning(tmp_path, selector, limits, rules):
    result = Result(tmp_path, {"gke.tf": gke_cluster("enable_autopilot = true"), "job.yaml": job(selector, limits)})
    assert [each[:2] for each in result.said] == [("warning", rule) for rule in rules]


@pytest.mark.parametrize(("tagged", "rules"), [("ml", []), ("vision", ["pool-not-scaled-from-zero"])])
def test_the_autoscalers_tag_must_have_the_labels_value(tmp_path, tagged, rules):
    config = f"""apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {{name: ml}}
nodeGroups:
- {{name: cpu, minSize: 0, maxSize: 2, labels: {{team: ml}},
   tags: {{k8s.io/cluster-autoscaler/node-template/label/team: {tagged}}}}}
"""
    result = Result(tmp_path, {"cluster.yaml": config, "job.yaml": job(OWN)})
    assert [each["rule"] for each in result.findings] == rules
    assert not rules or result.related == {("cluster.yaml", 6)}


def test_a_pod_with_no_gpu_is_not_sent_to_the_tainted_gpu_pool(tmp_path):
    own = 'labels = { team = "ml" }'
    pools = gke_pool("n2-standard-8", config=own, name="cpu") + gke_pool(config=own)
    result = Result(tmp_path, {"gke.tf": pools, "job.yaml": job(OWN, {"cpu": 20})})
    assert (result.said, result.related) == ([("error", "pod-too-large", 13)], {("gke.tf", 6)})


def test_a_taint_that_a_variable_switches_on_is_traced_to_it(tmp_path):
    taint = (
        'dynamic "taint" {\n for_each = var.own ? [1] : []\n content {\n key = "own"\n effect = "NO_SCHEDULE"\n }\n }'
    )
    files = {
        "pools.tf": gke_pool(config=taint) + 'variable "own" {}\n',
        "terraform.tfvars": "own = true\n",
        "job.yaml": job({ACCELERATOR: "nvidia-l4"}, {GPU: 1}),
    }
    assert Result(tmp_path, files).related == {("pools.tf", 10), ("terraform.tfvars", 1)}

"""What each cloud's resources and modules, and eksctl, declare."""

import pytest

GPU_TAINT = {"key": "gpu", "value": "true", "effect": "NoSchedule"}


def fields(manifest, *names):
    return tuple(manifest.spec.get(name) for name in names)


def test_a_gke_pool_has_its_accelerators_and_its_size_over_the_clusters_zones(declared):
    found = declared(
        {
            "main.tf": """\
            resource "google_container_cluster" "main" {
              name                     = "ml"
              location                 = "us-central1-a"
              node_locations           = ["us-central1-b"]
              remove_default_node_pool = true
              cluster_autoscaling {
                enabled = true
                resource_limits {
                  resource_type = "nvidia-l4"
                  maximum       = 8
                }
              }
            }
            resource "google_container_node_pool" "gpu" {
              name    = "l4"
              cluster = google_container_cluster.main.id
              autoscaling { max_node_count = 3 }
              node_config {
                machine_type = "g2-standard-24"
                spot         = true
                guest_accelerator {
                  type  = "nvidia-l4"
                  count = 2
                  gpu_sharing_config {
                    gpu_sharing_strategy       = "TIME_SHARING"
                    max_shared_clients_per_gpu = 4
                  }
                }
                taint = [{ key = "gpu", value = true, effect = "NO_SCHEDULE" }]
              }
            }
            """
        }
    )
    [pool] = found.pools.values()
    assert fields(pool, "cluster", "region", "minSize", "maxSize", "spot") == ("ml", "us-central1", 0, 6, True)
    assert pool.spec["accelerators"] == [{"type": "nvidia-l4", "count": 2, "sharing": "time-sharing", "clients": 4}]
    assert fields(pool, "taints", "unknown") == ([GPU_TAINT], [])
    assert found.where(pool, "spec", "maxSize") == "main.tf:17"
    assert fields(found.clusters["ml"], "autoProvisioning", "limits") == (True, {"nvidia-l4": 8})


@pytest.mark.parametrize(
    ("settings", "size"),
    [('location = "us-east4"', 6), ('location = "us-east4-a"', 2), ("location = var.unset", None)],
)
def test_a_gke_clusters_default_pool_has_its_count_in_each_zone(declared, settings, size):
    text = f'resource "google_container_cluster" "c" {{\ninitial_node_count = 2\n{settings}\n}}'
    pool = declared({"main.tf": text}).pools["default-pool"]
    assert fields(pool, "machineTypes", "maxSize", "maxSizePerZone") == (["e2-medium"], size, 2)
    assert ("maxSize" in pool.spec["unknown"]) == (size is None)


@pytest.mark.parametrize(
    "source",
    [
        "terraform-google-modules/kubernetes-engine/google//modules/beta-private-cluster",
        "git::https://github.com/terraform-google-modules/terraform-google-kubernetes-engine.git?ref=v33.0.0",
    ],
)
def test_the_gke_module_gives_a_pool_the_labels_and_taints_for_all_and_for_its_name(declared, source):
    found = declared(
        {
            "main.tf": f'module "gke" {{\n  source = "{source}"\n'
            + """name   = "ml"
              region = "us-east4"
              zones  = ["us-east4-a", "us-east4-c"]
              node_pools = [
                { name = "cpu", autoscaling = false, node_count = 2 },
                { name = "a100", machine_type = "a2-highgpu-2g", node_locations = "us-east4-c", max_count = 5,
                  accelerator_type = "nvidia-tesla-a100", accelerator_count = 2, gpu_partition_size = "1g.5gb" },
              ]
              node_pools_labels = { all = { team = "ml" }, a100 = { gpu = true } }
              node_pools_taints = { a100 = [{ key = "gpu", value = true, effect = "NO_SCHEDULE" }] }
            }"""
        }
    )
    cpu, a100 = found.pools["cpu"], found.pools["a100"]
    assert fields(cpu, "maxSize", "taints", "accelerators") == (4, None, None)
    assert fields(a100, "minSize", "maxSize", "zones", "taints") == (1, 5, ["us-east4-c"], [GPU_TAINT])
    assert a100.spec["labels"] == {"cluster_name": "ml", "node_pool": "a100", "team": "ml", "gpu": "true"}
    assert a100.spec["accelerators"] == [{"type": "nvidia-tesla-a100", "count": 2, "partition": "1g.5gb"}]
    assert found.where(a100, "spec", "taints", 0) == "main.tf:12"


def test_an_autopilot_module_declares_a_cluster_and_no_pool(declared):
    source = "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-public-cluster"
    found = declared({"main.tf": f'module "gke" {{\nsource = "{source}"\nname = "auto"\n}}'})
    assert (found.clusters["auto"].spec["autopilot"], found.pools) == (True, {})


def test_the_eks_module_lays_each_group_over_the_defaults(declared):
    found = declared(
        {
            "main.tf": """\
            module "eks" {
              source       = "terraform-aws-modules/eks/aws"
              cluster_name = "ml"
              eks_managed_node_group_defaults = { instance_types = ["m6i.large"], max_size = 9 }
              eks_managed_node_groups = {
                system = {}
                off    = { create = false }
                gpu = {
                  instance_types = ["g5.xlarge"]
                  capacity_type  = "SPOT"
                  taints         = { one = { key = "gpu", value = "true", effect = "NO_SCHEDULE" } }
                }
              }
              self_managed_node_groups = {
                own = {
                  instance_type = "p5.48xlarge"
                  cloudinit_pre_nodeadm = [{ content = <<-EOT
                    flags:
                    - --node-labels=pool=own,zone=${var.unset}
                    - --register-with-taints=gpu=true:NoSchedule
                  EOT
                  }]
                }
              }
            }
            module "extra" {
              source       = "terraform-aws-modules/eks/aws//modules/eks-managed-node-group"
              cluster_name = module.eks.cluster_name
            }
            """
        }
    )
    assert list(found.pools) == ["system", "gpu", "own", "extra"]
    assert fields(found.pools["system"], "machineTypes", "minSize", "maxSize") == (["m6i.large"], 1, 9)
    assert fields(found.pools["gpu"], "machineTypes", "spot", "taints") == (["g5.xlarge"], True, [GPU_TAINT])
    own = found.pools["own"]
    assert fields(own, "managed", "labels", "taints") == (False, {"pool": "own", "zone": "${var.unset}"}, [GPU_TAINT])
    assert found.where(own, "spec", "taints", 0) == "main.tf:20"
    assert fields(found.pools["extra"], "cluster", "machineTypes") == ("ml", ["t3.medium"])


def test_eks_groups_take_their_machine_from_a_launch_template_and_their_labels_from_tags(declared):
    found = declared(
        {
            "main.tf": """\
            resource "aws_launch_template" "gpu" {
              instance_type = "p4d.24xlarge"
              user_data     = base64encode("bootstrap.sh ${var.unset} --kubelet-extra-args '--node-labels=a=b'")
            }
            resource "aws_eks_node_group" "managed" {
              launch_template { id = aws_launch_template.gpu.id }
            }
            resource "aws_eks_node_group" "foreign" {
              launch_template { id = "lt-0123" }
            }
            resource "aws_autoscaling_group" "bastion" { max_size = 1 }
            resource "aws_autoscaling_group" "own" {
              max_size = 4
              launch_template { id = aws_launch_template.gpu.id }
              dynamic "tag" {
                for_each = {
                  "kubernetes.io/cluster/ml"                          = "owned"
                  "k8s.io/cluster-autoscaler/node-template/taint/gpu" = "true:NoSchedule"
                }
                content {
                  key   = tag.key
                  value = tag.value
                }
              }
            }
            """
        }
    )
    assert list(found.pools) == ["managed", "foreign", "own"]
    assert fields(found.pools["managed"], "machineTypes", "labels") == (["p4d.24xlarge"], {"a": "b"})
    assert {"machineTypes", "labels", "taints"} <= set(found.pools["foreign"].spec["unknown"])
    assert fields(found.pools["own"], "cluster", "labels", "taints") == ("ml", {"a": "b"}, [GPU_TAINT])


def test_aks_pools_come_from_the_cluster_from_resources_and_from_the_module(declared):
    found = declared(
        {
            "own/main.tf": """\
            resource "azurerm_kubernetes_cluster" "main" {
              name     = "ml"
              location = "West Europe"
              default_node_pool {
                name                         = "system"
                vm_size                      = "Standard_D4s_v5"
                node_count                   = 2
                only_critical_addons_enabled = true
              }
            }
            resource "azurerm_kubernetes_cluster_node_pool" "gpu" {
              name                  = "a100"
              kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
              vm_size               = "Standard_NC24ads_A100_v4"
              gpu_instance          = "MIG1g"
              priority              = "Spot"
              auto_scaling_enabled  = true
              min_count             = 0
              max_count             = 4
              node_taints           = ["gpu=true:NoSchedule"]
            }
            """,
            "module/main.tf": """\
            module "aks" {
              source     = "Azure/aks/azurerm"
              prefix     = "lab"
              node_pools = { one = { name = "t4", vm_size = "Standard_NC4as_T4_v3", node_count = 3 } }
            }
            """,
        }
    )
    system, a100 = found.pools["system"], found.pools["a100"]
    assert (system.spec["maxSize"], system.spec["taints"][0]["key"]) == (2, "CriticalAddonsOnly")
    assert fields(a100, "cluster", "region", "gpuInstance", "spot") == ("ml", "westeurope", "MIG1g", True)
    assert fields(a100, "minSize", "maxSize", "taints", "mode") == (0, 4, [GPU_TAINT], "user")
    assert fields(found.pools["nodepool"], "cluster", "machineTypes") == ("lab-aks", ["Standard_D2s_v3"])
    assert fields(found.pools["t4"], "maxSize", "unknown") == (3, ["name"])


@pytest.mark.parametrize(
    ("block", "stands_in"),
    [
        ('module "m" { source = "acme/gke-nodepool/google" }', True),
        ('resource "oci_containerengine_node_pool" "m" {}', True),
        ('module "m" { source = "aws-ia/eks-blueprints-addons/aws" }', False),
        ('module "m" { source = "terraform-aws-modules/eks/aws//modules/karpenter" }', False),
        ('module "m" { source = "terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts-eks" }', False),
    ],
)
def test_what_may_make_pools_and_is_not_understood_is_a_pool_of_which_nothing_is_known(declared, block, stands_in):
    pools = declared({"main.tf": block}).pools
    assert ["exists" in pool.spec["unknown"] for pool in pools.values()] == [True] * stands_in


def test_cloud_posses_module_declares_a_managed_group(declared):
    module = """\
    module "gpu" {
      source            = "cloudposse/eks-node-group/aws"
      cluster_name      = "ml"
      instance_types    = ["g5.12xlarge"]
      capacity_type     = "SPOT"
      min_size          = 0
      max_size          = 4
      kubernetes_labels = { team = "vision" }
      kubernetes_taints = [{ key = "gpu", value = "true", effect = "NO_SCHEDULE" }]
    }
    """
    pool = declared({"main.tf": module}).pools["gpu"]
    assert fields(pool, "cluster", "machineTypes", "spot", "maxSize") == ("ml", ["g5.12xlarge"], True, 4)
    assert fields(pool, "labels", "taints", "unknown") == ({"team": "vision"}, [GPU_TAINT], ["name"])


def test_azures_verified_module_declares_its_own_pools_and_those_of_its_submodule(declared):
    modules = """\
    module "aks" {
      source             = "Azure/avm-res-containerservice-managedcluster/azurerm"
      name               = "ml"
      default_agent_pool = { name = "system", vm_size = "Standard_D4s_v5", count_of = 2 }
      agent_pools = {
        gpu = {
          name                = "a100"
          vm_size             = "Standard_NC24ads_A100_v4"
          enable_auto_scaling = true
          min_count           = 0
          max_count           = 4
          scale_set_priority  = "Spot"
          node_taints         = ["gpu=true:NoSchedule"]
        }
      }
    }
    module "t4" {
      source    = "Azure/avm-res-containerservice-managedcluster/azurerm//modules/agentpool"
      parent_id = module.aks.resource_id
      name      = "t4"
      vm_size   = "Standard_NC4as_T4_v3"
      count_of  = 3
    }
    resource "azapi_resource" "h100" { type = "Microsoft.ContainerService/managedClusters/agentPools@2025-01-01" }
    resource "azapi_resource" "vault" { type = "Microsoft.KeyVault/vaults@2023-07-01" }
    """
    pools = declared({"main.tf": modules}).pools
    assert sorted(pools) == ["a100", "h100", "system", "t4"]
    assert fields(pools["system"], "mode", "maxSize") == ("system", 2)
    assert fields(pools["a100"], "maxSize", "spot", "taints", "unknown") == (4, True, [GPU_TAINT], [])
    assert fields(pools["t4"], "cluster", "machineTypes", "maxSize") == ("ml", ["Standard_NC4as_T4_v3"], 3)
    assert "exists" in pools["h100"].spec["unknown"]


def test_eksctl_groups_have_its_defaults_and_both_forms_of_taints(declared):
    found = declared(
        {
            "cluster.yaml": """\
            apiVersion: eksctl.io/v1alpha5
            kind: ClusterConfig
            metadata: {name: ml, region: us-east-1}
            managedNodeGroups:
            - name: plain
            - name: chosen
              instanceSelector: {gpus: 1}
              desiredCapacity: ${COUNT}
            nodeGroups:
            - name: gpu
              instancesDistribution: {instanceTypes: [g5.xlarge], onDemandPercentageAboveBaseCapacity: 0}
              minSize: 0
              maxSize: 4
              labels: {purpose: gpu}
              taints: {gpu: "true:NoSchedule"}
              propagateASGTags: true
            """
        }
    )
    assert fields(found.pools["plain"], "cluster", "machineTypes", "minSize", "maxSize") == ("ml", ["m5.large"], 2, 2)
    assert found.pools["chosen"].spec["unknown"] == ["desiredSize", "machineTypes", "maxSize", "minSize"]
    gpu = found.pools["gpu"]
    assert fields(gpu, "managed", "spot", "maxSize", "taints") == (False, True, 4, [GPU_TAINT])
    assert gpu.spec["tags"]["k8s.io/cluster-autoscaler/node-template/label/purpose"] == "gpu"
    assert found.where(gpu, "spec", "taints", 0, "key") == "cluster.yaml:15"

variable "environment" { type = string }
variable "max_a100_nodes" { type = number }

locals {
  gpu_pools = {
    a100 = { size = "Standard_ND96amsr_A100_v4", most = var.max_a100_nodes, spot = false, mig = null }
    t4   = { size = "Standard_NC64as_T4_v3", most = 3, spot = true, mig = null }
    mig  = { size = "Standard_NC24ads_A100_v4", most = 2, spot = false, mig = "MIG1g" }
  }
}

resource "azurerm_kubernetes_cluster" "main" {
  name                = "research-${var.environment}"
  location            = "westeurope"
  resource_group_name = "research"
  dns_prefix          = "research"
  default_node_pool {
    name                         = "system"
    vm_size                      = "Standard_D4s_v5"
    node_count                   = 3
    only_critical_addons_enabled = true
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "cpu" {
  name                  = "cpu"
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  vm_size               = "Standard_E32s_v5"
  auto_scaling_enabled  = true
  min_count             = 1
  max_count             = 10
}

resource "azurerm_kubernetes_cluster_node_pool" "gpu" {
  for_each              = local.gpu_pools
  name                  = each.key
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  vm_size               = each.value.size
  priority              = each.value.spot ? "Spot" : "Regular"
  gpu_instance          = each.value.mig
  auto_scaling_enabled  = true
  min_count             = 0
  max_count             = each.value.most
  node_labels           = { "example.com/gpu" = each.key }
  node_taints           = ["sku=gpu:NoSchedule"]
}

"""The labels that Kubernetes, the clouds and their autoscalers give to nodes."""

ARCH = "kubernetes.io/arch"
OS = "kubernetes.io/os"
INSTANCE_TYPE = "node.kubernetes.io/instance-type"
ZONE = "topology.kubernetes.io/zone"
REGION = "topology.kubernetes.io/region"

KARPENTER_POOL = "karpenter.sh/nodepool"
CAPACITY_TYPE = "karpenter.sh/capacity-type"
KARPENTER_AWS_PREFIX = "karpenter.k8s.aws/instance-"

# The cluster autoscaler's tags on an Auto Scaling group start with these.
AUTOSCALER_TAG = "k8s.io/cluster-autoscaler/"
NODE_TEMPLATE_TAG = f"{AUTOSCALER_TAG}node-template/"

GKE_POOL = "cloud.google.com/gke-nodepool"
GKE_FAMILY = "cloud.google.com/machine-family"
GKE_GPU = "cloud.google.com/gke-accelerator"
GKE_ACCELERATOR_COUNT = "cloud.google.com/gke-accelerator-count"
GKE_PARTITION = "cloud.google.com/gke-gpu-partition-size"
GKE_SHARING = "cloud.google.com/gke-gpu-sharing-strategy"
GKE_SHARED_CLIENTS = "cloud.google.com/gke-max-shared-clients-per-gpu"
GKE_TPU = "cloud.google.com/gke-tpu-accelerator"
GKE_TPU_TOPOLOGY = "cloud.google.com/gke-tpu-topology"
GKE_SPOT = "cloud.google.com/gke-spot"
GKE_PREEMPTIBLE = "cloud.google.com/gke-preemptible"
GKE_PROVISIONING = "cloud.google.com/gke-provisioning"
GKE_FLEX_START = "cloud.google.com/gke-flex-start"
COMPUTE_CLASS = "cloud.google.com/compute-class"

EKS_POOL = "eks.amazonaws.com/nodegroup"
EKS_CAPACITY_TYPE = "eks.amazonaws.com/capacityType"
EKSCTL_POOL = "alpha.eksctl.io/nodegroup-name"
AKS_POOL = "kubernetes.azure.com/agentpool"
AKS_PRIORITY = "kubernetes.azure.com/scalesetpriority"
AKS_ACCELERATOR = "kubernetes.azure.com/accelerator"

GPU_PRODUCT = "nvidia.com/gpu.product"
GPU_PRESENT = "nvidia.com/gpu.present"
MIG_CONFIG = "nvidia.com/mig.config"
DEVICE_PLUGIN_CONFIG = "nvidia.com/device-plugin.config"

# Older and vendors' names, which a node has with the same value.
ALIASES = {
    "beta.kubernetes.io/arch": ARCH,
    "beta.kubernetes.io/os": OS,
    "beta.kubernetes.io/instance-type": INSTANCE_TYPE,
    "failure-domain.beta.kubernetes.io/zone": ZONE,
    "failure-domain.beta.kubernetes.io/region": REGION,
    "topology.ebs.csi.aws.com/zone": ZONE,
    "topology.disk.csi.azure.com/zone": ZONE,
    "topology.gke.io/zone": ZONE,
}

# What Karpenter's providers, and EKS Auto Mode, put before the name of a machine's attribute.
ATTRIBUTE_PREFIXES = {
    KARPENTER_AWS_PREFIX: "aws",
    "eks.amazonaws.com/instance-": "aws",
    "karpenter.azure.com/sku-": "azure",
    "karpenter.k8s.gcp/instance-": "gcp",
}

# A pod that selects one of these says which machine it wants.
NAMING_A_MACHINE = frozenset(
    {
        INSTANCE_TYPE,
        "beta.kubernetes.io/instance-type",
        GKE_FAMILY,
        GKE_GPU,
        GKE_TPU,
        GPU_PRODUCT,
        COMPUTE_CLASS,
        *(prefix + name for prefix in ATTRIBUTE_PREFIXES for name in ("name", "family", "gpu-name")),
    }
)

# The ComputeClasses that GKE brings with it.
BUILT_IN_CLASSES = (
    "Accelerator",
    "Balanced",
    "Performance",
    "Scale-Out",
    "autopilot",
    "autopilot-arm",
    "autopilot-spot",
)

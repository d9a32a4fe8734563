"""Kinds that have a part in running a job, and that no gate reads. They are counted, not passed over."""

from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Notes

_NODES = Gap(
    "nodes are declared by a kind that kqlint does not read, such as a MachineSet",
    "commit the output of `kqlint snapshot`, or describe `nodePools` in .kqlint.yaml",
)
_PODS = Gap("a ReplicationController's pods are not checked", "use a Deployment")
# By kind, with the ending of its API group.
_NODE_KINDS: dict[str, str | tuple[str, ...]] = {
    "ContainerNodePool": "cnrm.cloud.google.com",
    "InstanceGroup": "kops.k8s.io",
    "KubernetesClusterNodePool": "upbound.io",
    "MachineDeployment": "cluster.x-k8s.io",
    "MachinePool": ("cluster.x-k8s.io", "hive.openshift.io"),
    "MachineSet": ("cluster.x-k8s.io", "machine.openshift.io"),
    "ManagedClustersAgentPool": "containerservice.azure.com",
    "NodeGroup": ("upbound.io", "crossplane.io"),
    "Nodegroup": "eks.services.k8s.aws",
    "NodePool": ("upbound.io", "crossplane.io", "hypershift.openshift.io"),
    "Provisioner": "karpenter.sh",
}


def unread_kind_notes(manifest: Manifest) -> Notes:
    if manifest.known_kind:
        return ()
    if (manifest.group, manifest.kind) == ("", "ReplicationController"):
        return (_PODS,)
    groups = _NODE_KINDS.get(manifest.kind, ())
    return (_NODES,) if manifest.group.endswith(groups) else ()

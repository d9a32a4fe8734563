"""What the config, the snapshot and the project's other workloads say of the cluster."""

import re
from collections import Counter

from kqlint.cluster.view import Settings
from kqlint.model.gpu_sharing import GpuSetup
from kqlint.resolve.schedulers import gang_schedulers
from kqlint.sources.files.source_file import files_with_any
from kqlint.sources.gpu_setup import read_gpu_setup
from kqlint.sources.project import Project
from kqlint.sources.snapshot.read import Snapshot

_GPU_RUNTIME = rb"""runtimeClassName"?:[ \t]*["']?(nvidia[\w.-]*)"""
# Those of Config Connector, Cluster API, OpenShift, Crossplane, and AWS's and Azure's operators.
_UNREAD_POOL_KINDS = frozenset(
    {"ContainerNodePool", "MachineDeployment", "MachinePool", "MachineSet", "NodeGroup", "Nodegroup"}
    | {"KubernetesClusterNodePool", "ManagedClustersAgentPool"}
)


def settings_of(project: Project, *, closed_world: bool, explain: bool) -> Settings:
    config, snapshot = project.scope.config, project.snapshot
    toleration = config.extended_resource_toleration
    if toleration is None and snapshot is not None:
        toleration = snapshot.extended_resource_toleration
    needs_no_hint = closed_world or config.gpu_runtime_class or gpus_need_no_runtime_class(snapshot)
    return Settings(
        closed_world=closed_world,
        explain=explain,
        gpu_runtime_class=config.gpu_runtime_class,
        gpu_runtime_hint=None if needs_no_hint else _usual_gpu_runtime(project),
        extended_resource_toleration=False if toleration is None and closed_world else toleration,
        autoscaled=snapshot is not None and snapshot.autoscaled and not config.node_pools,
        local_policies=project.policies,
        gang_schedulers=gang_schedulers(project),
        kinds=config.kinds,
        gpu_setup=GpuSetup() if closed_world else read_gpu_setup((*project.files, *project.inputs)),
        machine_types=config.machine_types,
        mentions_karpenter=bool(files_with_any({b"karpenter"}, (*project.files, *project.inputs))),
        has_unread_pools=any(file.kinds & _UNREAD_POOL_KINDS for file in (*project.files, *project.inputs)),
        has_every_node_pool=_applies_every_node_pool(project),
    )


def _applies_every_node_pool(project: Project) -> bool:
    """Whether Flux or Argo CD apply Karpenter's NodePools to the cluster, and nothing that is out of view."""
    is_managed = any("NodePool" in cluster.managed for cluster in project.scope.assembled)
    has_external = not {"NodePool", "EC2NodeClass"}.isdisjoint(project.scope.config.external)
    return is_managed and not has_external and not any(build.opaque for build in project.builds)


def gpus_need_no_runtime_class(snapshot: Snapshot | None) -> bool:
    """Whether a GPU pod was running without one. The GPU Operator makes one, which pods need not name."""
    if snapshot is None:
        return False
    return "" in snapshot.gpu_runtime_classes or (snapshot.has_gpu_operator and not snapshot.gpu_runtime_classes)


def _usual_gpu_runtime(project: Project) -> str | None:
    """The RuntimeClass that at least half of the files with GPU pods name: one odd example proves nothing."""
    files = (*project.files, *project.inputs)
    naming = [file.raw for file in files_with_any({b"runtimeClassName"}, files)]
    named = Counter(found[1] for raw in naming if b"nvidia.com/gpu" in raw and (found := re.search(_GPU_RUNTIME, raw)))
    if not named:
        return None
    with_gpus = sum(b"nvidia.com/gpu" in file.raw and b"containers" in file.raw for file in files)
    name, uses = named.most_common(1)[0]
    return name.decode() if 2 * uses >= with_gpus else None

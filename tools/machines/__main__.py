"""Regenerate schemas/machines/. docs/nodes.md names the three repositories.

Usage: python -m tools.machines KARPENTER_PROVIDER_AWS_CLONE GKE_CLUSTER_AUTOSCALER_CLONE KUBERNETES_AUTOSCALER_CLONE
"""

import json
import sys
from pathlib import Path
from typing import Any

from kqlint.bundled import SCHEMAS
from tools.kueue_releases import git
from tools.machines import clouds, corrections

_GKE = "pkg/cloudprovider/gke"
_AWS_TYPES = "website/content/en/preview/reference/instance-types.md"
_AZURE_TYPES = "cluster-autoscaler/cloudprovider/azure/azure_instance_types.go"


def write(name: str, table: dict[str, Any]) -> None:
    """One entry on a line, so that a regeneration gives a readable diff."""
    sections = []
    for key, section in table.items():
        text = json.dumps(section)
        if isinstance(section, dict):
            rows = (f"{json.dumps(entry)}:{json.dumps(section[entry], separators=(',', ':'))}" for entry in section)
            text = "{\n" + ",\n".join(rows) + "\n}"
        sections.append(f"{json.dumps(key)}: {text}")
    (Path(SCHEMAS) / "machines" / f"{name}.json").write_text("{\n" + ",\n".join(sections) + "\n}\n")


def source(repository: str, clone: str) -> dict[str, str]:
    return {"source": f"github.com/{repository}@{git(clone, 'rev-parse', 'HEAD').strip()}"}


def main(aws: str, gke: str, autoscaler: str) -> None:
    def gke_file(name: str) -> str:
        return git(gke, "show", f"HEAD:{_GKE}/machinetypes/deprecated_{name}_config.go")

    constants = git(gke, "grep", "-h", '= "', "HEAD", "--", f"{_GKE}/labels")
    gpus = clouds.gke_gpus(gke_file("machine_types_gpu"), constants)
    tpus = clouds.gke_tpus(gke_file("tpu"), constants)
    gke_source = source("GoogleCloudPlatform/cluster-autoscaler", gke)
    write("aws", source("aws/karpenter-provider-aws", aws) | clouds.aws(git(aws, "show", f"HEAD:{_AWS_TYPES}")))
    write("gcp", gke_source | clouds.gcp(gke_file("machine_types"), gpus, tpus))
    azure = clouds.azure(git(autoscaler, "show", f"HEAD:{_AZURE_TYPES}"))
    write("azure", source("kubernetes/autoscaler", autoscaler) | azure)
    accelerators = {
        "gkeGpus": {gpu["name"]: {"model": gpu["model"], "mostCpu": gpu["mostCpu"]} for gpu in gpus.values()},
        "tpus": tpus,
        "migProfiles": corrections.MIG_PROFILES,
    }
    write("accelerators", gke_source | accelerators)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])

"""Distil each Kueue release's feature gates and integrations into schemas/kueue-releases.json.

Usage: python -m tools.kueue_releases PATH_TO_A_CLONE_OF_KUEUE
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml

from kqlint.bundled import SCHEMAS

OLDEST_MINOR = 9
GATES_FILE = "pkg/features/kube_features.go"
SHIPPED_FILE = "config/components/manager/controller_manager_config.yaml"

GATE_NAME = re.compile(r'(\w+) +featuregate\.Feature = "(\w+)"')
GATE_HISTORY = re.compile(r"^\t(\w+): +\{(Default.*|\n(?:\t\t.*\n)+)", re.MULTILINE)
INTEGRATION_NAME = re.compile(r'\bFrameworkName += "(.+)"')


def git(clone: str, *arguments: str) -> str:
    return subprocess.run(["git", "-C", clone, *arguments], capture_output=True, text=True, check=True).stdout


def newest_tags(clone: str) -> dict[str, str]:
    """The last patch release of each minor version."""
    numbers = sorted(
        (int(minor), int(patch)) for minor, patch in re.findall(r"(?m)^v0\.(\d+)\.(\d+)$", git(clone, "tag"))
    )
    return {f"0.{minor}": f"v0.{minor}.{patch}" for minor, patch in numbers if minor >= OLDEST_MINOR}


def release_facts(clone: str, tag: str) -> dict[str, Any]:
    source = git(clone, "show", f"{tag}:{GATES_FILE}")
    names = dict(GATE_NAME.findall(source))
    stages = {names[gate]: history.split("Default: ", 1)[1] for gate, history in latest_stages(source)}
    integrations = git(clone, "grep", "-h", "FrameworkName", tag, "--", "pkg/controller/jobs")
    return {
        "on": sorted(gate for gate, stage in stages.items() if stage.startswith("true")),
        "off": sorted(gate for gate, stage in stages.items() if stage.startswith("false")),
        "locked": sorted(gate for gate, stage in stages.items() if "LockToDefault: true" in stage),
        "integrations": sorted(set(INTEGRATION_NAME.findall(integrations))),
        "shipped": yaml.safe_load(git(clone, "show", f"{tag}:{SHIPPED_FILE}"))["integrations"]["frameworks"],
    }


def latest_stages(source: str) -> list[tuple[str, str]]:
    return [
        (gate, [line for line in history.splitlines() if "Default: " in line][-1])
        for gate, history in GATE_HISTORY.findall(source)
    ]


def main(clone: str) -> None:
    releases = {version: release_facts(clone, tag) for version, tag in newest_tags(clone).items()}
    Path(SCHEMAS, "kueue-releases.json").write_text(json.dumps(releases, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])

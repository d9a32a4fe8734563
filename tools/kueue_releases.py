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


def patch_tags(clone: str) -> dict[str, list[str]]:
    """The tags of each minor release, by patch number. The main branch stands for the release after the newest."""
    numbers = sorted(
        (int(minor), int(patch)) for minor, patch in re.findall(r"(?m)^v0\.(\d+)\.(\d+)$", git(clone, "tag"))
    )
    tags: dict[str, list[str]] = {}
    for minor, patch in numbers:
        if minor >= OLDEST_MINOR:
            tags.setdefault(f"0.{minor}", []).append(f"v0.{minor}.{patch}")
    return tags | {f"0.{numbers[-1][0] + 1}": ["main"]}


def gate_stages(clone: str, tag: str) -> dict[str, str]:
    """For each feature gate, the Go source of its latest stage, from its default on."""
    source = git(clone, "show", f"{tag}:{GATES_FILE}")
    names = dict(GATE_NAME.findall(source))
    return {names[gate]: history.split("Default: ", 1)[1] for gate, history in latest_stages(source)}


def gate_differences(clone: str, tag: str, latest: str) -> dict[str, bool | None]:
    """The gates whose default in an earlier patch is not that of the latest. None is a gate that it lacks."""
    earlier, newest = (
        {gate: stage.startswith("true") for gate, stage in gate_stages(clone, each).items()} for each in (tag, latest)
    )
    return {gate: earlier.get(gate) for gate in sorted({*earlier, *newest}) if earlier.get(gate) != newest.get(gate)}


def release_facts(clone: str, tags: list[str]) -> dict[str, Any]:
    tag = tags[-1]
    stages = gate_stages(clone, tag)
    integrations = git(clone, "grep", "-h", "FrameworkName", tag, "--", "pkg/controller/jobs")
    differences = {patch: gate_differences(clone, each, tag) for patch, each in enumerate(tags[:-1])}
    return {
        "latestPatch": len(tags) - 1,
        "on": sorted(gate for gate, stage in stages.items() if stage.startswith("true")),
        "off": sorted(gate for gate, stage in stages.items() if stage.startswith("false")),
        "locked": sorted(gate for gate, stage in stages.items() if "LockToDefault: true" in stage),
        "patches": {patch: gates for patch, gates in differences.items() if gates},
        "integrations": sorted(set(INTEGRATION_NAME.findall(integrations))),
        "shipped": yaml.safe_load(git(clone, "show", f"{tag}:{SHIPPED_FILE}"))["integrations"]["frameworks"],
    }


def latest_stages(source: str) -> list[tuple[str, str]]:
    return [
        (gate, [line for line in history.splitlines() if "Default: " in line][-1])
        for gate, history in GATE_HISTORY.findall(source)
    ]


def main(clone: str) -> None:
    releases = {version: release_facts(clone, tags) for version, tags in patch_tags(clone).items()}
    Path(SCHEMAS, "kueue-releases.json").write_text(json.dumps(releases, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])

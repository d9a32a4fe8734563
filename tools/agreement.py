"""Compare kqlint with verdicts recorded from a real cluster: `python -m tools.agreement FOLDER_OR_FILE...`.

A case is a multi-document `NAME.yaml`, with what the cluster did with each object in `NAME.json`.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kqlint.engine.check import run_check
from kqlint.engine.explain import run_explain
from kqlint.kube.quantity import parse_quantity
from kqlint.kube.versions import parse_version
from kqlint.report.json_format import explanation_fields, report_fields
from kqlint.sources.options import Options
from kqlint.text.values import Fields

# The recorded API server is 1.34 with two device features switched on, which 1.36 has on by default.
RECORDED = Options(closed_world=True, kueue_version=(0, 19), kubernetes_version=(1, 36))
_PAST_ADMISSION = ("ok", "partial", "uncreatable", "unschedulable")
_HELD_ON_PURPOSE = r"suspend: true|Hold|schedulingGates|admission-gated-by"


class Agreement(NamedTuple):
    """`compared` counts every workload, and every other object that fails in the cluster or in kqlint."""

    compared: int
    disagreements: list[str]


def options_for(case: Path) -> Options:
    """A case in a folder named like `kueue-0.16.5` was recorded from that release."""
    version = parse_version(case.parent.name.removeprefix("kueue-"))
    return RECORDED._replace(paths=(str(case),), kueue_version=version or RECORDED.kueue_version)


def compare(case: Path) -> Agreement:
    options = options_for(case)
    objects = explanation_fields(run_explain(options))["objects"]
    findings = report_fields(run_check(options))["findings"]
    recorded = json.loads(case.with_suffix(".json").read_text(encoding="utf-8"))
    may_be_held = re.search(_HELD_ON_PURPOSE, case.read_text(encoding="utf-8")) is not None
    compared, disagreements = 0, []
    for real in recorded:
        ours = next((each for each in objects if _is_same(real, each)), None)
        severities = {finding["severity"] for finding in findings if _names(finding, real)}
        fault = next(_differences(real, ours, severities, may_be_held), None) if ours else "explain does not list it"
        compared += bool(fault or "queued" in real or real["outcome"] != "ok")
        disagreements += [f"{real['kind']}/{real['name']}: {fault}"] if fault else []
    # Where Kueue refused its Configuration, nothing else was recorded.
    if recorded[0]["kind"] != "Configuration":
        failing = [real for real in recorded if real["outcome"] != "ok" or "podsSeen" in real]
        errors = [finding for finding in findings if finding["severity"] == "error"]
        stray = [finding for finding in errors if not any(_names(finding, real) for real in failing)]
        disagreements += [f"an error names nothing that fails: {finding['message']}" for finding in stray]
        compared += len(stray)
    return Agreement(compared, disagreements)


def _is_same(real: Fields, ours: Fields) -> bool:
    same_namespace = real.get("namespace") in (None, ours["namespace"] or "default")
    return (real["kind"], real["name"]) == (ours["kind"], ours["name"]) and same_namespace


def _names(finding: Fields, real: Fields) -> bool:
    return any(_is_same(real, name) for name in (finding["object"], *finding["affects"]) if name)


def _admission(pod_sets: list[Fields]) -> list[str]:
    """Without names or order, and without resources of which none is used."""
    rows = []
    for pod_set in pod_sets:
        used = {resource: parse_quantity(amount) for resource, amount in pod_set.get("resourceUsage", {}).items()}
        flavors = pod_set.get("flavors", {})
        rows.append(str((pod_set["count"], sorted((r, flavors.get(r), size) for r, size in used.items() if size))))
    return sorted(rows)


def _differences(real: Fields, ours: Fields, severities: set[str], may_be_held: bool) -> Iterator[str]:
    outcome = real["outcome"]
    only_admission_seen = outcome == "ok" and real.get("podsSeen") is False
    if ours["outcome"] not in (_PAST_ADMISSION if only_admission_seen else (outcome,)):
        why = [each["message"] for each in ours["reasons"]] or [each["reason"] for each in ours["notJudged"]]
        yield f"is {outcome}; kqlint says {ours['outcome']} {why[:2]}"
    if real.get("queued", ours["queued"]) != ours["queued"]:
        yield f"queued is {real['queued']}"
    if "podSets" in real and _admission(real["podSets"]) != _admission(ours["podSets"]):
        yield f"admitted as {real['podSets']}; kqlint says {ours['podSets']}"
    may_warn = outcome == "partial" or (may_be_held and outcome in ("inactive", "unadmittable", "unschedulable"))
    if outcome != "ok" and not severities & ({"error", "warning"} if may_warn else {"error"}):
        yield f"is {outcome}, and check has only {sorted(severities)} for it"
    if ours["outcome"] == "ok" and "queued" in real and "error" in severities:
        yield "runs, and check has an error for it"


def main(paths: list[str]) -> int:
    cases = sorted(case for path in map(Path, paths) for case in ([path] if path.is_file() else path.rglob("*.yaml")))
    cases = [case for case in cases if case.with_suffix(".json").exists()]
    compared = wrong = 0
    for case in cases:
        agreement = compare(case)
        compared += agreement.compared
        wrong += len(agreement.disagreements)
        for disagreement in agreement.disagreements:
            print(f"{case}: {disagreement}")
    print(f"{compared - wrong} of {compared} verdicts agree, in {len(cases)} cases")
    return int(wrong > 0 or not compared)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)

"""What a job operator makes of a workload, and the part of the kubelets that it waits for."""

import re
import socket
from pathlib import Path
from typing import NamedTuple

from kqlint.text.values import Fields, dig
from tools.recorder.api import Api

_JOBSETS = "/apis/jobset.x-k8s.io/v1alpha2/jobsets"
# What operators make on the way to pods, and beside them.
CHILDREN = (_JOBSETS, "/apis/ray.io/v1/rayclusters", "/apis/apps/v1/statefulsets", "/apis/batch/v1/jobs")
SUPPORT = (
    *(f"/api/v1/{each}" for each in ("services", "configmaps", "secrets", "serviceaccounts", "persistentvolumeclaims")),
    "/apis/rbac.authorization.k8s.io/v1/roles",
    "/apis/rbac.authorization.k8s.io/v1/rolebindings",
    "/apis/autoscaling/v2/horizontalpodautoscalers",
)
# Warnings that are no refusal: a lost race, JobSet holding pods back until their leader has a node, and remarks on a
# restartPolicy or on a pod's conditions.
_HARMLESS = re.compile(
    "already exists|has been modified|follower pod node selector|transient error|overwritten|overridden"
    "|condition message"
)


class OperatorProgram(NamedTuple):
    """`apis` are the CRDs and webhook configurations among its install manifests. It serves its webhooks on `port`."""

    program: Path
    apis: list[Fields]
    port: int

    @property
    def kinds(self) -> set[str]:
        return {each["spec"]["names"]["kind"] for each in self.apis if "webhooks" not in each}

    def is_ready(self) -> bool:
        if not any("webhooks" in each for each in self.apis):
            return True
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def operator_refusal(stored: Fields, api: Api) -> str:
    """The first warning, not Kueue's, about an object or a child that makes its pods."""
    events = api.items(f"/api/v1/namespaces/{stored['metadata']['namespace']}/events")
    refusals = [event for event in events if _is_refusal(event)]
    if not refusals:
        return ""
    family = (stored, *(child for collection in CHILDREN for child in api.items(collection)))
    uids = {each["metadata"]["uid"] for each in family}
    return next((event["message"] for event in refusals if event["involvedObject"].get("uid") in uids), "")


def _is_refusal(event: Fields) -> bool:
    reporter = f"{event.get('reportingComponent')} {dig(event, 'source', 'component')}"
    return event.get("type") == "Warning" and "kueue" not in reporter and not _HARMLESS.search(event["message"])


def awaited_jobs(api: Api) -> set[str]:
    """The replicated jobs that must complete before another one of their JobSet starts."""
    jobs = (job for jobset in api.items(_JOBSETS) for job in jobset["spec"].get("replicatedJobs", ()))
    return {each["name"] for job in jobs for each in job.get("dependsOn", ()) if each["status"] == "Complete"}

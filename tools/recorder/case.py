"""Applies a case: everything but the workloads first, then each workload alone on the idle cluster."""

import re
import time
from collections.abc import Sequence
from functools import partial

import yaml

from kqlint.kube.kinds import KUEUE_GROUP, WORKLOAD_KINDS
from kqlint.text.values import Fields
from tools.recorder.api import Api, condition, path_of, until
from tools.recorder.cluster import Cluster, KueueRefused
from tools.recorder.entry import EXPLAINED, SURE, Entry, settled
from tools.recorder.observe import observe
from tools.recorder.operators import CHILDREN, SUPPORT

_BINDING = "ValidatingAdmissionPolicyBinding"
_RANKS = {"Namespace": -3, "ValidatingAdmissionPolicy": -2, _BINDING: -1, "ClusterQueue": 1, "LocalQueue": 2}
_SETTINGS = ("Configuration", "KubeSchedulerConfiguration")
_WATCHED = WORKLOAD_KINDS - {"DaemonSet"}
_LEFTOVERS = (
    "/apis/batch/v1/jobs",
    "/apis/apps/v1/replicasets",
    "/apis/apps/v1/controllerrevisions",
    "/api/v1/pods",
    "/apis/resource.k8s.io/v1/resourceclaims",
)
_POLICY_DELAY = 2.5
_TRUE = {"status": "True", "reason": "Recorder", "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"}


def record(text: str, cluster: Cluster) -> list[Fields]:
    entries = [Entry(part) for part in re.split(r"(?m)^---[ \t]*$", text) if yaml.load(part, yaml.CSafeLoader)]
    given = {entry.kind: entry.document for entry in entries if entry.kind in _SETTINGS}
    cluster.run_scheduler(given.get("KubeSchedulerConfiguration"))
    try:
        cluster.run_kueue(given.get("Configuration"))
    except KueueRefused as refusal:
        return [{"kind": "Configuration", "name": "", "outcome": "rejected", "said": str(refusal)}]
    entries = [entry for entry in entries if entry.kind not in _SETTINGS]
    cluster.run_operators()
    _Run(cluster.api, cluster.operated_kinds).apply(entries)
    cluster.check_alive()
    return [entry.verdict for entry in entries]


class _Run:
    def __init__(self, api: Api, operated_kinds: set[str]) -> None:
        self._api, self._operated_kinds = api, operated_kinds
        self._kueue = f"/apis/{api.get(f'/apis/{KUEUE_GROUP}')['preferredVersion']['groupVersion']}"

    def apply(self, entries: Sequence[Entry]) -> None:
        set_up = sorted(
            (each for each in entries if each.kind not in _WATCHED), key=lambda each: _RANKS.get(each.kind, 0)
        )
        batches: dict[object, list[Entry]] = {}
        for entry in entries:
            if entry.kind in _WATCHED:
                batches.setdefault((entry.namespace, entry.group) if entry.group else entry, []).append(entry)
        try:
            for name in {entry.namespace for entry in entries}:
                self._reset_namespace(name, {})
            for entry in set_up:
                if self._create(entry):
                    self._complete(entry)
            self._await_queues([entry for entry in set_up if _RANKS.get(entry.kind, 0) > 0 and entry.path])
            for batch in batches.values():
                self._try_alone(batch)
        finally:
            for entry in reversed(set_up):
                if entry.path and entry.kind != "Namespace":
                    self._api.delete(entry.path)
            time.sleep(_POLICY_DELAY * any(entry.kind == _BINDING for entry in set_up))

    def _reset_namespace(self, name: str, labels: Fields) -> None:
        """No controller runs that could finish deleting one, so namespaces are reused."""
        body = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}}
        if not self._api.call("PUT", f"/api/v1/namespaces/{name}", body).ok:
            self._api.call("POST", "/api/v1/namespaces", body)

    def _create(self, entry: Entry) -> bool:
        collection = self._api.collection(entry.document["apiVersion"], entry.kind, entry.namespace)
        if collection is None:
            entry.verdict |= {"outcome": "rejected", "said": "the server has no such kind and version"}
            return False
        entry.verdict |= {"namespace": entry.namespace} if collection.is_namespaced else {}
        reply = self._api.call("POST", collection.path, entry.text, "application/yaml", fieldValidation="Strict")
        if entry.kind == "Namespace" and reply.status_code in (201, 409):
            self._reset_namespace(entry.verdict["name"], entry.labels)
        elif reply.ok:
            entry.stored = reply.json()
            entry.path = f"{collection.path}/{entry.stored['metadata']['name']}"
        elif "failed calling webhook" in (said := reply.json()["message"]):
            raise RuntimeError(said)
        else:
            entry.verdict |= {"outcome": "rejected", "said": said}
            return False
        entry.verdict |= {"outcome": "ok"} | (
            {"warned": reply.headers["Warning"]} if "Warning" in reply.headers else {}
        )
        return True

    def _complete(self, entry: Entry) -> None:
        """Plays the kubelets and check controllers, and waits for what takes a moment."""
        api, status = self._api, f"{entry.path}/status"
        if entry.kind == _BINDING:
            time.sleep(_POLICY_DELAY)
        elif entry.kind == "Node" and not condition(entry.stored, "Ready"):
            api.patch(status, {"status": {"conditions": [_TRUE | {"type": "Ready"}]}})
        elif entry.kind == "AdmissionCheck" and "multikueue" not in entry.stored["spec"]["controllerName"]:
            api.patch(status, {"status": {"conditions": [_TRUE | {"type": "Active"}]}})
        elif entry.kind == "ResourceQuota":
            until(lambda: api.get(entry.path)["status"], 30, "a ResourceQuota got no status")
        if entry.document["apiVersion"] == f"{KUEUE_GROUP}/v1beta1" and self._kueue.endswith("v1beta2"):
            newer = api.get(entry.path.replace("/v1beta1/", "/v1beta2/"))
            entry.verdict["v1beta2"] = {key: value for key, value in newer.items() if key not in ("metadata", "status")}

    def _await_queues(self, queues: Sequence[Entry]) -> None:
        def look() -> tuple[list[Fields], float]:
            states = [condition(self._api.get(entry.path), "Active") for entry in queues]
            return states, 20 if not all(states) else SURE if all(
                each["status"] == "True" for each in states
            ) else EXPLAINED

        for entry, active in zip(queues, settled(look), strict=True):
            if active.get("status") != "True":
                entry.verdict |= {"outcome": "inactive", "said": active.get("message", "no status")}

    def _try_alone(self, batch: Sequence[Entry]) -> None:
        created = [entry for entry in batch if self._create(entry)]
        try:
            for entry in created:
                if entry.kind == "CronJob":
                    self._trigger(entry)
                is_operated = entry.kind in self._operated_kinds
                entry.verdict |= settled(partial(observe, entry, self._api, self._kueue, is_operated))
        finally:
            for entry in created:
                self._api.delete(entry.path)
            until(self._sweep, 60, "a workload left something behind")

    def _trigger(self, cron: Entry) -> None:
        job = {"apiVersion": "batch/v1", "kind": "Job"} | cron.stored["spec"]["jobTemplate"]
        job["metadata"] = job.get("metadata", {}) | {"name": "triggered"}
        reply = self._api.call("POST", f"/apis/batch/v1/namespaces/{cron.namespace}/jobs", job)
        cron.stored = reply.json()
        cron.refusal = "" if reply.ok else cron.stored["message"]

    def _sweep(self) -> bool:
        """Deletes what controllers made. True once nothing is left and all quota is free."""
        collections = (*_LEFTOVERS, f"{self._kueue}/workloads")
        left = [
            path_of(collection, item)
            for collection in ((*CHILDREN, *SUPPORT) if self._operated_kinds else ())
            for item in self._api.items(collection)
            if item["metadata"].get("ownerReferences")
        ]
        left += [path_of(collection, item) for collection in collections for item in self._api.items(collection)]
        for path in left:
            self._api.delete(path)
        queues = self._api.items(f"{self._kueue}/clusterqueues")
        return not left and not any(queue.get("status", {}).get("reservingWorkloads") for queue in queues)

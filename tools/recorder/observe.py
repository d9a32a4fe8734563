"""What has become of the one workload on the cluster, and how long that must hold to be believed."""

from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.text.values import Fields, dig
from tools.recorder.api import Api, condition, path_of
from tools.recorder.entry import EXPLAINED, SILENT, SURE, Entry

# No operator runs for the other kinds, so only their admission is seen.
_WITH_PODS = ("Pod", "Job", "CronJob", "Deployment", "ReplicaSet", "StatefulSet")
_ADMISSION_FIELDS = ("name", "count", "flavors", "resourceUsage")


def observe(entry: Entry, api: Api, kueue: str) -> tuple[Fields, float]:
    if entry.refusal:
        return {"outcome": "uncreatable", "said": entry.refusal}, SURE
    workloads = api.items(f"{kueue}/namespaces/{entry.namespace}/workloads")
    pods = api.items(f"/api/v1/namespaces/{entry.namespace}/pods")
    if entry.kind == "Pod":
        pods = [pod for pod in pods if pod["metadata"]["uid"] == entry.stored["metadata"]["uid"]]
    _pass_checks(workloads, api, kueue)
    _report_ready(pods if entry.kind == "StatefulSet" else [], api)
    admitted = [each for each in workloads if condition(each, "Admitted").get("status") == "True"]
    state: Fields = {"queued": bool(workloads)}
    if waiting := next((each for each in workloads if each not in admitted), None):
        state["said"] = condition(waiting, "QuotaReserved").get("message", "")
        if not admitted:
            return state | {"outcome": "unadmittable"}, EXPLAINED if state["said"] else SILENT
    suspended = dig(entry.stored, "spec", "suspend") or dig(entry.stored, "spec", "runPolicy", "suspend")
    if not workloads and (suspended or any(map(_is_gated, pods))):
        return state | {"outcome": "unadmittable", "said": _complaint(entry, api) or "held, with no Workload"}, SILENT
    # Pods that are queued one by one have a Workload each, and no single admission to record.
    if admitted and len(workloads) == 1 and (entry.kind == "Pod" or _owner_kinds(admitted[0]) != {"Pod"}):
        assignments = admitted[0]["status"]["admission"]["podSetAssignments"]
        state["podSets"] = [{key: each[key] for key in _ADMISSION_FIELDS if key in each} for each in assignments]
    if entry.kind not in _WITH_PODS:
        return state | {"outcome": "ok", "podsSeen": False}, EXPLAINED if admitted else SILENT
    return _observe_pods(entry, state, pods, api)


def _observe_pods(entry: Entry, state: Fields, pods: list[Fields], api: Api) -> tuple[Fields, float]:
    spec = entry.stored["spec"]
    wanted = spec.get("replicas", 1)
    if entry.kind in ("Job", "CronJob"):
        wanted = min(spec["parallelism"], spec.get("completions", spec["parallelism"]))
        wanted = state["podSets"][0]["count"] if "podSets" in state else wanted
    nodes = {node["metadata"]["name"] for node in api.items("/api/v1/nodes")}
    bound = [pod for pod in pods if pod["spec"].get("nodeName") in nodes]
    if len(bound) >= wanted:
        return state | {"outcome": "ok"}, SURE if wanted else SILENT
    pending = (condition(pod, "PodScheduled").get("message") for pod in pods if pod not in bound and not _is_gated(pod))
    said = next(filter(None, pending), None) or state.get("said") or _complaint(entry, api)
    if bound:
        state |= {"outcome": "partial", "running": len(bound), "wanted": wanted}
    else:
        state["outcome"] = "unschedulable" if pods else "uncreatable"
    # The rest of the scheduler's message changes from try to try.
    said = said.partition(" preemption: ")[0].removesuffix(" no new claims to deallocate,")
    return state | {"said": said or "nothing picked it up"}, EXPLAINED * (2 if bound else 1) if said else SILENT


def _is_gated(pod: Fields) -> bool:
    return any(gate["name"].startswith(KUEUE_GROUP) for gate in pod["spec"].get("schedulingGates", ()))


def _owner_kinds(workload: Fields) -> set[str]:
    return {owner["kind"] for owner in workload["metadata"].get("ownerReferences", ())}


def _complaint(entry: Entry, api: Api) -> str:
    """The first warning event about the object or, for a Deployment, its ReplicaSet."""
    scope = f"/namespaces/{entry.namespace}"
    uids = {each["metadata"]["uid"] for each in (entry.stored, *api.items(f"/apis/apps/v1{scope}/replicasets"))}
    warnings = (event for event in api.items(f"/api/v1{scope}/events") if event.get("type") == "Warning")
    return next((event["message"] for event in warnings if event["involvedObject"].get("uid") in uids), "")


def _pass_checks(workloads: list[Fields], api: Api, kueue: str) -> None:
    for workload in workloads:
        checks = dig(workload, "status", "admissionChecks") or ()
        is_reserved = condition(workload, "QuotaReserved").get("status") == "True"
        if is_reserved and any(check["state"] != "Ready" for check in checks):
            ready = [check | {"state": "Ready"} for check in checks]
            api.patch(f"{path_of(f'{kueue}/workloads', workload)}/status", {"status": {"admissionChecks": ready}})


def _report_ready(pods: list[Fields], api: Api) -> None:
    """A StatefulSet makes its next pod only when the last one is ready."""
    for pod in pods:
        if pod["spec"].get("nodeName") and pod["status"]["phase"] == "Pending":
            status = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
            api.patch(f"{path_of('/api/v1/pods', pod)}/status", {"status": status})

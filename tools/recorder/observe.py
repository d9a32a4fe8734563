"""What has become of the one workload on the cluster, and how long that must hold to be believed."""

from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.text.values import Fields, dig
from tools.recorder.api import Api, condition, path_of
from tools.recorder.entry import EXPLAINED, SILENT, SLOW, SURE, Entry
from tools.recorder.operators import awaited_jobs, operator_refusal

# Of another kind only the admission is seen, unless its operator runs.
_WITH_PODS = ("Pod", "Job", "CronJob", "Deployment", "ReplicaSet", "StatefulSet")
_ADMISSION_FIELDS = ("name", "count", "flavors", "resourceUsage")


def observe(entry: Entry, api: Api, kueue: str, is_operated: bool) -> tuple[Fields, float]:
    if entry.refusal:
        return {"outcome": "uncreatable", "said": entry.refusal}, SURE
    workloads = api.items(f"{kueue}/namespaces/{entry.namespace}/workloads")
    pods = api.items(f"/api/v1/namespaces/{entry.namespace}/pods")
    if entry.kind == "Pod":
        pods = [pod for pod in pods if pod["metadata"]["uid"] == entry.stored["metadata"]["uid"]]
    _pass_checks(workloads, api, kueue)
    _report_ready(pods if entry.kind == "StatefulSet" or is_operated else [], api)
    refusal = operator_refusal(entry.stored, api) if is_operated else ""
    admitted = [each for each in workloads if condition(each, "Admitted").get("status") == "True"]
    state: Fields = {"queued": bool(workloads)}
    if waiting := next((each for each in workloads if each not in admitted), None):
        reserved = condition(waiting, "QuotaReserved")
        state["said"] = reserved.get("message", "")
        # Kueue puts a job on hold because its operator refused it, which is no reason of Kueue's own.
        has_own_reason = state["said"] and reserved["reason"] != "OnHold"
        if not admitted and (has_own_reason or not refusal):
            return state | {"outcome": "unadmittable"}, EXPLAINED if state["said"] else SILENT
    suspended = dig(entry.stored, "spec", "suspend") or dig(entry.stored, "spec", "runPolicy", "suspend")
    if not workloads and not refusal and (suspended or any(map(_is_gated, pods))):
        return state | {"outcome": "unadmittable", "said": _complaint(entry, api) or "held, with no Workload"}, SILENT
    # Pods that are queued one by one have a Workload each, and no single admission to record.
    if admitted and len(workloads) == 1 and (entry.kind == "Pod" or _owner_kinds(admitted[0]) != {"Pod"}):
        assignments = admitted[0]["status"]["admission"]["podSetAssignments"]
        state["podSets"] = [{key: each[key] for key in _ADMISSION_FIELDS if key in each} for each in assignments]
    if is_operated:
        return _observe_operated(entry, state, pods, refusal, api)
    if entry.kind not in _WITH_PODS:
        return state | {"outcome": "ok", "podsSeen": False}, EXPLAINED if admitted else SILENT
    return _observe_pods(entry, state, pods, api)


def _observe_pods(entry: Entry, state: Fields, pods: list[Fields], api: Api) -> tuple[Fields, float]:
    spec = entry.stored["spec"]
    wanted = spec.get("replicas", 1)
    if entry.kind in ("Job", "CronJob"):
        wanted = min(spec["parallelism"], spec.get("completions", spec["parallelism"]))
        wanted = state["podSets"][0]["count"] if "podSets" in state else wanted
    if len(_bound(pods, api)) >= wanted:
        return state | {"outcome": "ok"}, SURE if wanted else SILENT
    return _shortfall(entry, state, pods, wanted, api)


def _observe_operated(entry: Entry, state: Fields, pods: list[Fields], refusal: str, api: Api) -> tuple[Fields, float]:
    """The operator alone decides how many pods there are, which need not be Kueue's count."""
    running = len(_bound(pods, api))
    if refusal:
        return state | {"outcome": "uncreatable", "said": refusal} | (
            {"running": running} if running else {}
        ), EXPLAINED
    if not pods:
        return state | {"outcome": "uncreatable", "said": "the operator made no pods"}, SLOW
    if running < len(pods):
        return _shortfall(entry, state, pods, len(pods), api)
    return state | {"outcome": "ok", "pods": running}, SILENT


def _bound(pods: list[Fields], api: Api) -> list[Fields]:
    nodes = {node["metadata"]["name"] for node in api.items("/api/v1/nodes")}
    return [pod for pod in pods if pod["spec"].get("nodeName") in nodes]


def _shortfall(entry: Entry, state: Fields, pods: list[Fields], wanted: int, api: Api) -> tuple[Fields, float]:
    bound = _bound(pods, api)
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
    """A StatefulSet or an operator may make its next pods only when the last ones are ready, or have ended."""
    starting = [pod for pod in pods if pod["spec"].get("nodeName") and pod["status"]["phase"] == "Pending"]
    awaited = awaited_jobs(api) if starting else set()
    for pod in starting:
        status: Fields = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
        if dig(pod, "metadata", "labels", "jobset.sigs.k8s.io/replicatedjob-name") in awaited:
            status = {"phase": "Succeeded"}
        api.patch(f"{path_of('/api/v1/pods', pod)}/status", {"status": status})

"""The Coscheduling plugin of scheduler-plugins: pods wait for the rest of the PodGroup that their label names."""

from collections.abc import Sequence

from kqlint.cluster.scheduler.gang.gang import Gang
from kqlint.cluster.scheduler.gang.pod_groups import find_group, gang_in_group
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.kinds import COSCHEDULING_POD_GROUP
from kqlint.kube.labels import COSCHEDULING_GROUP
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Reason, Step
from kqlint.model.jobs.job import Job, entries
from kqlint.text.words import plural

_MAY_BE_OFF = "its scheduler may not run the Coscheduling plugin"


def gang_of(batches: Sequence[Batch], job: Job, view: View) -> Gang | None:
    members = [batch for batch in batches if COSCHEDULING_GROUP in batch.pod.labels]
    pod = members[0].pod
    runs_plugin = _runs_plugin(pod, view)
    if runs_plugin is False:
        return None
    group = find_group(COSCHEDULING_POD_GROUP, pod.at("metadata", "labels", COSCHEDULING_GROUP), job.manifest, view)
    gang = gang_in_group(group, members, view) if isinstance(group, Manifest) else Gang(notes=group)
    if isinstance(group, Manifest) and view.settings.explain:
        step = f"its pods wait for PodGroup {group.name} to have {plural(group.spec.get('minMember', 0), 'pod')}"
        gang = gang._replace(notes=(Step("schedule", step), *gang.notes))
    if runs_plugin:
        return gang
    return Gang(notes=tuple(note.doubted(_MAY_BE_OFF) if isinstance(note, Reason) else note for note in gang.notes))


def _runs_plugin(pod: Pod, view: View) -> bool | None:
    """None where the scheduler's configuration is not in view, and its name does not tell."""
    name = pod.spec.get("schedulerName") or "default-scheduler"
    configuration = view.peek("Scheduler", name, pod.owner)
    if configuration is None:
        if name != "default-scheduler":
            return True if "scheduler-plugins" in name or "coscheduling" in name else None
        return False if view.settings.closed_world else None
    for profile in entries(configuration.at("profiles")):
        if (profile.at("schedulerName").value or "default-scheduler") == name:
            enabled = [
                each for point in ("multiPoint", "permit") for each in entries(profile.at("plugins", point, "enabled"))
            ]
            return any(each.at("name").value == "Coscheduling" for each in enabled)
    return None

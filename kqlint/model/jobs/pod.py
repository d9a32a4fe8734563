"""A bare Pod."""

from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.model.jobs.job import Job, Kind, pod_set

POD = Kind("pod", "each pod", may_be_prebuilt=True, operator=False)


def read(manifest: Manifest) -> Job:
    written = manifest.at()
    return Job(POD, written, (pod_set("main", 1, Pod.of(written)),))

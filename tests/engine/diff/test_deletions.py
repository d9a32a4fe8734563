import pytest

from tests.engine.diff.repositories import changed, is_empty, verdicts
from tests.engine.map.projects import cluster_queue, document, flavor, job, local_queue, queues, stream
from tests.support import check_project, needs

pytestmark = needs("git")

FILES = {"flavor.yaml": flavor(), "queue.yaml": cluster_queue(), "local.yaml": local_queue(), "job.yaml": stream(job())}


def references(found):
    return [(each["deleted"]["kind"], each["object"]["name"], each["file"]) for each in found["deletedReferences"]]


def test_a_deleted_queue_is_an_error_where_check_can_only_say_that_it_is_not_in_view(tmp_path):
    found = changed(tmp_path, FILES, {"local.yaml": None})
    (reference,) = found["deletedReferences"]
    assert (reference["file"], reference["line"], reference["deletedFrom"]) == ("job.yaml", 2, "local.yaml")
    assert reference["deleted"] == {"kind": "LocalQueue", "name": "main", "namespace": "team"}
    assert verdicts(found) == [("train", "worse", "unknown", "unadmittable")]
    assert check_project(tmp_path)["summary"]["errors"] == 0


def test_a_deleted_flavor_is_one_reference_whatever_it_stops(tmp_path):
    found = changed(tmp_path, FILES, {"flavor.yaml": None})
    assert references(found) == [("ResourceFlavor", "gpu", "queue.yaml")]
    assert {name for name, direction, _, _ in verdicts(found) if direction == "worse"} == {"gpu", "main", "train"}


@pytest.mark.parametrize(
    ("deleted", "pod"),
    [
        (document("node.k8s.io/v1", "RuntimeClass", "it", handler="it"), {"runtimeClassName": "it"}),
        (document("scheduling.k8s.io/v1", "PriorityClass", "it", value=1), {"priorityClassName": "it"}),
        (document("v1", "ServiceAccount", "it", "team"), {"serviceAccountName": "it"}),
        (document("v1", "ConfigMap", "it", "team"), {"volumes": [{"name": "v", "configMap": {"name": "it"}}]}),
        (document("v1", "Namespace", "team"), {}),
    ],
)
def test_what_a_pod_names_counts_too(tmp_path, deleted, pod):
    found = changed(tmp_path, {"it.yaml": deleted, "job.yaml": job(queue=None, pod=pod)}, {"it.yaml": None})
    ((kind, name, file),) = references(found)
    assert found["worse"] and f'"kind": "{kind}"' in deleted and (name, file) == ("train", "job.yaml")


def test_the_copy_in_the_snapshot_does_not_save_it(tmp_path):
    snapshot = "apiVersion: kqlint/v1\nkind: Snapshot\n" + queues()
    before = FILES | {".kqlint.yaml": "snapshot: cluster.yaml", "cluster.yaml": snapshot}
    assert references(changed(tmp_path, before, {"queue.yaml": None})) == [("ClusterQueue", "main", "local.yaml")]


def test_the_namesake_of_another_cluster_does_not_save_it(tmp_path):
    before = {f"{site}/{name}": text for site in ("dev", "prod") for name, text in FILES.items()}
    found = changed(tmp_path, before, {"prod/flavor.yaml": None})
    assert references(found) == [("ResourceFlavor", "gpu", "prod/queue.yaml")]
    assert all(each["file"].startswith("prod/") for each in found["verdicts"])


def test_moving_two_copies_to_a_shared_folder_deletes_nothing(tmp_path):
    before = {f"{site}/{name}": text for site in ("dev", "prod") for name, text in FILES.items()}
    after = {"dev/flavor.yaml": None, "prod/flavor.yaml": None, "shared/flavor.yaml": flavor()}
    assert is_empty(changed(tmp_path, before, after))


@needs("kustomize")
def test_dropping_a_resource_from_one_overlay_deletes_it_there(tmp_path):
    base = {f"base/{name}": text for name, text in FILES.items() if name != "flavor.yaml"}
    before = base | {"base/kustomization.yaml": "resources: [queue.yaml, local.yaml, job.yaml]"}
    before |= {"flavors/kustomization.yaml": "resources: [flavor.yaml]", "flavors/flavor.yaml": flavor()}
    before |= {f"{name}/kustomization.yaml": "resources: [../base, ../flavors]" for name in ("dev", "prod")}
    found = changed(tmp_path, before, {"prod/kustomization.yaml": "resources: [../base]"})
    assert [(each["file"], each["contexts"]) for each in found["deletedReferences"]] == [("base/queue.yaml", ["prod"])]


@pytest.mark.parametrize(
    "after",
    [
        {"local.yaml": None, ".kqlint.yaml": "external: {LocalQueue: [main]}"},
        {".kqlint.yaml": "exclude: [local.yaml]"},
        {"local.yaml": None, "job.yaml": None},
    ],
)
def test_it_is_no_fault_if_it_lives_on_or_nothing_names_it(tmp_path, after):
    found = changed(tmp_path, FILES, after)
    assert not found["worse"] and found["summary"]["removed"] >= 1

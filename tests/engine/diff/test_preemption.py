"""`diff` and `map` say what preemption, fair sharing, priorities and order do. None of it fails a run."""

import json

import pytest

from tests.engine.diff.repositories import changed
from tests.resolve.objects import KUEUE, cluster_queue, flavor, job, local_queue, together
from tests.support import needs, run, write_files

pytestmark = needs("git")

CONFIGURATION = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n"
FAIR = CONFIGURATION + "fairSharing: {preemptionStrategies: [LessThanInitialShare]}\n"
BY_USAGE = "admissionScope: {admissionMode: UsageBasedAdmissionFairSharing}"
BY_USAGE_ON = CONFIGURATION + "admissionFairSharing: {usageHalfLifeTime: 1h}\n"


def project(settings="", configuration=CONFIGURATION, urgent=1000, named="urgent"):
    classes = [
        f"{KUEUE}kind: WorkloadPriorityClass\nmetadata: {{name: {name}}}\nvalue: {value}\n"
        for name, value in (("urgent", urgent), ("batch", 100), ("spare", 10))
    ]
    queues = cluster_queue(more=f"cohortName: labs\n  {settings}"), cluster_queue("other", more="cohortName: labs")
    labelled = job().replace("  labels:\n", f"  labels:\n    kueue.x-k8s.io/priority-class: {named}\n")
    return {"queues.yaml": together(*queues, flavor(), local_queue(), *classes, configuration), "job.yaml": labelled}


def listed(tmp_path, before, after):
    found = changed(tmp_path, before, after)
    assert not found["worse"]
    return [(e["object"]["name"], e["setting"], e["before"], e["after"], e["effect"]) for e in found["preemption"]]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (
            "",
            "preemption: {withinClusterQueue: LowerPriority}",
            ("withinClusterQueue", "Never", "LowerPriority", "may now preempt its own workloads of lower priority"),
        ),
        (
            "",
            "preemption: {reclaimWithinCohort: Any}",
            (
                "reclaimWithinCohort",
                "Never",
                "Any",
                "may now preempt workloads of any priority in other, to take back its quota",
            ),
        ),
        (
            "preemption: {reclaimWithinCohort: Any}",
            "",
            (
                "reclaimWithinCohort",
                "Any",
                "Never",
                "its guaranteed quota (8 nvidia.com/gpu of a100, 64 cpu of a100 and 1 more) "
                "can no longer be taken back from other",
            ),
        ),
        (
            "preemption: {reclaimWithinCohort: Any}",
            "preemption: {reclaimWithinCohort: Any, "
            "borrowWithinCohort: {policy: LowerPriority, maxPriorityThreshold: 50}}",
            (
                "borrowWithinCohort",
                "Never",
                "LowerPriority up to 50",
                "may now preempt workloads of lower priority, up to 50, in other queues that borrow, "
                "in order to borrow itself",
            ),
        ),
        (
            "",
            "queueingStrategy: StrictFIFO",
            (
                "queueingStrategy",
                "BestEffortFIFO",
                "StrictFIFO",
                "from now on a workload that cannot start holds up all those behind it",
            ),
        ),
        (
            "",
            "fairSharing: {weight: 0}",
            ("fairSharing.weight", "1", "0", "its weight does nothing, as fair sharing is off"),
        ),
    ],
    ids=["within", "reclaim", "no reclaim", "borrow", "order", "weight"],
)
def test_a_queues_setting_is_listed_with_its_effect(tmp_path, before, after, expected):
    assert listed(tmp_path, project(before), project(after)) == [("pool", *expected)]


def test_spelling_out_a_default_is_no_change(tmp_path):
    defaults = (
        "queueingStrategy: BestEffortFIFO\n  fairSharing: {weight: 1000m}\n  preemption: {withinClusterQueue: Never}"
    )
    assert listed(tmp_path, project(), project(defaults)) == []


def test_a_weight_of_zero_puts_a_queue_last(tmp_path):
    [(*_, effect)] = listed(tmp_path, project("", FAIR), project("fairSharing: {weight: 0}", FAIR))
    assert effect == "it is the last to get spare quota, and the first to be preempted when it borrows"


def test_fair_sharing_is_listed_for_each_queue_in_a_cohort(tmp_path):
    found = listed(tmp_path, project(), project("", FAIR))
    assert [each[:4] for each in found] == [("pool", "fairSharing", "off", "on"), ("other", "fairSharing", "off", "on")]


@pytest.mark.parametrize(
    ("fungibility", "effect"),
    [
        ("whenCanPreempt: MayStopSearch", "may now preempt on a flavor even while a later one has room"),
        (
            "whenCanBorrow: TryNextFlavor, preference: PreemptionOverBorrowing",
            "it now preempts on one flavor rather than borrow on another",
        ),
    ],
)
@pytest.mark.parametrize("policy", ["Never", "LowerPriority"])
def test_flavor_fungibility_counts_only_in_a_queue_that_preempts(tmp_path, policy, fungibility, effect):
    before = f"preemption: {{withinClusterQueue: {policy}}}"
    [(*_, said)] = listed(tmp_path, project(before), project(f"{before}\n  flavorFungibility: {{{fungibility}}}"))
    assert said == ("no effect, as it preempts nothing" if policy == "Never" else effect)


def test_preemption_strategies_are_listed_for_each_queue_that_preempts_others(tmp_path):
    reclaims, other = "preemption: {reclaimWithinCohort: Any}", FAIR.replace("InitialShare", "OrEqualToFinalShare")
    [(name, setting, *_, effect)] = listed(tmp_path, project(reclaims, other), project(reclaims, FAIR))
    assert (name, setting) == ("pool", "preemptionStrategies")
    assert effect.endswith("its own share will be smaller than the other queue's was before the preemption")


@pytest.mark.parametrize("before", [("", BY_USAGE_ON), (BY_USAGE, CONFIGURATION)], ids=["queue", "configuration"])
def test_admission_fair_sharing_takes_both_of_its_settings(tmp_path, before):
    effect = "from now on work from the LocalQueue that has used least starts first, whatever its priority"
    found = listed(tmp_path, project(*before), project(BY_USAGE, BY_USAGE_ON))
    assert found == [("pool", "admission fair sharing", "off", "on", effect)]


@pytest.mark.parametrize(
    ("settings", "effect"),
    [
        (BY_USAGE, "its work starts sooner, against that of other LocalQueues"),
        ("", "no effect, as its ClusterQueue does not order its LocalQueues by usage"),
    ],
)
def test_a_local_queues_weight_is_listed(tmp_path, settings, effect):
    before = project(settings, BY_USAGE_ON)
    weighted = before["queues.yaml"].replace("clusterQueue: pool", "clusterQueue: pool\n  fairSharing: {weight: 3}")
    [(_, *edit)] = listed(tmp_path, before, before | {"queues.yaml": weighted})
    assert edit == ["fairSharing.weight", "1", "3", effect]


def test_a_new_borrower_takes_quota_that_cannot_be_reclaimed(tmp_path):
    after = project() | {"new.yaml": cluster_queue("newcomer", more="cohortName: labs")}
    name, setting, before, now, effect = listed(tmp_path, project(), after)[0]
    assert (name, setting, before, now) == ("pool", "borrowers", "other", "newcomer and other")
    assert effect.startswith("newcomer may now borrow its guaranteed quota")


def test_a_class_that_falls_names_those_that_may_preempt_it(tmp_path):
    preempts = "preemption: {withinClusterQueue: LowerPriority}"
    effect = (
        "it now ranks below batch (100) and spare (10), which may now preempt it from ClusterQueue pool; "
        "it is the class of Job research/train"
    )
    assert listed(tmp_path, project(preempts), project(preempts, urgent=1)) == [
        ("urgent", "priority", "1000", "1", effect)
    ]


def test_a_workload_that_changes_class_is_listed(tmp_path):
    [(name, _, before, after, effect)] = listed(tmp_path, project(named="spare"), project(named="urgent"))
    assert (name, before, after) == ("train", "spare (10)", "urgent (1000)")
    assert effect.startswith("it now ranks above batch (100) and spare (10) in the order of admission")


def test_the_text_names_the_change_in_its_last_line(tmp_path):
    changed(tmp_path, project(), project("queueingStrategy: StrictFIFO"))
    result = run("diff", "HEAD", folder=tmp_path)
    assert result.exit_code == 0
    assert "ClusterQueue pool: queueingStrategy BestEffortFIFO -> StrictFIFO  (queues.yaml:1)" in result.stdout
    assert ": 1 change to preemption or order\n" in result.stdout


def test_the_map_shows_the_same_for_each_queue(tmp_path):
    write_files(tmp_path, project("preemption: {reclaimWithinCohort: LowerPriority}"))
    nodes = json.loads(run("map", "--format", "json", folder=tmp_path).stdout)["nodes"]
    effects = {node["name"]: [each["effect"] for each in node["preemption"]] for node in nodes if node["preemption"]}
    assert effects == {
        "pool": ["may preempt workloads of lower priority in other, to take back its quota"],
        "other": ["cannot take back the quota that it lends to pool"],
    }
    for format in ("text", "html", "mermaid"):
        assert effects["other"][0] in run("map", "--format", format, folder=tmp_path).stdout

"""Settings of a queue that do nothing, and quota that it lends for good."""

import pytest

from tests.resolve.objects import KUEUE, cluster_queue, flavor, local_queue, together
from tests.support import check

RECLAIMS = "cohortName: labs\n  preemption: {reclaimWithinCohort: Any}"
CONFIGURATION = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n"
FAIR = CONFIGURATION + "fairSharing: {preemptionStrategies: [LessThanInitialShare]}\n"


def found(*documents, **options):
    findings = check(together(*documents, flavor(), flavor("t4")), **options)
    return [(each["severity"], each["rule"], each["line"]) for each in findings]


def test_a_weight_does_nothing_with_fair_sharing_off():
    weighted = cluster_queue(more=f"{RECLAIMS}\n  fairSharing: {{weight: 2}}")
    assert found(weighted) == [("warning", "setting-has-no-effect", 17)]
    assert found(weighted, CONFIGURATION, closed_world=False) == [("warning", "setting-has-no-effect", 17)]
    assert found(weighted, FAIR) == []


def test_a_weight_is_left_alone_if_it_is_the_default_or_the_configuration_is_out_of_view():
    assert found(cluster_queue(more=f"{RECLAIMS}\n  fairSharing: {{weight: 1}}")) == []
    assert found(cluster_queue(more=f"{RECLAIMS}\n  fairSharing: {{weight: 2}}"), closed_world=False) == []


def test_a_cohorts_weight_needs_fair_sharing_too():
    cohort = f"{KUEUE}kind: Cohort\nmetadata: {{name: labs}}\nspec: {{parentName: all, fairSharing: {{weight: 3}}}}\n"
    assert found(cohort) == [("warning", "setting-has-no-effect", 4)]
    assert found(cohort, FAIR) == []


@pytest.mark.parametrize("setting", ["preemption: {reclaimWithinCohort: Any}", "fairSharing: {weight: 2}"])
def test_reclaiming_and_weights_do_nothing_without_a_cohort(setting):
    assert found(cluster_queue(more=setting), FAIR) == [("warning", "setting-has-no-effect", 15)]
    assert found(cluster_queue(more=f"{setting}\n  cohortName: $COHORT"), FAIR, closed_world=False) == []


def test_fair_sharing_replaces_borrow_within_cohort():
    policy = "preemption: {reclaimWithinCohort: Any, borrowWithinCohort: {policy: LowerPriority}}"
    queue = cluster_queue(more=f"{policy}\n  cohortName: labs")
    assert found(queue, FAIR) == [("warning", "setting-has-no-effect", 15)]
    assert found(queue) == []


def test_a_local_queues_weight_needs_admission_by_usage():
    weighted = local_queue() + "  fairSharing: {weight: 2}\n"
    assert found(weighted, cluster_queue()) == [("warning", "setting-has-no-effect", 8)]
    assert found(weighted, cluster_queue(more="admissionScope: {admissionMode: UsageBasedAdmissionFairSharing}")) == []


def test_a_queue_that_lends_and_never_reclaims_gets_a_note():
    lender, borrower = cluster_queue(more="cohortName: labs"), cluster_queue("other", more=RECLAIMS)
    assert found(lender, borrower) == [("note", "lent-quota-not-reclaimed", 15)]
    assert found(lender) == []
    assert found(lender.replace("  namespaceSelector: {}\n", ""), borrower) == []


def test_a_queue_that_keeps_all_its_quota_gets_no_note():
    lender = cluster_queue(more="cohortName: labs").replace("nominalQuota: 8", "nominalQuota: 0")
    lender = lender.replace("64}", "64, lendingLimit: 0}").replace("1Ti}", "1Ti, lendingLimit: 0}")
    assert found(lender, cluster_queue("other", more=RECLAIMS)) == []


def test_a_cohort_that_shares_nothing_is_one_warning():
    queues = cluster_queue(more=RECLAIMS), cluster_queue("other", flavor="t4", more=RECLAIMS)
    assert found(*queues) == [("warning", "cohort-shares-no-flavor", 15)]
    assert found(*queues, cluster_queue("third", flavor="t4", more=RECLAIMS)) == [
        ("note", "cohort-shares-no-flavor", 15)
    ]


@pytest.mark.parametrize("others", [["other"], ["other", "third"]])
def test_a_misspelt_flavor_is_not_also_reported_as_one_that_is_not_shared(others):
    queues = [*(cluster_queue(name, more=RECLAIMS) for name in others), cluster_queue(flavor="a1oo", more=RECLAIMS)]
    assert [rule for _, rule, _ in found(*queues)] == ["flavor-not-found"]

"""One cause is one finding, and its help agrees with its message."""

from tests.resolve.objects import KUEUE, cluster_queue, flavor, job, local_queue, together
from tests.support import check


def queue_with(groups):
    rows = ""
    for covered, flavors, resources in groups:
        quotas = ", ".join(f"{{name: {name}, nominalQuota: 8}}" for name in resources)
        rows += f"  - coveredResources: [{', '.join(covered)}]\n    flavors:\n"
        rows += "".join(f"    - {{name: {name}, resources: [{quotas}]}}\n" for name in flavors)
    return f"{KUEUE}kind: ClusterQueue\nmetadata: {{name: pool}}\nspec:\n  resourceGroups:\n{rows}"


def test_resources_in_four_groups_are_one_finding():
    both = ("cpu", "memory")
    [finding] = check(queue_with([(both, [name], both) for name in "abcd"]))
    assert (finding["rule"], finding["line"]) == ("duplicate-entry", 9)
    assert "it covers cpu and memory in 4 resource groups" in finding["message"]
    assert {each["line"] for each in finding["related"]} == {6, 9, 12, 15}


def test_a_name_that_is_listed_three_times_is_one_finding():
    [finding] = check(queue_with([(["cpu"], "aaa", ["cpu"])]))
    assert (finding["rule"], finding["line"]) == ("duplicate-entry", 9)
    assert [each["line"] for each in finding["related"]] == [8, 10]


def test_a_slip_in_covered_resources_is_one_finding_for_all_the_flavors():
    [finding] = check(queue_with([(["cpu", "memroy"], "abc", ["cpu", "memory"])]))
    assert (finding["rule"], finding["line"]) == ("flavor-resources-mismatch", 8)
    assert [each["line"] for each in finding["related"]] == [6, 9, 10]


def test_help_names_the_queues_own_quota_where_some_is_borrowed():
    labs = "cohortName: labs\n  preemption: {reclaimWithinCohort: Any}"
    cluster = cluster_queue(more=labs), cluster_queue("other", 4, more=labs), flavor(), local_queue()
    [finding] = check(together(job(16), *cluster))
    assert finding["message"].endswith("it needs 16 nvidia.com/gpu, and at most 12 can be had")
    assert finding["help"] == "ask for at most 12 nvidia.com/gpu, or raise the queue's own quota from 8 to 12"

"""A ClusterQueue that is alone in its cohort because the cohort's name is misspelt."""

from collections import defaultdict

from kqlint.cluster.view import Listing, View
from kqlint.kube.reasons import Message, Notes, Reason
from kqlint.model.flavors import Reference
from kqlint.model.queues import ClusterQueue, read_cluster_queue
from kqlint.text.near_miss import is_near_miss
from kqlint.text.words import suggesting

# Each lone queue is compared with every cohort, so past this many the check is left out.
_MOST_COHORTS = 200


def misspelt_cohort(queue: ClusterQueue, view: View) -> Notes:
    """A cohort needs no object of its own, so Kueue takes any name for a new one."""
    own = queue.parent
    if own is None or type(own.name) is not str or len(view.cohort(queue.manifest).items) > 1:
        return ()
    members = view.every("ClusterQueue", queue.manifest).derive(_members_by_cohort)
    if own.name not in members or len(members) > _MOST_COHORTS:
        return ()
    names = list(members)
    for name, others in members.items():
        # Of two queues that are each alone, the later one is taken to have the typo.
        if is_near_miss(own.name, name) and (len(others) > 1 or names.index(name) < names.index(own.name)):
            says = Message(queue.manifest.title, "can neither borrow nor lend", f"it is alone in cohort {own.name}")
            related = (others[0].at.at(label="a cohort with a similar name"),)
            return (Reason("cohort-name-misspelt", says, own.at, suggesting(name, quoted=True), related).as_remark(),)
    return ()


def _members_by_cohort(queues: Listing) -> dict[str, list[Reference]]:
    members = defaultdict(list)
    for manifest in queues.items:
        cohort = read_cluster_queue(manifest).parent
        if cohort and type(cohort.name) is str:
            members[cohort.name].append(cohort)
    return dict(members)

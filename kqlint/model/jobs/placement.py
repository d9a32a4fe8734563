"""What an operator asks of its pods' placement, beyond what their templates say."""

from typing import NamedTuple

from kqlint.kube.manifest import FieldRef


class StartDependency(NamedTuple):
    """The pods of `pod_set` are made only once those of `on` are ready or, with `complete`, have ended."""

    pod_set: str
    on: str
    complete: bool = False


class ExclusiveGroups(NamedTuple):
    """`groups` groups of pods, each of which takes a whole domain of the node label that `key_at` names.

    `members` is how many pods of each pod set are in one group, and `noun` what the operator calls a group.
    """

    key_at: FieldRef
    groups: int
    members: tuple[tuple[str, int], ...]
    noun: str

"""The words of a name or a path, and the environment, such as prod or staging, that they name."""

import re

_SPELLINGS = {
    **dict.fromkeys(("prod", "production", "prd"), "prod"),
    **dict.fromkeys(("staging", "stage", "stg"), "staging"),
    **dict.fromkeys(("dev", "development"), "dev"),
    **{name: name for name in ("qa", "uat", "preprod", "sandbox")},
}
ENVIRONMENTS = frozenset(_SPELLINGS.values())


def words_in(text: str) -> set[str]:
    """Each environment has one spelling among them."""
    return {_SPELLINGS.get(word, word) for word in re.findall(r"[a-z0-9]+", text.lower())}


def are_other_environments(first: set[str], second: set[str]) -> bool:
    """Whether each names an environment, and not the same one."""
    ours, theirs = first & ENVIRONMENTS, second & ENVIRONMENTS
    return bool(ours and theirs) and ours.isdisjoint(theirs)

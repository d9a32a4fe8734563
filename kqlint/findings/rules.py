"""The rules, as their pages describe them."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from kqlint.bundled import RULES, rule_ids
from kqlint.errors import CannotRun
from kqlint.text.words import closest


class Rule(NamedTuple):
    """`severity` is the usual one; a finding is milder where its evidence is incomplete."""

    id: str
    summary: str
    severity: str
    gate: str
    page: str


def read_rule(rule_id: str) -> Rule:
    require_rules([rule_id])
    with open(os.path.join(RULES, f"{rule_id}.md"), encoding="utf-8") as file:
        page = file.read()
    facts = dict(re.findall(r"(?m)^- (Severity|Gate): (.+)$", page))
    return Rule(rule_id, " ".join(page.split("\n\n")[1].split()), facts["Severity"], facts["Gate"], page)


def all_rules() -> list[Rule]:
    return [read_rule(rule_id) for rule_id in rule_ids()]


def rule_advice(misspelt: str) -> str:
    meant = closest(misspelt, rule_ids())
    return f"did you mean `{meant}`?" if meant else "`kqlint rules` lists the rules"


def require_rules(wanted: Iterable[str]) -> None:
    for rule_id in wanted:
        if rule_id not in rule_ids():
            raise CannotRun(f"there is no rule `{rule_id}`: {rule_advice(rule_id)}")

"""`rules`: the list, and one rule's page."""

from collections.abc import Sequence

from kqlint.findings.rules import Rule
from kqlint.report.json_format import dumped
from kqlint.report.style import Paint

_HEADINGS = {
    "apply": "Apply: the API server refuses it, or warns of it",
    "admit": "Admit: Kueue holds it",
    "create pods": "Create pods: its pods are refused",
    "schedule": "Schedule: its pods stay Pending",
    "none": "Files and comments",
}


def render_rule_list(rules: Sequence[Rule], paint: Paint) -> str:
    width = max(len(rule.id) for rule in rules)
    lines = []
    for gate, heading in _HEADINGS.items():
        rows = [rule for rule in rules if rule.gate == gate]
        lines.append(paint(heading, "bold"))
        lines += [f"  {rule.id:{width}}  {paint(f'{rule.severity:7}', rule.severity)}  {rule.summary}" for rule in rows]
        lines.append("")
    return "\n".join([*lines, "`kqlint rules ID` shows a rule's page.", ""])


def render_page(rule: Rule, paint: Paint) -> str:
    lines = rule.page.splitlines()
    return "".join(f"{paint(line, 'bold' if line.startswith('## ') or line is lines[0] else '')}\n" for line in lines)


def render_rules_json(rules: Sequence[Rule], with_pages: bool, paint: Paint) -> str:
    return dumped({"rules": [{k: v for k, v in rule._asdict().items() if with_pages or k != "page"} for rule in rules]})

"""`kqlint rules`."""

from functools import partial

import click

from kqlint.bundled import rule_ids
from kqlint.cli.options import format_option, output_option
from kqlint.cli.output import emit
from kqlint.findings.rules import all_rules, read_rule
from kqlint.report.rule_pages import render_page, render_rule_list, render_rules_json


def _complete(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    return [rule_id for rule_id in rule_ids() if rule_id.startswith(typed)]


@click.command(short_help="List the rules, or show one rule's page.")
@click.argument("rule_id", required=False, metavar="[ID]", shell_complete=_complete)
@format_option("text", "json")
@output_option
def rules(rule_id: str | None, format_name: str | None, output: str | None) -> None:
    """List the rules, or show the page of the rule ID: what happens, why, and a bad and a good example."""
    chosen = [read_rule(rule_id)] if rule_id else all_rules()
    if format_name == "json":
        emit(partial(render_rules_json, chosen, bool(rule_id)), output)
    elif rule_id:
        emit(partial(render_page, chosen[0]), output)
    else:
        emit(partial(render_rule_list, chosen), output)

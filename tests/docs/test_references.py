"""What the pages name exists, and what exists is on a page."""

import re
from urllib.parse import urlsplit

import click
import pytest
import yaml

from kqlint.bundled import rule_ids
from kqlint.cli.commands import cli
from kqlint.kube.target import DEFAULT_KUBERNETES, DEFAULT_KUEUE, show_version
from tests.docs.pages import PAGES, blocks, code_spans, every_page, inlines, tokens
from tests.support import ROOT

OPTION = r"(?<![\w-])--[a-z][a-z-]*"
COMMANDS = {name: cli.get_command(click.Context(cli), name) for name in cli.list_commands(click.Context(cli))}
OPTIONS = {name: {flag for each in command.params for flag in each.opts} for name, command in COMMANDS.items()}
HOOKS = {hook["id"] for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}
# These pages also name the options and results of the programs that kqlint is measured with.
MANUAL = [page for page in PAGES if page not in ("docs/accuracy.md", "docs/speed.md")]
OTHERS_OPTIONS = {"--api", "--feature-gates", "--node-labels", "--register-with-taints", "--set"}
OTHERS_NAMES = {
    *("kai-scheduler", "kube-node-lease", "kube-public", "kube-system", "node-template", "sample-policies"),
    *("apt-get", "fail-on", "kube-apiserver", "kubernetes-validate", "lint-imports", "max-exec-time-seconds"),
    *(
        "ephemeral-storage",
        "not-ready",
        "sarif-file",
        "team-a",
        "team-b",
        "working-directory",
        "x-kubernetes-validations",
    ),
}


def links(page):
    targets = (urlsplit(each.attrs.get("href") or each.attrs.get("src") or "") for each in inlines(page))
    return [(each.path, each.fragment) for each in targets if (each.path or each.fragment) and not each.scheme]


def anchors(page):
    parts = tokens(page)
    headings = (parts[index + 1].content for index, token in enumerate(parts) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_to_a_file_and_a_heading(page):
    for path, fragment in links(page):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        assert not fragment or fragment in anchors(target), f"{path}#{fragment}"


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {path for path, _ in links("README.md")} == {"README.md"}


@every_page
def test_the_source_paths_that_a_page_names_exist(page):
    paths = [span for span in code_spans(page) if re.fullmatch(r"(kqlint|tools|tests|rules|schemas)/[\w./-]*", span)]
    assert [path for path in paths if path != "kqlint/v1" and not (ROOT / path).exists()] == []


@every_page
def test_each_kqlint_command_line_uses_its_own_options(page):
    lines = [*code_spans(page), *"".join(blocks(page, "sh", "bash", "console", "yaml")).splitlines()]
    for line in lines:
        for command, rest in re.findall(r"(?:^|[$|-] |dev\.py )kqlint ([a-z]+)\b([^|#]*)", line):
            assert command in COMMANDS, line
            assert set(re.findall(OPTION, rest)) <= OPTIONS[command] | {"--help"}, line


@pytest.mark.parametrize("page", MANUAL)
def test_the_options_that_a_page_names_exist(page):
    named = {flag for span in code_spans(page) if span.startswith("--") for flag in re.findall(OPTION, span)}
    assert named - set().union(*OPTIONS.values(), OTHERS_OPTIONS) == set()


@pytest.mark.parametrize("page", MANUAL)
def test_the_rules_policies_and_hooks_that_a_page_names_exist(page):
    named = {span for span in code_spans(page) if re.fullmatch(r"[a-z]+(-[a-z]+)+", span)}
    named |= set(re.findall(r"(?:error|warning|ignore)\[([a-z-]+)\]", (ROOT / page).read_text(encoding="utf-8")))
    policies = {path.stem for path in ROOT.glob("rules/policies/*")}
    assert named - {*rule_ids(), *policies, *HOOKS, *OTHERS_NAMES} == set()


def test_every_option_is_documented():
    code = [text for page in MANUAL for text in (*code_spans(page), *blocks(page, "sh"))]
    flags = {flag for flags in OPTIONS.values() for flag in flags if flag.startswith("--")}
    assert flags - set(re.findall(OPTION, " ".join(code))) == set()


@pytest.mark.parametrize("page", ["README.md", "docs/ci.md"])
def test_the_pre_commit_config_names_a_real_hook(page):
    (config,) = blocks(page, 'yaml title=".pre-commit-config.yaml"')
    assert yaml.safe_load(config)["repos"][0]["hooks"][0]["id"] in HOOKS


@pytest.mark.parametrize("page", ["README.md", "docs/versions.md"])
def test_the_newest_releases_are_those_that_kqlint_knows(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    assert f"Kueue 0.14 to {show_version(DEFAULT_KUEUE)}" in text
    assert f"Kubernetes 1.25 to {show_version(DEFAULT_KUBERNETES)}" in text


def test_the_architecture_lists_the_layers_that_the_import_linter_holds():
    held = re.findall(r'"(\w+)"', (ROOT / "pyproject.toml").read_text().split("\nlayers = ")[1].split("]")[0])
    assert re.findall(r"(?m)^\| `([a-z]+)` \|", (ROOT / "docs" / "architecture.md").read_text()) == held


def test_contributing_has_the_command_that_made_the_lock():
    assert (ROOT / "requirements.lock").read_text().splitlines()[1].lstrip("# ") + "\n" in blocks(
        "CONTRIBUTING.md", "sh"
    )

"""Runs each `$ kqlint` of a `console` block, and each `pycon` block, from the root. An `sh` block is not run."""

import doctest
import re
import shlex

import pytest

from tests.docs.pages import PAGES, assert_shows, blocks
from tests.engine.map.projects import queues
from tests.support import ROOT, inside, needs, run, write_files

COMMANDS = [
    pytest.param(
        command, shown, id=f"{page}: {command}", marks=needs("helm", "kustomize") if "gitops" in command else ()
    )
    for page in PAGES
    for block in blocks(page, "console")
    for command, shown in re.findall(r"(?ms)^\$ kqlint ([^\n]*)\n(.*?)(?=^\$ |\Z)", block)
]
REACHES_OUT = re.compile(r"^(snapshot|migrate)\b| (--fix|--write-baseline|--report|--output|-o)\b")


@pytest.mark.parametrize(("command", "shown"), COMMANDS)
def test_a_command_prints_what_its_page_shows(command, shown):
    assert not REACHES_OUT.search(command), "a command that writes files or asks a cluster belongs in an `sh` block"
    result = run(*shlex.split(command, comments=True), folder=ROOT)
    assert_shows(shown, result.output)


@pytest.mark.parametrize("printed", ["a\nb\n", "a\nc\nd\n", "ab\nc\n", "z\na\nc\n"])
def test_output_that_differs_from_the_page_is_noticed(printed):
    assert_shows("a\n...\nc\n", "a\nb\nb\nc\n")
    with pytest.raises(AssertionError):
        assert_shows("a\n...\nc\n", printed)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")])
def test_the_python_on_a_page_gives_what_it_shows(page):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, page, 0)
    with inside(ROOT):
        failed, tried = doctest.DocTestRunner(verbose=False).run(test)
    assert tried and not failed


def test_the_readme_opens_with_a_finding_and_the_two_commands():
    screen = "\n".join((ROOT / "README.md").read_text(encoding="utf-8").splitlines()[:30])
    for part in ("error[", "python3 tools/dev.py kqlint check examples", "python3 tools/dev.py pytest"):
        assert part in screen


def test_migrate_prints_what_its_page_shows(tmp_path):
    head = "apiVersion: kueue.x-k8s.io/v1beta1\nkind: {}\nmetadata:\n  name: {}\nspec:\n".format
    check = head("AdmissionCheck", "budget") + "  controllerName: example.com/budget\n  retryDelayMinutes: 5\n"
    queue = head("ClusterQueue", "gpu") + "  admissionChecks: {{ checks }}\n"
    write_files(tmp_path, {"queues/checks.yaml": check, "templates/queue.yaml": queue})
    (shown,) = blocks("docs/upgrading-kueue.md", 'text title="kqlint migrate"')
    assert_shows(shown, run("migrate", ".", folder=tmp_path).stdout)


def test_a_pinned_release_is_named_as_its_page_shows(tmp_path):
    pin = "resources:\n- https://github.com/kubernetes-sigs/kueue/releases/download/v0.14.2/manifests.yaml\n"
    write_files(tmp_path, {"install/kustomization.yaml": pin, "queues.yaml": queues()})
    (shown,) = blocks("docs/versions.md", 'text title="with a pinned release"')
    assert_shows(f"...\n{shown}...\n", run("check", ".", folder=tmp_path).stdout)

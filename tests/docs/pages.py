"""The manual's pages, and their parts."""

import re

import pytest
from markdown_it import MarkdownIt

from tests.support import ROOT

PAGES = ["README.md", "CONTRIBUTING.md", *(f"docs/{path.name}" for path in sorted(ROOT.glob("docs/*.md")))]

every_page = pytest.mark.parametrize("page", PAGES)


def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def inlines(page):
    return [child for token in tokens(page) for child in token.children or ()]


def code_spans(page):
    return [each.content for each in inlines(page) if each.type == "code_inline"]


def blocks(page, *kinds):
    """The fenced blocks that open with one of these, such as `console` or `text title="kqlint migrate"`."""
    fences = (token for token in tokens(page) if token.type == "fence")
    return [fence.content for fence in fences if fence.info in kinds or fence.info.partition(" ")[0] in kinds]


def assert_shows(shown, printed):
    """A line of `...` stands for any lines."""
    pattern = "".join("(?:.*\n)*?" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines())
    assert re.fullmatch(pattern, printed), f"The page shows:\n{shown}\nkqlint prints:\n{printed}"

"""The Bad and Good examples of a rule's page, as files."""

import re


def section(page, heading):
    found = re.search(rf"(?ms)^## {heading}\n(.*?)(?=^## |\Z)", page)
    return found[1] if found else ""


def example_files(page, heading):
    text = section(page, "Given") + section(page, heading)
    files = {}
    for title, content in re.findall(r'(?ms)^```\w+(?: title="(.+?)")?\n(.*?)^```$', text):
        name = title or "example.yaml"
        files[name] = f"{files[name]}---\n{content}" if name in files else content
    return files

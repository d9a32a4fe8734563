"""Scratch git repositories."""

import json
import os
import shutil
import subprocess

from tests.support import ROOT, run, write_files

_SETTINGS = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false", "protocol.file.allow=always"]


def git(folder, *arguments):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    command = ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True, text=True).stdout


def commit(folder, files=None):
    write_files(folder, files or {})
    if not (folder / ".git").exists():
        git(folder, "init", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message=change")
    return folder


def from_examples(folder):
    shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    return commit(folder)


def halve_the_a100_quota(folder):
    path = folder / "queues" / "research.yaml"
    text = path.read_text()
    assert text.count("nominalQuota: 8\n") == 1
    path.write_text(text.replace("nominalQuota: 8\n", "nominalQuota: 4\n"))


def diff(folder, *arguments, revision="HEAD"):
    result = run("diff", revision, "--format", "json", *arguments, folder=folder)
    assert result.exit_code in (0, 1), result.stderr
    found = json.loads(result.stdout)
    assert result.exit_code == found["worse"]
    return found


def changed(folder, before, after, *arguments):
    """The diff from the files `before` to those `after`, in which None deletes one."""
    commit(folder, before)
    for name in [name for name, content in after.items() if content is None]:
        (folder / name).unlink()
    write_files(folder, {name: content for name, content in after.items() if content is not None})
    return diff(folder, *arguments)


def verdicts(found):
    return [(each["object"]["name"], each["direction"], each["before"], each["after"]) for each in found["verdicts"]]


def is_empty(found):
    sections = ("verdicts", "moves", "quotas", "deletedReferences", "immutableEdits", "fileFaults")
    return not any(found[section] for section in sections)

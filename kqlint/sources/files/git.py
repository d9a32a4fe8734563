"""Reading commits with the `git` program. The working tree and the index are never touched."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.errors import CannotRun

LINK_MODE, SUBMODULE_MODE = "120000", "160000"
# A hook is started with these set for its own repository and folder.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_FILES_AT_ONCE = 2000


class TreeEntry(NamedTuple):
    """A file, link or submodule of a commit. `path` is where the working tree of `repository` would have it."""

    repository: str
    path: str
    mode: str
    object_id: str


def find_commit(name: str, repository: str) -> str:
    """Its id, or "" if git does not know the name."""
    found = _run(repository, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    return "" if found.returncode else found.stdout.decode().strip()


def resolve_revision(name: str, repository: str) -> str:
    """The commit that the user means. `main...` is the one at which HEAD left `main`, as in `git diff`."""
    is_shallow = _output(repository, "rev-parse", "--is-shallow-repository").strip() == b"true"
    branch = name.removesuffix("...")
    commit = find_commit(branch, repository)
    problem = f"git knows no revision {branch}"
    if commit and branch != name:
        commit = _run(repository, "merge-base", commit, "HEAD").stdout.decode().strip()
        problem = f"git finds no commit that {branch} and HEAD share"
    if commit:
        return commit
    if ".." in branch:
        advice = "name one revision, which is compared with the working tree; `main...` is where HEAD left main"
    elif is_shallow:
        advice = (
            "this clone is shallow, so fetch the history with `git fetch --unshallow`, and the branch if it is missing "
            "(in CI: `fetch-depth: 0` for GitHub's checkout, `GIT_DEPTH: 0` in GitLab)"
        )
    elif not find_commit("HEAD", repository):
        advice = "this repository has no commit yet, so make one first"
    else:
        advice = "check the name with `git branch --all`, or `git fetch` it; a remote branch is written origin/main"
    raise CannotRun(f"{problem}: {advice}")


def tree_entries(repository: str, commit: str) -> Iterator[TreeEntry]:
    for line in _output(repository, "ls-tree", "-r", "-z", "--full-tree", commit).split(b"\0")[:-1]:
        facts, _, name = line.partition(b"\t")
        mode, _, object_id = facts.decode().split()
        yield TreeEntry(repository, _in_repository(name, repository), mode, object_id)


def read_blobs(repository: str, entries: Sequence[TreeEntry]) -> Iterator[tuple[str, bytes]]:
    """The path and content of each."""
    for first in range(0, len(entries), _FILES_AT_ONCE):
        batch = entries[first : first + _FILES_AT_ONCE]
        request = "".join(f"{entry.object_id}\n" for entry in batch)
        answer = _output(repository, "cat-file", "--batch", stdin=request.encode())
        end = -1
        for entry in batch:
            start = answer.index(b"\n", end + 1) + 1
            size = answer[end + 1 : start].split()[-1]
            if not size.isdigit():
                raise CannotRun(f"this clone lacks the file {entry.object_id}: run `git fetch --refetch`")
            end = start + int(size)
            yield entry.path, answer[start:end]


def sparse_entries(repository: str) -> list[TreeEntry]:
    """The files of the index that a sparse checkout leaves out of the working tree."""
    entries = []
    for line in _output(repository, "ls-files", "-z", "-t", "--stage").split(b"\0"):
        if line.startswith(b"S 100"):
            facts, _, name = line.partition(b"\t")
            _, mode, object_id, _ = facts.decode().split()
            entries.append(TreeEntry(repository, _in_repository(name, repository), mode, object_id))
    return [entry for entry in entries if not os.path.lexists(entry.path)]


def ignored_paths(repository: str) -> list[str]:
    """The files and folders of the working tree that git ignores."""
    listed = _output(repository, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return [_in_repository(name, repository) for name in listed.split(b"\0")[:-1]]


def _in_repository(name: bytes, repository: str) -> str:
    return os.path.normpath(os.path.join(repository, os.fsdecode(name)))


def _run(repository: str, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    try:
        return subprocess.run(["git", *arguments], cwd=repository, env=environment, input=stdin, capture_output=True)
    except OSError as error:
        raise CannotRun(f"diff needs git on PATH, and it could not be run: {error.strerror}") from error


def _output(repository: str, *arguments: str, stdin: bytes = b"") -> bytes:
    done = _run(repository, *arguments, stdin=stdin)
    if done.returncode:
        raise CannotRun(f"git cannot read {repository}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout

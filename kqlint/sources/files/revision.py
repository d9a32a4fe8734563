"""A git revision's manifests in a scratch folder. Git is only asked to read: the tree and index stay as they are."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from kqlint.errors import CannotRun
from kqlint.sources.config.settings import start_folder
from kqlint.sources.files.listing import (
    KUSTOMIZATION_NAMES,
    MANIFEST_ENDINGS,
    TEMPLATE_ENDINGS,
    folders_above,
    is_within,
    nearest_with,
)
from kqlint.sources.options import Options
from kqlint.sources.scope import project_root

_LINK, _SUBMODULE = "120000", "160000"
_ENDINGS = (*MANIFEST_ENDINGS, *TEMPLATE_ENDINGS, ".gitignore")
_BUILD_FILES = KUSTOMIZATION_NAMES | {"Chart.yaml"}
# A hook is started with these set for its own repository and folder.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_FILES_AT_ONCE = 2000


class Revision(NamedTuple):
    """`folder` is to the commit what `top` is to the working tree."""

    name: str
    commit: str
    top: str
    folder: str

    def then(self, path: str) -> str:
        """Where a path of the working tree is in the copy. One outside the repository is the same for both."""
        for each in (os.path.abspath(path), os.path.realpath(path)):
            if is_within(each, self.top):
                return self.folder + each[len(self.top) :]
        return os.path.abspath(path)

    def now(self, path: str) -> str:
        return self.top + path[len(self.folder) :] if is_within(path, self.folder) else path

    def options(self, given: Options) -> Options:
        """The same question, put to the copy. A config or policy that is new is taken as it is today."""
        paths = tuple(map(self.then, given.paths or [project_root(given) or self.top]))
        context = tuple(map(self.then, given.context))
        for path in (*paths, *context):
            if not os.path.exists(path):
                _make_empty(path, self.folder)

        def older(path: str) -> str:
            return self.then(path) if os.path.exists(path) and os.path.exists(self.then(path)) else path

        config = given.config and older(given.config)
        return given._replace(paths=paths, context=context, config=config, policies=tuple(map(older, given.policies)))


class _Entry(NamedTuple):
    mode: str
    object_id: str
    path: str


@contextmanager
def copy_of(name: str, options: Options) -> Iterator[Revision]:
    start = start_folder(options.paths)
    top = nearest_with(".git", start)
    if top is None:
        raise CannotRun(f"{start} is not in a git repository, so there is no revision {name} to compare with")
    commit = _resolve(name, top)
    with tempfile.TemporaryDirectory(prefix="kqlint-") as scratch:
        revision = Revision(name, commit, top, os.path.realpath(scratch))
        named = (*options.paths, *options.context, *options.policies, *filter(None, [options.config]))
        _copy(top, commit, revision, frozenset(map(revision.then, named)))
        yield revision


def _run(top: str, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    try:
        return subprocess.run(["git", *arguments], cwd=top, env=environment, input=stdin, capture_output=True)
    except OSError as error:
        raise CannotRun(f"diff needs git on PATH, and it could not be run: {error.strerror}") from error


def _git(top: str, *arguments: str, stdin: bytes = b"") -> bytes:
    done = _run(top, *arguments, stdin=stdin)
    if done.returncode:
        raise CannotRun(f"git cannot read {top}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def _commit(name: str, top: str) -> str:
    found = _run(top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    return "" if found.returncode else found.stdout.decode().strip()


def _resolve(name: str, top: str) -> str:
    """`main...` is the commit at which HEAD left `main`, as in `git diff`."""
    is_shallow = _git(top, "rev-parse", "--is-shallow-repository").strip() == b"true"
    branch = name.removesuffix("...")
    commit = _commit(branch, top)
    problem = f"git knows no revision {branch}"
    if commit and branch != name:
        commit = _run(top, "merge-base", commit, "HEAD").stdout.decode().strip()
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
    elif not _commit("HEAD", top):
        advice = "this repository has no commit yet, so make one first"
    else:
        advice = "check the name with `git branch --all`, or `git fetch` it; a remote branch is written origin/main"
    raise CannotRun(f"{problem}: {advice}")


def _copy(top: str, commit: str, revision: Revision, named: frozenset[str]) -> None:
    folder = revision.then(top)
    os.makedirs(os.path.join(folder, ".git"), exist_ok=True)
    entries = list(_entries(top, commit, folder))
    builds = {os.path.dirname(each.path) for each in entries if os.path.basename(each.path) in _BUILD_FILES}

    def is_input(path: str) -> bool:
        """A chart or a kustomization may read a file of any kind."""
        return bool(builds) and not builds.isdisjoint(folders_above(path))

    files = [
        each
        for each in entries
        if each.mode not in (_LINK, _SUBMODULE)
        and (each.path.lower().endswith(_ENDINGS) or each.path in named or is_input(each.path))
    ]
    try:
        for entry, content in _contents(top, files):
            if _make_room(entry.path, revision.folder):
                with open(entry.path, "wb") as file:
                    file.write(content)
        for entry, content in _contents(top, [each for each in entries if each.mode == _LINK]):
            target = os.path.join(os.path.dirname(revision.now(entry.path)), os.fsdecode(content))
            if _make_room(entry.path, revision.folder):
                os.symlink(revision.then(target), entry.path)
        for path in _ignored(top):
            if os.path.isdir(os.path.dirname(revision.then(path))) and _make_room(revision.then(path), revision.folder):
                _share(path, revision.then(path), is_input(revision.then(path)))
    except OSError as error:
        raise CannotRun(f"cannot copy {revision.name} to a scratch folder: {error.strerror}") from error
    for entry in entries:
        if entry.mode == _SUBMODULE and os.path.exists(os.path.join(revision.now(entry.path), ".git")):
            _copy_submodule(entry, revision, named)


def _copy_submodule(entry: _Entry, revision: Revision, named: frozenset[str]) -> None:
    top = revision.now(entry.path)
    if not _commit(entry.object_id, top):
        where = os.path.relpath(top)
        raise CannotRun(f"the submodule {where} lacks its commit of {revision.name}: fetch {entry.object_id} in it")
    if _make_room(entry.path, revision.folder):
        _copy(top, entry.object_id, revision, named)


def _entries(top: str, commit: str, folder: str) -> Iterator[_Entry]:
    for line in _git(top, "ls-tree", "-r", "-z", "--full-tree", commit).split(b"\0")[:-1]:
        facts, _, name = line.partition(b"\t")
        mode, _, object_id = facts.decode().split()
        yield _Entry(mode, object_id, os.path.normpath(os.path.join(folder, os.fsdecode(name))))


def _contents(top: str, entries: Sequence[_Entry]) -> Iterator[tuple[_Entry, bytes]]:
    for first in range(0, len(entries), _FILES_AT_ONCE):
        some = entries[first : first + _FILES_AT_ONCE]
        answer = _git(top, "cat-file", "--batch", stdin="".join(f"{each.object_id}\n" for each in some).encode())
        end = -1
        for entry in some:
            start = answer.index(b"\n", end + 1) + 1
            size = answer[end + 1 : start].split()[-1]
            if not size.isdigit():
                raise CannotRun(f"this clone lacks the file {entry.object_id}: run `git fetch --refetch`")
            end = start + int(size)
            yield entry, answer[start:end]


def _ignored(top: str) -> list[str]:
    listed = _git(top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return [os.path.normpath(os.path.join(top, os.fsdecode(name))) for name in listed.split(b"\0")[:-1]]


def _share(path: str, place: str, is_input: bool) -> None:
    """What git ignores is no part of a change: a local snapshot, or the charts that `helm dependency build` got."""
    if is_input and os.path.basename(path) == "charts" and os.path.isdir(path):
        shutil.copytree(path, place, symlinks=True)
    elif is_input and os.path.isfile(path):
        shutil.copyfile(path, place)  # a build follows no link that leaves the project
    else:
        os.symlink(path, place)


def _make_room(path: str, folder: str) -> bool:
    """Whether something can be made at `path`. Nothing is ever written through a link, which could lead anywhere."""
    if os.path.lexists(path) or not is_within(os.path.realpath(path), folder):
        return False
    os.makedirs(os.path.dirname(path), exist_ok=True)
    return True


def _make_empty(path: str, folder: str) -> None:
    """A path that the revision did not have stands for no files."""
    try:
        if _make_room(path, folder):
            os.mkdir(path)
    except OSError as error:
        raise CannotRun(f"cannot read {path}: {error.strerror}") from error

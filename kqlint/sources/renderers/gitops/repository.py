"""Whether a source that Flux or Argo CD names is this repository, and what a path in it leads to."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from kqlint.sources.files.listing import CONFIG_NAME, folders_above, is_within, nearest_with
from kqlint.sources.renderers.inputs import Inputs
from kqlint.text.near_miss import is_near_miss
from kqlint.text.problems import Unreadable

_DEFAULT_BRANCHES = ("", "HEAD", "main", "master", "trunk")
_SCRIPT_ENDINGS = (".tf", ".tftpl", ".hcl", ".sh", ".md", ".py", ".go", ".ts", "makefile", "justfile", ".mk")
_TOP_OF_AN_EXAMPLE = ("README.md", CONFIG_NAME)


def normal_url(url: str) -> str:
    """`git@host:team/fleet.git` and `https://host/team/fleet` are both `host/team/fleet`."""
    address = re.sub(r"^(?:[\w+]+://)?(?:[^/@]*@)?", "", url.strip().lower())
    return re.sub(r":(?:[0-9]+/|/?)", "/", address, count=1).rstrip("/").removesuffix(".git")


def fixed_folder(pattern: str) -> str:
    """The part of a path that comes before any glob or template, without `./`."""
    fixed, *varying = re.split(r"[*?\[{$]", pattern, maxsplit=1)
    path = os.path.normpath((fixed.rpartition("/")[0] if varying else fixed).lstrip("/"))
    return "" if path == "." else path


class Repository:
    """A source is known by a key: its URL, or the name of a Flux source."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self._git_top = nearest_with(".git", inputs.root, inputs.provider) or inputs.root
        self._paths: dict[str, set[str]] = defaultdict(set)
        self._tops: set[str] = set()

    @cached_property
    def _remotes(self) -> set[str]:
        """A remote that is a folder on this machine says nothing of the repository's name."""
        urls = re.findall(r"(?m)^\s*url\s*=\s*(\S+)", self._git_config())
        return {normal_url(url) for url in urls if re.match(r"(?!file:)[\w+]+://|[\w.@-]{2,}:", url)}

    def _git_config(self) -> str:
        folder = os.path.join(self._git_top, ".git")
        # In a worktree or a submodule, `.git` is a file that names the folder.
        if link := self._text(folder).removeprefix("gitdir:").strip():
            folder = os.path.join(self._git_top, link)
            folder = os.path.join(folder, self._text(os.path.join(folder, "commondir")).strip())
        return "".join(re.findall(r'(?ms)^\s*\[remote ".*?(?=^\s*\[|\Z)', self._text(os.path.join(folder, "config"))))

    def _text(self, path: str) -> str:
        try:
            return self.inputs.provider.read(os.path.normpath(path)).decode(errors="replace")
        except (OSError, Unreadable):
            return ""

    def note_path(self, key: str, path: str) -> None:
        """One path that exists here shows that a source is this repository, so that another is plainly missing."""
        folder = fixed_folder(path)
        if folder and not folder.startswith(".."):
            self._paths[key].add(folder)

    def top_of(self, key: str, url: str, file: str, bootstrap: bool = False) -> str | None:
        """The folder that a source's paths start from, or None for another repository. `file` names the source."""
        address = normal_url(url)
        if address in self._remotes:
            return self._git_top
        names = {remote.rpartition("/")[2] for remote in self._remotes}
        is_fork = address.rpartition("/")[2] in names
        paths = self._paths[key]
        if bootstrap and not paths:
            return self._git_top
        if bootstrap:
            paths = paths | {os.path.dirname(path) for path in paths if os.path.dirname(path)}
        for top in self._possible_tops(file):
            # An example in a folder of its own has the URL of the repository that it is meant to become.
            is_allowed = bootstrap or is_fork or not names or not url or top != self._git_top
            if is_allowed and any(self.inputs.provider.exists(os.path.join(top, path)) for path in paths):
                self._tops.add(top)
                return top
        is_slip = not names and any(map(self._has_similar, self._paths[key]))
        return self._git_top if is_fork or is_slip else None

    def _has_similar(self, path: str) -> bool:
        """Whether a path that does not exist is a typo of one that does."""
        folder, name = os.path.split(os.path.join(self._git_top, path))
        return any(is_near_miss(name, other) for other in self.names_in(folder))

    def _possible_tops(self, file: str) -> Iterator[str]:
        yield self._git_top
        for folder in reversed(list(folders_above(os.path.dirname(file)))):
            if folder != self._git_top and is_within(folder, self.inputs.root):
                marks = (os.path.join(folder, name) for name in _TOP_OF_AN_EXAMPLE)
                if folder == self.inputs.root or any(map(self.inputs.provider.is_file, marks)):
                    yield folder

    def may_be_only_on(self, branch: str, top: str | None, path: str) -> bool:
        """Whether a path may be on a branch of other content, such as rendered manifests: no part of it is here."""
        first = os.path.normpath(path).lstrip(os.sep).partition(os.sep)[0]
        return branch not in _DEFAULT_BRANCHES and not self.is_folder(os.path.join(top or self.inputs.root, first))

    def is_in_submodule(self, path: str) -> bool:
        listed = self._text(os.path.join(self._git_top, ".gitmodules"))
        folders = re.findall(r"(?m)^\s*path\s*=\s*(\S+)", listed)
        return any(is_within(path, os.path.join(self._git_top, folder)) for folder in folders)

    def names_in(self, folder: str) -> Sequence[str]:
        try:
            return (
                sorted(name for name, _ in self.inputs.provider.entries(folder)) if self.inputs.inside(folder) else ()
            )
        except OSError:
            return ()

    def shown(self, path: str) -> str:
        return os.path.relpath(path, self.example_of(path)).replace(os.sep, "/")

    def example_of(self, path: str) -> str:
        """The top of the repository or, in one that holds several examples, of the example that the path is in."""
        return max((top for top in self._tops if is_within(path, top)), key=len, default=self._git_top)

    def is_folder(self, path: str) -> bool:
        return self.inputs.provider.is_dir(path)

    def below(self, folder: str, depth: int = 100) -> Iterator[str]:
        """Every file and folder down to that depth. Links to folders are not followed."""
        for name in self.names_in(folder) if depth else ():
            path = os.path.join(folder, name)
            if name not in (".git", "node_modules"):
                yield path
                if self.is_folder(path) and self.inputs.inside(path) == path:
                    yield from self.below(path, depth - 1)

    def glob(self, top: str, pattern: str, star_spans_folders: bool = False) -> list[str]:
        """The files and folders that match, sorted."""
        pattern = os.path.normpath(pattern.lstrip("/"))
        start = os.path.dirname(pattern) if fixed_folder(pattern) == pattern else fixed_folder(pattern)
        depth = pattern[len(start) :].strip("/").count("/") + 1
        if star_spans_folders or "**" in pattern:
            depth = 100
        found = self.below(os.path.normpath(os.path.join(top, start)), depth)
        return sorted(path for path in found if matches(pattern, os.path.relpath(path, top), star_spans_folders))

    @cached_property
    def _scripts(self) -> list[bytes]:
        paths = (path for path in self.below(self.inputs.root) if path.lower().endswith(_SCRIPT_ENDINGS))
        return [self.inputs.read(path) or b"" for path in paths]

    def script_may_make(self, name: str) -> bool:
        """Whether Terraform, a script or a README speaks of making a ConfigMap, which may be this one."""
        makes = re.compile(rb"kubernetes_config_map|create +(?:configmap|cm)\b|\bConfigMap\b")
        words = [word.encode() for word in re.split(r"[-.]", name)]
        return any(makes.search(text) and words[-1] in text for text in self._scripts)


def matches(pattern: str, path: str, star_spans_folders: bool = False) -> bool:
    """A glob with `*`, `**`, `?`, `[a-z]` and `{a,b}`."""
    from_glob = {"**/": "(?:.*/)?", "**": ".*", "*": ".*" if star_spans_folders else "[^/]*", "?": "[^/]"}
    pieces = []
    for token in re.findall(r"\*\*/?|\[[!^]?\w[\w-]*\]|\{[^{}]*\}|.", re.sub(r"\*{3,}", "**", pattern)):
        if token.startswith("{") and len(token) > 1:
            before, _, after = pattern.partition(token)
            choices = token[1:-1].split(",")
            return any(matches(before + choice + after, path, star_spans_folders) for choice in choices)
        is_class = token.startswith("[") and len(token) > 1
        pieces.append(token.replace("[!", "[^") if is_class else from_glob.get(token, re.escape(token)))
    try:
        return re.fullmatch("".join(pieces), path.replace(os.sep, "/")) is not None
    except re.error:
        return False

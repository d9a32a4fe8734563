"""Which files a folder holds: YAML, JSON, templates and Terraform, less hidden, git-ignored and excluded ones."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from kqlint.errors import CannotRun
from kqlint.sources.files.gitignore import Patterns
from kqlint.sources.files.provider import FileProvider
from kqlint.text.problems import Unreadable

CONFIG_NAME = ".kqlint.yaml"
CHART_FILE = "Chart.yaml"
KUSTOMIZATION_NAMES = frozenset({"kustomization.yaml", "kustomization.yml", "Kustomization"})
MANIFEST_ENDINGS = (".yaml", ".yml", ".json")
_TEMPLATE_WORDS = ("template", "tpl", "tmpl", "gotmpl", "jinja", "jinja2", "envsubst", "in")
TEMPLATE_ENDINGS = (
    *(".tftpl", ".tmpl", ".j2", ".yamltpl"),
    *(f".{yaml}{joint}{word}" for yaml in ("yaml", "yml") for joint in ".-_" for word in _TEMPLATE_WORDS),
)
ENV_FILE = ".env"
TERRAFORM_ENDINGS = (".tf", ".tofu", ".tfvars", ".tf.json", ".tofu.json", ".tfvars.json", "terragrunt.hcl")
_ENDINGS = MANIFEST_ENDINGS + TEMPLATE_ENDINGS + TERRAFORM_ENDINGS
HELMFILES = frozenset({"helmfile.yaml", "helmfile.yml", "helmfile.yaml.gotmpl"})
_COMMAND_FILES = HELMFILES | {"readme", "readme.txt", "makefile", "gnumakefile", "justfile", "taskfile.yml"}
# Hidden folders that are read like any other, as their names say that they hold what is deployed.
_DEPLOYED = frozenset(
    {".argo", ".argocd", ".chart", ".charts", ".deploy", ".deployment", ".deployments", ".flux", ".gitops", ".helm"}
    | {".infra", ".k8s", ".kubernetes", ".kueue", ".kustomize", ".manifests", ".openshift"}
)
# Hidden folders in which tools keep their own state and downloads.
_OF_TOOLS = frozenset(
    {".cargo", ".direnv", ".git", ".gradle", ".hg", ".idea", ".ipynb_checkpoints", ".jj", ".kube", ".local", ".m2"}
    | {".next", ".nox", ".npm", ".pixi", ".svn", ".terraform", ".tox", ".venv", ".vscode", ".yarn"}
)

# Given an absolute path (a folder's ends in "/"): True to leave it out, False to keep it, None for no opinion.
Ignore = Callable[[str], bool | None]


def command_files(root: str, provider: FileProvider, exclude: Ignore | None) -> list[str]:
    """The scripts, guides, helmfiles and CI pipelines, which say how the manifests are applied."""
    found = walk(root, provider, exclude, _holds_commands)
    workflows, gitlab = os.path.join(root, ".github", "workflows"), os.path.join(root, ".gitlab-ci.yml")
    in_ci = [gitlab] if provider.is_file(gitlab) else []
    if provider.is_dir(workflows):
        with suppress(CannotRun):
            in_ci += walk(workflows, provider)
    return found + [path for path in in_ci if not (exclude and exclude(path))]


def _holds_commands(name: str) -> bool:
    name = name.lower()
    return name.endswith((".md", ".rst", ".sh", ".bash", ".mk")) or name in _COMMAND_FILES


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def folders_above(folder: str) -> Iterator[str]:
    """The folder itself, then each parent."""
    while True:
        yield folder
        if (parent := os.path.dirname(folder)) == folder:
            return
        folder = parent


def nearest_with(name: str, folder: str, provider: FileProvider) -> str | None:
    """The folder, or its nearest parent, that holds something of that name."""
    return next((each for each in folders_above(folder) if provider.exists(os.path.join(each, name))), None)


def patterns_in(folder: str, lines: Sequence[str]) -> Ignore:
    """Patterns in `.gitignore` syntax, relative to a folder."""
    patterns, start = Patterns(lines), folder.rstrip(os.sep) + os.sep

    def ignore(path: str) -> bool | None:
        is_below = path.startswith(start) and path != start
        return patterns.ignores(path[len(start) :].replace(os.sep, "/")) if is_below else None

    return ignore


def _gitignore(folder: str, provider: FileProvider) -> list[Ignore]:
    try:
        text = provider.read(os.path.join(folder, ".gitignore")).decode("utf-8-sig", "replace")
    except (OSError, Unreadable):
        return []
    return [patterns_in(folder, text.splitlines())]


def _inherited_ignores(folder: str, provider: FileProvider) -> list[Ignore]:
    root = nearest_with(".git", folder, provider)
    if root is None:
        return []
    above = [each for each in folders_above(folder) if is_within(each, root)][1:]
    return [ignore for each in reversed(above) for ignore in _gitignore(each, provider)]


def _ignored(path: str, ignores: Sequence[Ignore]) -> bool:
    for ignore in reversed(ignores):
        if (verdict := ignore(path)) is not None:
            return verdict
    return False


def is_git_ignored(path: str, provider: FileProvider) -> bool:
    return _ignored(path, _inherited_ignores(path, provider))


def walk(
    folder: str,
    provider: FileProvider,
    exclude: Ignore | None = None,
    wanted: Callable[[str], bool] | None = None,
    hidden: list[str] | None = None,
) -> list[str]:
    """The files under an absolute folder, sorted. Links to folders are not followed, so a loop of them is harmless.

    `wanted` picks files by their names, in place of `is_walked`. Files that are left out only because they or their
    folders are hidden are added to `hidden`, if that is given.
    """
    wanted = wanted or is_walked
    inherited = _inherited_ignores(folder, provider)
    # A folder that the user named is wanted, whatever the patterns above it say.
    inherited = [] if _ignored(folder + os.sep, inherited) else inherited
    excluded = [exclude] if exclude and not exclude(folder + os.sep) else []
    found = []
    pending = [(folder, inherited, False)]
    while pending:
        current, ignores, in_hidden = pending.pop()
        try:
            entries = dict(provider.entries(current))
        except OSError as error:
            if current == folder:
                raise CannotRun(f"cannot read {folder}: {error.strerror}") from error
            if not in_hidden:
                found.append(current)  # Listed like a file, so that whoever reads the files reports it.
            continue
        if in_hidden and (".git" in entries or "pyvenv.cfg" in entries):
            continue  # Another project's checkout, or a Python environment.
        if ".gitignore" in entries:
            ignores = ignores + _gitignore(current, provider)
        rules = ignores + excluded
        prefix = os.path.join(current, "")
        for name, file_type in entries.items():
            is_hidden = in_hidden or (name[0] == "." and name not in _DEPLOYED)
            if is_hidden and hidden is None:
                continue
            path = prefix + name
            if file_type == "folder":
                if not _belongs_to_a_tool(name, path, provider) and not _ignored(path + os.sep, rules):
                    pending.append((path, ignores, is_hidden))
                continue
            if is_hidden and hidden is not None:
                if file_type == "file" and wanted(name) and not _ignored(path, rules):
                    hidden.append(path)
                continue
            is_candidate = wanted(name) if file_type == "file" else _is_link_to_list(path, folder, provider, wanted)
            if is_candidate and not (rules and _ignored(path, rules)):
                found.append(path)
    return sorted(found)


def _is_link_to_list(path: str, walked: str, provider: FileProvider, wanted: Callable[[str], bool]) -> bool:
    """Whether it leads to a manifest, or to something unread: nowhere, or a folder that the walk does not reach."""
    target = provider.type_of(path)
    if target == "folder":
        return not is_within(provider.real_path(path), provider.real_path(walked))
    return target != "other" and wanted(os.path.basename(path))


def _belongs_to_a_tool(name: str, folder: str, provider: FileProvider) -> bool:
    """Whether it holds a tool's state, or copies of other people's code, which come with their test fixtures."""
    if name[0] == ".":
        return name in _OF_TOOLS or name.endswith("cache")
    return name == "node_modules" or (name == "vendor" and provider.is_file(os.path.join(folder, "modules.txt")))


def is_walked(name: str) -> bool:
    """Whether a file of this name is found without being named."""
    return name.lower().endswith(_ENDINGS) or name in KUSTOMIZATION_NAMES


def discover(
    paths: Sequence[str], provider: FileProvider, exclude: Ignore | None = None, hidden: list[str] | None = None
) -> list[str]:
    """The absolute files that some paths stand for, each once. A file that is named is never left out."""
    found: dict[str, None] = {}
    for path in paths:
        file_type = provider.type_of(path)
        if file_type is None:
            raise CannotRun(f"cannot read {path}: there is no such file or folder")
        absolute = os.path.abspath(path)
        found |= dict.fromkeys(
            walk(absolute, provider, exclude, hidden=hidden) if file_type == "folder" else [absolute]
        )
    return list(found)

"""Which folders are root modules, and with which variable files each is applied."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from kqlint.sources.infra.hcl.expressions import evaluate_attribute
from kqlint.sources.infra.places import InfraPlace
from kqlint.sources.infra.terraform.files import TerraformFiles, local_source
from kqlint.sources.infra.terraform.modules import ModuleRun, start_of
from kqlint.sources.infra.terraform.terragrunt import TERRAGRUNT, TerragruntFile
from kqlint.sources.infra.values import PastLimit, Value, from_document, merged, unknown
from kqlint.sources.origin import FileOrigin
from kqlint.text.read import Document, read_documents

_LOCAL_SOURCE = re.compile(rb'\bsource"?\s*[=:]\s*"(\.\.?(?:/[^"\n]*)?)"')
_ASSIGNED = re.compile(rb'(?m)^(?:([\w-]+)\s*=|\s{0,4}"([\w-]+)"\s*:)')
_SHARED_NAMES = ("common", "global", "globals", "shared", "base", "default", "defaults")
_EXAMPLE = re.compile(r"example|sample|template")


class Variant(NamedTuple):
    """One way to apply a root module. `files` set its variables, later ones winning. `name` is its own file."""

    name: str
    files: tuple[str, ...]


class _Constants:
    """The environment of a variable file, which has nothing to refer to."""

    def __init__(self, run: ModuleRun) -> None:
        self.spend = run.spend

    def lookup(self, name: str, place: InfraPlace) -> Value:
        return unknown(place)

    def call(self, name: str, arguments: list[Value], place: InfraPlace) -> None:
        return None


def folders_that_matter(files: TerraformFiles, telling: re.Pattern[bytes]) -> frozenset[str]:
    """The modules whose bytes show a telling word, and those that may call them. No file is parsed for this."""
    callers: dict[str, set[str]] = {}
    pending = []
    for folder, paths in files.by_folder.items():
        raw = b"\n".join(files.read(path) or b"" for path in paths).replace(b"\0", b"")
        if telling.search(raw):
            pending.append(folder)
        for source in _LOCAL_SOURCE.findall(raw):
            callers.setdefault(os.path.normpath(os.path.join(folder, os.fsdecode(source))), set()).add(folder)
    found: set[str] = set()
    while pending:
        folder = pending.pop()
        if folder not in found:
            found.add(folder)
            pending += callers.get(folder, ())
    return frozenset(found)


def root_modules(files: TerraformFiles, folders: frozenset[str]) -> list[str]:
    """Those that no other calls, and one of each cycle that none of them reaches."""
    calls = {
        folder: {local_source(block, folder) for block in files.module(folder)[0] if block.type == "module"} & folders
        for folder in folders
    }
    called = set().union(*calls.values())
    roots = []
    reached: set[str | None] = set()
    for folder in sorted(folders, key=lambda each: (each in called, each)):
        if folder in reached:
            continue
        roots.append(folder)
        pending: list[str | None] = [folder]
        while pending:
            current = pending.pop()
            if current is not None and current not in reached:
                reached.add(current)
                pending += calls[current]
    return roots


def is_library(files: TerraformFiles, folder: str) -> bool:
    """A module under `modules/` that nothing here applies. Its defaults are not what any cluster has."""
    blocks = files.module(folder)[0]
    is_applied = any(block.type == "provider" or block.of_type("backend") for block in blocks)
    return is_under_modules(files, folder) and not is_applied


def is_under_modules(files: TerraformFiles, folder: str) -> bool:
    return "modules" in os.path.relpath(folder, files.root).split(os.sep)


def variants_by_root(files: TerraformFiles, roots: list[str]) -> dict[str, list[Variant]]:
    declared = {root: _variables(files, root) for root in roots}
    owned: dict[str, list[str]] = {root: [] for root in roots}
    for path in files.variable_files:
        for root in _owners(files, path, declared):
            owned[root].append(path)
    return {root: _variants(files, root, paths) for root, paths in owned.items()}


def variable_values(run: ModuleRun, paths: Iterable[str]) -> Value:
    """If a file cannot be read, any variable may be set in it."""
    run.inputs.update(paths)
    each_file = [_values_in(run, path) for path in paths]
    place = start_of(run.folder, "")
    return unknown(place) if any(each.unknown for each in each_file) else merged(each_file, place)


def _values_in(run: ModuleRun, path: str) -> Value:
    unread = unknown(start_of(path, ""))
    if path.endswith(".json"):
        text = run.files.text(path) or ""
        document = next(iter(read_documents(text, False)), None)
        if isinstance(document, Document):
            return from_document(document.data, FileOrigin(path, text, document))
        run.files.note(path, document.line if document else 1, "it is not valid JSON", "run `terraform validate` there")
        return unread
    file = run.files.parsed(path)
    if file is None:
        return unread
    if os.path.basename(path) == TERRAGRUNT:
        return TerragruntFile(run, file, os.path.dirname(path)).inputs()
    constants = _Constants(run)
    return Value({name: evaluate_attribute(each, constants, {}) for name, each in file.attributes.items()}, file.place)


def _terragrunt_sources(files: TerraformFiles, path: str) -> list[str]:
    """As written, where a part of the source is unknown."""
    file = files.parsed(path)
    try:
        source = file and TerragruntFile(ModuleRun(files, ""), file, os.path.dirname(path)).source().data
    except (PastLimit, RecursionError):
        source = None
    if type(source) is str:
        return [source]
    return re.findall(r'\bsource\s*=\s*"(?:\$\{[^}]*\})?([^"\n]*)"', files.text(path) or "")


def _variables(files: TerraformFiles, root: str) -> set[str]:
    return {block.labels[-1] for block in files.module(root)[0] if block.type == "variable" and block.labels}


def _assigned(files: TerraformFiles, path: str) -> set[str]:
    raw = (files.text(path) or "").encode()
    return {(plain or quoted).decode() for plain, quoted in _ASSIGNED.findall(raw)}


def _owners(files: TerraformFiles, path: str, declared: dict[str, set[str]]) -> list[str]:
    """The module in whose folder a variable file lies, or else the nearest that declare most of what it sets."""
    folder = os.path.dirname(path)
    if folder in files.by_folder:
        return [folder] if folder in declared else []
    if os.path.basename(path) == TERRAGRUNT:
        sources = _terragrunt_sources(files, path) if declared else []
        endings = [os.path.normpath(f"/{source}".replace("//", "/")) for source in sources if "::" not in source]
        return [root for root in declared if any(root.endswith(ending) for ending in endings if ending != os.sep)]
    assigned = _assigned(files, path)
    nearness = {
        root: len(os.path.commonpath([root, folder]))
        for root, names in declared.items()
        if len(assigned & names) * 2 > len(assigned)
    }
    return [root for root, each in nearness.items() if each == max(nearness.values())]


def _variants(files: TerraformFiles, root: str, paths: list[str]) -> list[Variant]:
    automatic = [path for path in paths if os.path.dirname(path) == root and _is_automatic(path)]
    automatic.sort(key=lambda path: ".auto." in os.path.basename(path))
    chosen = [path for path in paths if path not in automatic]
    shared = [path for path in chosen if os.path.basename(path).split(".")[0] in _SHARED_NAMES]
    own = [path for path in chosen if path not in shared]
    if not own:
        return [Variant("", (*automatic, *shared))]
    variants = [Variant(path, (*automatic, *shared, path)) for path in own]
    # The module is also applied without `-var-file` if the other files are only examples, or if it lacks nothing.
    blocks = [block for block in files.module(root)[0] if block.type == "variable" and block.labels]
    required = {block.labels[-1] for block in blocks if "default" not in block.attributes}
    is_whole = bool(automatic) and required <= {name for path in automatic for name in _assigned(files, path)}
    if is_whole or all(_EXAMPLE.search(os.path.relpath(path, root)) for path in own):
        variants.insert(0, Variant("", tuple(automatic)))
    return variants


def _is_automatic(path: str) -> bool:
    name = os.path.basename(path).removesuffix(".json")
    return name == "terraform.tfvars" or name.endswith(".auto.tfvars")

"""A project's Terraform files: parsed when first needed, and at most once."""

import os
from collections.abc import Callable, Iterable

from kqlint.kube.reasons import Gap
from kqlint.sources.infra.hcl.json_syntax import parse_json_file
from kqlint.sources.infra.hcl.syntax import Block, HclSyntaxError, parse_file
from kqlint.text.decode import decode
from kqlint.text.problems import Unreadable

ReadFile = Callable[[str], bytes | None]
Glob = Callable[[str, str], list[str]]
_MODULE_ENDINGS = (".tf", ".tofu", ".tf.json", ".tofu.json")


class TerraformFiles:
    """`read` gives None for anything but a readable file of the project. `gaps` are by file and line.

    `glob` gives the project's files below a folder that match a pattern.
    """

    def __init__(self, root: str, paths: Iterable[str], read: ReadFile, glob: Glob = lambda *_: []) -> None:
        self.glob = glob
        self.root = root
        self.read = read
        self.gaps: dict[tuple[str, int], Gap] = {}
        self.by_folder: dict[str, list[str]] = {}
        self.variable_files: list[str] = []
        self._parsed: dict[str, Block | None] = {}
        self._modules: dict[str, tuple[list[Block], list[str]]] = {}
        listed = set(paths)
        for path in sorted(listed):
            stem, ending = os.path.splitext(path)
            if not path.endswith(_MODULE_ENDINGS):
                self.variable_files.append(path)
            elif ending != ".tf" or f"{stem}.tofu" not in listed:  # OpenTofu prefers x.tofu to x.tf
                self.by_folder.setdefault(os.path.dirname(path), []).append(path)

    def text(self, path: str) -> str | None:
        raw = self.read(path)
        try:
            return None if raw is None else decode(raw).text
        except Unreadable:
            return None

    def parsed(self, path: str) -> Block | None:
        """None, and a gap, for a file that does not parse."""
        if path not in self._parsed:
            self._parsed[path] = None
            text = self.text(path)
            if text is None:
                self.note(path, 1, "it cannot be read as text", "save it as UTF-8")
            else:
                try:
                    self._parsed[path] = (parse_json_file if path.endswith(".json") else parse_file)(path, text)
                except HclSyntaxError as error:
                    self.note(path, error.line, error.cause, "run `terraform validate` there")
        return self._parsed[path]

    def module(self, folder: str) -> tuple[list[Block], list[str]]:
        """A module's top-level blocks, with its override files applied, and those of its files that do not parse."""
        if folder not in self._modules:
            blocks: list[Block] = []
            unread = []
            for path in sorted(self.by_folder.get(folder, ()), key=_is_override):
                file = self.parsed(path)
                if file is None:
                    unread.append(path)
                elif _is_override(path):
                    blocks = _overridden(blocks, file.blocks)
                else:
                    blocks += file.blocks
            self._modules[folder] = blocks, unread
        return self._modules[folder]

    def note(self, path: str, line: int, cause: str, help: str) -> None:
        shown = os.path.relpath(path, self.root).replace(os.sep, "/")
        self.gaps[path, line] = Gap(f"Terraform at {shown}:{line} was not read: {cause}", help)


def local_source(call: Block, folder: str) -> str | None:
    """The folder of the module that a `module` block calls, unless it is a remote one."""
    source = call.literal("source")
    is_local = source.startswith(("./", "../")) or source in (".", "..")
    return os.path.normpath(os.path.join(folder, source)) if is_local else None


def _is_override(path: str) -> bool:
    return f"_{os.path.basename(path)}".removesuffix(".json").rpartition(".")[0].endswith("_override")


def _overridden(blocks: list[Block], overrides: list[Block]) -> list[Block]:
    """Later `locals` win anyway. Any other block changes the one that has its type and labels."""
    by_header = {(each.type, each.labels): each for each in overrides if each.labels}
    result = []
    for block in blocks:
        override = by_header.get((block.type, block.labels))
        if override is not None:
            replaced = {nested.name for nested in override.blocks}
            nested_blocks = [nested for nested in block.blocks if nested.name not in replaced] + override.blocks
            block = block._replace(attributes=block.attributes | override.attributes, blocks=nested_blocks)
        result.append(block)
    return result + [each for each in overrides if each.type == "locals"]

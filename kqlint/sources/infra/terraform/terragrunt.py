"""A Terragrunt file's locals and inputs, with those of the files that it includes or reads."""

from __future__ import annotations

import os
import re

from kqlint.sources.files.listing import folders_above, is_within
from kqlint.sources.infra.hcl.expressions import evaluate_attribute
from kqlint.sources.infra.hcl.syntax import Block
from kqlint.sources.infra.places import InfraPlace
from kqlint.sources.infra.terraform.modules import ModuleRun, locals_of, start_of
from kqlint.sources.infra.values import LazyMapping, Value, merged, unknown

TERRAGRUNT = "terragrunt.hcl"
_PASSES_VARIABLES = r'"-var\b|_var_files\s*='


class TerragruntFile:
    """An included file's functions work from the `unit` that includes it. `above` are the files that led here."""

    def __init__(self, run: ModuleRun, file: Block, unit: str, above: tuple[str, ...] = ()) -> None:
        self.spend = run.spend
        self._run, self._file, self._unit = run, file, unit
        self._above = (*above, file.place.file)
        self._locals = locals_of(file.of_type("locals"), self, file.place)
        includes = {"".join(block.labels): block for block in file.of_type("include")}
        self._included = LazyMapping(includes, lambda name: self._include(includes[name]), file.place)

    def inputs(self) -> Value:
        """Its own win over those of its includes, variable by variable. Variables on the command line win over all."""
        if re.search(_PASSES_VARIABLES, self._run.files.text(self._file.place.file) or ""):
            return unknown(self._file.place)
        inherited = [each.get("inputs") for each in self._included.values()]
        return merged([*inherited, self._argument(self._file, "inputs")], self._file.place)

    def source(self) -> Value:
        own = [self._argument(block, "source") for block in self._file.of_type("terraform")]
        inherited = [each.get("source") for each in self._included.values()]
        return Value(None, self._file.place).otherwise(*own, *inherited)

    def lookup(self, name: str, place: InfraPlace) -> Value:
        if name == "include":
            return self._included[""] if "" in self._included else Value(self._included, place)
        return self._locals if name == "local" else unknown(place)

    def call(self, name: str, arguments: list[Value], place: InfraPlace) -> Value | None:
        root, given = self._run.files.root, arguments[0].data if arguments else TERRAGRUNT
        if name in ("get_repo_root", "get_terragrunt_dir", "get_parent_terragrunt_dir"):
            folders = {"get_repo_root": root, "get_terragrunt_dir": self._unit}
            is_known = name in folders or self._file.place.file != os.path.join(self._unit, TERRAGRUNT)
            return Value(folders.get(name, os.path.dirname(self._file.place.file)), place) if is_known else None
        if type(given) is not str:
            return None
        if name == "find_in_parent_folders":
            above = (each for each in folders_above(os.path.dirname(self._unit)) if is_within(each, root))
            paths = (os.path.join(folder, given) for folder in above)
            found = next((path for path in paths if self._run.files.read(path) is not None), None)
            return Value(found, place) if found else None
        path = os.path.normpath(os.path.join(self._unit, given))
        if name == "read_terragrunt_config":
            return self._read(path, os.path.dirname(path))
        return self._run.file_value(path) if name == "file" else None

    def _argument(self, block: Block, name: str) -> Value:
        return (
            evaluate_attribute(block.attributes[name], self, {})
            if name in block.attributes
            else Value(None, block.place)
        )

    def _include(self, block: Block) -> Value:
        """A deep merge changes values inside this file's own inputs, so it is not followed."""
        path, strategy = self._argument(block, "path").data, block.literal("merge_strategy")
        if type(path) is not str or strategy == "deep":
            return unknown(block.place)
        read = self._read(os.path.normpath(os.path.join(self._unit, path)), self._unit)
        return Value({"locals": read.get("locals")}, block.place) if strategy == "no_merge" else read

    def _read(self, path: str, unit: str) -> Value:
        files = self._run.files
        file = files.parsed(path) if path not in self._above and files.read(path) is not None else None
        if file is None:
            return unknown(start_of(path, ""))
        self._run.inputs.add(path)
        self.spend(len(file.blocks) + len(file.attributes) + 1)
        other = TerragruntFile(self._run, file, unit, self._above)
        parts = {"locals": lambda: other._locals, "inputs": other.inputs, "source": other.source}
        return Value(LazyMapping(parts, lambda name: parts[name](), file.place), file.place, partial=True)

"""One instance of a module: its variables, locals, resources and calls of other modules."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from kqlint.sources.infra.hcl.constraints import converted
from kqlint.sources.infra.hcl.expressions import Evaluator, HclEnvironment, evaluate_attribute, keyed_items
from kqlint.sources.infra.hcl.syntax import Block, HclSyntaxError, parse_template
from kqlint.sources.infra.hcl.templates import render_file
from kqlint.sources.infra.places import ByteRange, InfraPlace, Segment, SourceText
from kqlint.sources.infra.terraform.files import TerraformFiles, local_source
from kqlint.sources.infra.values import (
    EvaluationError,
    LazyMapping,
    PastLimit,
    Uses,
    Value,
    constant,
    merged,
    to_number,
    unknown,
)

MAX_INSTANCES = 1000
MAX_STEPS = 300_000
_STEPS_PER_INSTANCE = 20
_SIMPLIFY = "list its pools under `nodePools` in the config"

Names = Mapping[str, Value]


class Resource(NamedTuple):
    """An instance of a resource, or of a call of a remote module, whose `type` is then its source.

    It is not `certain` to exist if a `count` or `for_each` above it is unknown. `block` is as it is written.
    """

    type: str
    label: str
    arguments: Value
    certain: bool
    block: Block


class _Instance(NamedTuple):
    """`key` is unknown for the instance that stands for all those that cannot be listed."""

    key: Value
    names: Names


class ModuleRun:
    """One root module with one set of variables.

    `inputs` are the files that it has read, and `templates` those of them that it has rendered. `unread` has a place
    for each part of it that may declare pools and could not be worked out. With no `workspace`, `workspace_uses` gets
    the names that the module expects.
    """

    def __init__(self, files: TerraformFiles, folder: str, workspace: str = "") -> None:
        self.workspace = workspace
        self.workspace_uses = Uses()
        self.files = files
        self.folder = folder
        self.inputs: set[str] = set()
        self.templates: set[str] = set()
        self.unread: dict[str, InfraPlace] = {}
        self._steps = 0

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise PastLimit(f"it takes more than {MAX_STEPS:,} steps")

    def file_text(self, path: str) -> str | None:
        text = self.files.text(path)
        if text is not None:
            self.inputs.add(path)
            self.spend(len(text) // 16)
        return text

    def file_value(self, path: str) -> Value | None:
        text = self.file_text(path)
        return None if text is None else _file_value(path, text)

    def give_up(self, block: Block, cause: str, help: str) -> None:
        self.files.note(block.place.file, block.place.location().span.line, cause, help)


class Module:
    """`callers` are the folders of the modules above it. `inputs` is partial if any variable may have been set."""

    def __init__(self, run: ModuleRun, folder: str, inputs: Value, callers: tuple[str, ...] = ()) -> None:
        self._run = run
        self._folder = folder
        self._inputs = inputs
        self._callers = callers
        self._blocks, unread = run.files.module(folder)
        run.spend(len(self._blocks))
        run.inputs.update(run.files.by_folder.get(folder, ()))
        run.unread.update({os.path.basename(path): start_of(path, run.files.text(path) or "") for path in unread})
        self._namespaces: dict[str, Value] = {}
        self._expanded: dict[ByteRange, list[tuple[_Instance, Value]]] = {}
        self._children: dict[ByteRange, list[tuple[_Instance, Module]]] = {}

    def resources(
        self, is_wanted: Callable[[str], bool], folders: frozenset[str], certain: bool = True
    ) -> Iterator[Resource]:
        """Those of the wanted types, here and in the local modules that are among `folders`."""
        for block in self._blocks:
            if block.type == "resource" and len(block.labels) == 2:
                resource_type = block.labels[0]
            elif block.type == "module" and block.labels:
                resource_type = block.literal("source")
            else:
                continue
            folder = local_source(block, self._folder) if block.type == "module" else None
            if folder in folders:
                for instance, child in self._called(block):
                    yield from child.resources(is_wanted, folders, certain and not instance.key.unknown)
            elif (folder is None or folder not in self._run.files.by_folder) and is_wanted(resource_type):
                for instance, arguments in self._expand(block):
                    key = instance.key
                    label = key.data if isinstance(key.data, str) and not key.unknown else block.labels[-1]
                    yield Resource(resource_type, label, arguments, certain and not key.unknown, block)

    def spend(self, steps: int) -> None:
        self._run.spend(steps)

    def lookup(self, name: str, place: InfraPlace) -> Value:
        if name not in self._namespaces:
            self._namespaces[name] = self._namespace(name, place)
        return self._namespaces[name].at(place)

    def call(self, name: str, arguments: list[Value], place: InfraPlace) -> Value | None:
        if name not in ("file", "fileset", "templatefile", "abspath") or not arguments:
            return None
        if arguments[0].unknown or not isinstance(arguments[0].data, str):
            return unknown(place)
        path = os.path.normpath(os.path.join(self._run.folder, arguments[0].data))
        if name == "abspath":
            return Value(path, place)
        if name == "file":
            return self._run.file_value(path) or unknown(place)
        if name == "fileset":
            found = self._matching(path, arguments[-1])
            names = [Value(os.path.relpath(each, path).replace(os.sep, "/"), place) for each in found]
            return Value(names, place, is_set=True) if names else unknown(place)
        return self._rendered(path, arguments[-1], place)

    def _matching(self, folder: str, pattern: Value) -> list[str]:
        """Where none does, the files may be made later."""
        if type(pattern.data) is not str:
            return []
        whole = os.path.normpath(os.path.join(folder, pattern.data))
        start = os.path.commonpath([whole, folder])
        found = self._run.files.glob(start, os.path.relpath(whole, start))
        self.spend(len(found))
        return found

    def _rendered(self, path: str, variables: Value, place: InfraPlace) -> Value:
        text = self._run.file_text(path)
        if text is None:
            return unknown(place)
        try:
            source, template = parse_template(path, text)
        except HclSyntaxError as error:
            self._run.files.note(path, error.line, error.cause, "run `terraform validate` there")
            return unknown(place)
        self._run.templates.add(path)
        names = variables.data if isinstance(variables.data, Mapping) else {}
        return render_file(template, Evaluator(source, self, names))

    def _namespace(self, name: str, place: InfraPlace) -> Value:
        """It is partial, because a name that is not declared may be in a file that could not be read."""
        if name == "path":
            return constant(dict.fromkeys(("root", "cwd"), self._run.folder) | {"module": self._folder}, place)
        if name == "terraform":
            workspace = Value(self._run.workspace, place) if self._run.workspace else unknown(place)
            workspace.uses = None if self._run.workspace else self._run.workspace_uses
            return Value({"workspace": workspace}, place, partial=True)
        if name == "local":
            return locals_of(self._of_type("locals"), self, place)
        if name == "var":
            return self._by_label(self._of_type("variable"), self._variable, place)
        if name == "module":
            return self._by_label(self._of_type("module"), self._module_value, place)
        if name == "data":
            types = [block.labels[0] for block in self._of_type("data") if block.labels]
            return Value(
                LazyMapping(types, lambda key: self._resources("data", key, place), place), place, partial=True
            )
        return self._resources("resource", name, place)

    def _resources(self, block_type: str, resource_type: str, place: InfraPlace) -> Value:
        blocks = [block for block in self._of_type(block_type) if block.labels[:1] == (resource_type,)]
        return self._by_label(blocks, self._resource_value, place)

    def _of_type(self, block_type: str) -> list[Block]:
        return [block for block in self._blocks if block.type == block_type]

    def _by_label(self, blocks: list[Block], value_of: Callable[[Block], Value], place: InfraPlace) -> Value:
        by_label = {block.labels[-1]: block for block in blocks if block.labels}
        return Value(LazyMapping(by_label, lambda label: value_of(by_label[label]), place), place, partial=True)

    def _variable(self, block: Block) -> Value:
        name = block.labels[-1]
        value = self._inputs.get(name)
        is_set = value.unknown or name in (self._inputs.data or ())
        if not is_set or (value.data is None and block.literal("nullable") == "false"):
            if "default" not in block.attributes:
                return unknown(block.place)
            value = evaluate_attribute(block.attributes["default"], self, {})
        if "type" not in block.attributes:
            return value
        try:
            return converted(value, block.attributes["type"].expression, Evaluator(block.place.source, self, {}))
        except EvaluationError:
            return unknown(value.place)

    def _resource_value(self, block: Block) -> Value:
        """Its arguments are known. What the provider computes is not."""
        bodies = [(each, self._with_documents(block, body)) for each, body in self._expand(block)]
        return _collected(block, [(each, Value(body.data, body.place, partial=True)) for each, body in bodies])

    def _with_documents(self, block: Block, body: Value) -> Value:
        """The kubectl provider's data sources split YAML into documents. Here a file's documents stay together."""
        # A plain file is in view as it stands.
        if block.labels[0] == "kubectl_file_documents" and not block.literal("content").startswith("file("):
            texts = [body.get("content")]
        elif block.labels[0] == "kubectl_path_documents" and body.get("vars").entries():
            paths = self._matching(self._run.folder, body.get("pattern"))
            try:
                texts = [self._rendered(path, body.get("vars"), body.place) for path in paths]
            except EvaluationError:
                return body
        else:
            return body
        computed = {"documents": texts, "manifests": {str(index): text for index, text in enumerate(texts)}}
        return merged([body, constant(computed, body.place)], body.place) if texts else body

    def _module_value(self, block: Block) -> Value:
        if local_source(block, self._folder) in self._run.files.by_folder:
            return _collected(block, [(each, child._outputs(block.place)) for each, child in self._called(block)])
        outputs = [(each, unknown(block.place, resource=body)) for each, body in self._expand(block)]
        return _collected(block, outputs)

    def _outputs(self, place: InfraPlace) -> Value:
        return self._by_label(self._of_type("output"), lambda block: self._body(block, {}).get("value"), place)

    def _called(self, block: Block) -> list[tuple[_Instance, Module]]:
        if block.place not in self._children:
            folder = local_source(block, self._folder) or ""
            callers = (*self._callers, self._folder)
            children = []
            if folder in callers:
                self._run.give_up(block, "the module calls itself", "break the cycle of `source`s")
                self._run.unread[block.labels[-1]] = block.place
            else:
                children = [(each, Module(self._run, folder, body, callers)) for each, body in self._expand(block)]
            self._children[block.place] = children
        return self._children[block.place]

    def _expand(self, block: Block) -> list[tuple[_Instance, Value]]:
        if block.place not in self._expanded:
            self._expanded[block.place] = [(each, self._body(block, each.names)) for each in self._instances(block)]
        return self._expanded[block.place]

    def _instances(self, block: Block) -> list[_Instance]:
        if "for_each" in block.attributes:
            collection = evaluate_attribute(block.attributes["for_each"], self, {})
            pairs = self._pairs(block, collection)
            return [_Instance(key, {"each": Value({"key": key, "value": item}, block.place)}) for key, item in pairs]
        if "count" not in block.attributes:
            return [_Instance(Value(None, block.place), {})]
        count = evaluate_attribute(block.attributes["count"], self, {})
        try:
            indexes = constant(list(range(min(int(to_number(count.data)), MAX_INSTANCES + 1))), count.place)
        except EvaluationError:
            indexes = unknown(count.place)
        return [_Instance(key, {"count": Value({"index": key}, block.place)}) for key, _ in self._pairs(block, indexes)]

    def _pairs(self, block: Block, collection: Value) -> list[tuple[Value, Value]]:
        """The keys and values to repeat a block for. One unknown pair stands for those that cannot be listed."""
        rest = [(unknown(collection.place), unknown(collection.place))]
        if not isinstance(collection.data, list | Mapping):
            return rest if collection.data is not None else []
        if len(collection.data) > MAX_INSTANCES:
            self._run.give_up(block, f"it is repeated more than {MAX_INSTANCES:,} times", _SIMPLIFY)
            return rest
        self.spend(len(collection.data) * _STEPS_PER_INSTANCE)
        return keyed_items(collection) + (rest if collection.partial else [])

    def _body(self, block: Block, names: Names) -> Value:
        """A block as an object. Nested blocks of one type, `dynamic` ones too, are a list of objects."""

        def argument(name: str) -> Value:
            if name in block.attributes:
                return evaluate_attribute(block.attributes[name], self, names)
            return self._nested([nested for nested in block.blocks if nested.name == name], names)

        arguments = [*block.attributes, *(nested.name for nested in block.blocks)]
        return Value(LazyMapping(arguments, argument, block.place), block.place)

    def _nested(self, blocks: list[Block], names: Names) -> Value:
        bodies = []
        partial = False
        for block in blocks:
            if block.type != "dynamic":
                bodies.append(self._body(block, names))
                continue
            collection = self._body(block, names).get("for_each")
            for key, item in self._pairs(block, collection):
                if key.unknown and item.unknown:
                    partial = True
                    continue
                iterator = {block.literal("iterator") or block.name: Value({"key": key, "value": item}, block.place)}
                # The block is there because of the item, or of the condition that picks the collection.
                place = item.place if item.entries() else collection.place
                place = place if item.entries() or place.file != block.place.file else block.place
                bodies += [self._body(each, {**names, **iterator}).at(place) for each in block.of_type("content")]
        return Value(bodies, blocks[0].place, partial=partial)


def locals_of(blocks: list[Block], environment: HclEnvironment, place: InfraPlace) -> Value:
    attributes = {name: each for block in blocks for name, each in block.attributes.items()}
    entries = LazyMapping(attributes, lambda name: evaluate_attribute(attributes[name], environment, {}), place)
    return Value(entries, place, partial=True)


def start_of(path: str, text: str) -> ByteRange:
    return ByteRange(SourceText(path, text, text.encode()), 0, 0)


def _file_value(path: str, text: str) -> Value:
    start = start_of(path, text)
    segments = []
    characters = offset = 0
    for line in text.split("\n"):
        size = len(line.encode())
        segments.append(Segment(characters, ByteRange(start.source, offset, offset + size), True))
        characters += len(line) + 1
        offset += size + 1
    return Value(text, start, segments=tuple(segments))


def _collected(block: Block, instances: list[tuple[_Instance, Value]]) -> Value:
    """What a reference to a block gives: a map with `for_each`, a list with `count`, and else its one instance."""
    known = [(each.key.data, value) for each, value in instances if not each.key.unknown]
    if len(known) < len(instances):
        return unknown(block.place)
    if "for_each" in block.attributes:
        return Value({str(key): value for key, value in known}, block.place)
    if "count" in block.attributes:
        return Value([value for _, value in known], block.place)
    return known[0][1] if known else unknown(block.place)

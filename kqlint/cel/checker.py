"""The checks that the API server makes before it stores an expression: names, functions and types."""

from collections.abc import Mapping
from typing import NamedTuple

from kqlint.cel.errors import CompileError, UndeclaredName
from kqlint.cel.library.catalog import FUNCTIONS
from kqlint.cel.library.core import TYPE_NAMES, WRAPPERS
from kqlint.cel.library.formatting import clause_verbs, verb_takes
from kqlint.cel.library.registry import Overload
from kqlint.cel.syntax import Expr
from kqlint.cel.types import BOOL, DYN, INT, STRING, Inference, Type, list_of, map_of, more_general, optional_of, struct
from kqlint.cel.values import kind_of
from kqlint.kube.target import Version, show_version
from kqlint.text.words import closest, listed

Scope = Mapping[str, Type]

NEWEST: Version = (99, 0)


class Environment(NamedTuple):
    """What an expression may use. Device selectors also have `cel.bind`, and semver in every Kubernetes release.

    A mutation has the `patch_types`, `Object` and `JSONPatch`. Kyverno has `cel.bind`, and is not held to one type
    for the entries of a list or map.
    """

    names: tuple[tuple[str, Type], ...]
    kubernetes: Version = NEWEST
    for_devices: bool = False
    patch_types: bool = False
    for_kyverno: bool = False


def result_type(tree: Expr, environment: Environment) -> Type:
    return _Checker(environment).check(tree)


class _Checker:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._types = Inference()
        self._alike: list[list[Type]] = []

    def check(self, tree: Expr) -> Type:
        result = self._type(tree, dict(self._environment.names))
        for entries in self._alike:
            kinds = list(dict.fromkeys(str(self._types.resolve(entry, DYN)) for entry in entries))
            if len(kinds) > 1 and not self._environment.for_kyverno:
                help = "give all entries one type: convert them with string() or int(), or wrap each in dyn()"
                raise CompileError(f"mixes {listed(kinds)} in one list or map", help)
        return self._types.resolve(result, DYN)

    def _type(self, node: Expr, scope: Scope) -> Type:
        match node.form:
            case "literal":
                return Type(kind_of(node.value))
            case "name":
                return _declared(node.name, scope)
            case "select" | "has":
                field = self._field(node, scope)
                return BOOL if node.form == "has" else field
            case "list":
                return list_of(self._joined([self._entry(part, part, scope) for part in node.parts]))
            case "map":
                keys, values = node.parts[::2], node.parts[1::2]
                key_types = [self._type(key.parts[0] if key.form == "maybe" else key, scope) for key in keys]
                value_types = [self._entry(key, value, scope) for key, value in zip(keys, values, strict=True)]
                return map_of(self._joined(key_types), self._joined(value_types))
            case "macro":
                return self._macro(node, scope)
            case "struct":
                return self._struct(node, scope)
        return self._call(node, scope)

    def _struct(self, node: Expr, scope: Scope) -> Type:
        given = dict(zip(node.value, (self._entry(part, part, scope) for part in node.parts), strict=True))
        if node.name in WRAPPERS:
            fields = {"value": Type(kind_of(WRAPPERS[node.name]))}
        elif node.name.startswith("google.protobuf."):
            return DYN
        elif not self._environment.patch_types or node.name.partition(".")[0] not in ("Object", "JSONPatch"):
            raise CompileError(f"makes a `{node.name}`, which is no type here")
        elif node.name != "JSONPatch":
            return struct(node.name)
        else:
            fields = {"op": STRING, "path": STRING, "from": STRING, "value": DYN}
        for name, value in given.items():
            wanted = _field_of(node.name, fields, name)
            if not self._types.fit((value,), (wanted,)):
                raise CompileError(f"gives `{name}` of a {node.name} a {self._types.resolve(value)}, not a {wanted}")
        return DYN if node.name in WRAPPERS else struct(node.name)

    def _field(self, node: Expr, scope: Scope) -> Type:
        holder = self._types.resolve(self._type(node.parts[0], scope))
        optional = holder.name == "optional"
        holder = holder.parameters[0] if optional else holder
        if holder.name == "map":
            field = holder.parameters[1]
        elif holder.fields is not None:
            field = _field_of(holder.name, dict(holder.fields), node.name)
        elif self._is_open(holder) or holder.is_struct:
            field = DYN
        else:
            raise CompileError(f"reads the field `{node.name}` of a {holder}, which has no fields")
        return optional_of(field) if optional or node.value else field

    def _is_open(self, given: Type) -> bool:
        return given.is_dynamic or (given.is_variable and self._types.fit((DYN,), (given,)))

    def _entry(self, marked: Expr, value: Expr, scope: Scope) -> Type:
        entry = self._type(value.parts[0] if value.form == "maybe" else value, scope)
        return self._inside("optional", entry, "a `?` entry")[0] if marked.form == "maybe" else entry

    def _joined(self, entries: list[Type]) -> Type:
        if not entries:
            return self._types.fresh(Type("A"))[0]
        self._alike.append(entries)
        joined = entries[0]
        for entry in entries[1:]:
            joined = more_general(joined, entry) if self._types.fit((joined,), (entry,)) else DYN
        return joined

    def _inside(self, name: str, given: Type, use: str) -> tuple[Type, ...]:
        """The parameters of a type that has to be an optional or a map."""
        given = self._types.resolve(given)
        if given.name == name:
            return given.parameters
        if not self._is_open(given):
            raise CompileError(f"uses {given} for {use}, which takes only {name} values")
        return DYN, DYN

    def _condition(self, node: Expr, scope: Scope, use: str) -> None:
        given = self._type(node, scope)
        if not self._types.fit((given,), (BOOL,)):
            raise CompileError(f"gives {use} a {self._types.resolve(given)} where it needs a bool")

    def _call(self, node: Expr, scope: Scope) -> Type:
        if node.name in ("&&", "||"):
            for part in node.parts:
                self._condition(part, scope, f"`{node.name}`")
            return BOOL
        if node.name == "jsonpatch.escapeKey" and not self._environment.patch_types:
            raise CompileError("calls jsonpatch.escapeKey(), which only mutations have")
        literals_before = len(self._alike)
        given = tuple(self._type(part, scope) for part in node.parts)
        if node.name == "format":
            self._check_clauses(node, scope)
            del self._alike[literals_before:]
        results = []
        for overload in self._overloads(node.name):
            if overload.is_method == (node.form == "method"):
                result, *wanted = self._types.fresh(overload.result, *overload.parameters)
                if self._types.fit(given, tuple(wanted)):
                    results.append(self._types.resolve(result))
        if not results:
            raise _no_overload(node, [str(self._types.resolve(part)) for part in given])
        return results[0] if len(set(results)) == 1 else DYN

    def _check_clauses(self, node: Expr, scope: Scope) -> None:
        """Where a format string and its list are both literals, each value's type must suit its clause."""
        if len(node.parts) != 2 or not isinstance(node.parts[0].value, str) or node.parts[1].form != "list":
            return
        for verb, part in zip(clause_verbs(node.parts[0].value), node.parts[1].parts, strict=False):
            given = self._types.resolve(self._entry(part, part, scope), DYN)
            for each in (given, *given.parameters) if part.form in ("list", "map") else (given,):
                if not each.is_dynamic and not verb_takes(verb, each.name):
                    raise CompileError(f"gives %{verb} a {each}, which it cannot show")

    def _overloads(self, name: str) -> list[Overload]:
        if name not in FUNCTIONS:
            guess = closest(name, FUNCTIONS)
            raise CompileError(f"calls {name}(), which does not exist", f"did you mean {guess}()?" if guess else "")
        overloads = FUNCTIONS[name]
        if self._environment.for_devices and any("semver" in overload.signature.lower() for overload in overloads):
            return overloads
        self._require(name, min(overload.since for overload in overloads))
        return [overload for overload in overloads if overload.since <= self._environment.kubernetes]

    def _require(self, name: str, since: Version) -> None:
        if self._environment.kubernetes < since:
            help = "write it another way, or set --kubernetes-version to the cluster's version"
            raise CompileError(f"calls {name}(), which needs Kubernetes {show_version(since)}", help)

    def _macro(self, node: Expr, scope: Scope) -> Type:
        subject = self._types.resolve(self._type(node.parts[0], scope))
        variables = self._variables(node, subject)
        inner = {**scope, **dict(zip(node.value, variables, strict=False))}
        *conditions, body = node.parts[1:]
        tests = node.name in ("all", "exists", "exists_one", "existsOne", "filter")
        for condition in [*conditions, body] if tests else conditions:
            self._condition(condition, inner, f"{node.name}()")
        if tests:
            return list_of(variables[0]) if node.name == "filter" else BOOL
        made = self._type(body, inner)
        match node.name:
            case "map" | "transformList":
                return list_of(made)
            case "transformMap":
                return map_of(variables[0], made)
            case "transformMapEntry":
                return map_of(*self._inside("map", made, "transformMapEntry()"))
            case "sortBy":
                return list_of(variables[0])
            case "optMap":
                return optional_of(made)
            case "optFlatMap":
                return optional_of(self._inside("optional", made, "optFlatMap()")[0])
        return made

    def _variables(self, node: Expr, subject: Type) -> tuple[Type, ...]:
        if node.name == "cel.bind":
            if not self._environment.for_devices and not self._environment.for_kyverno:
                raise CompileError("calls cel.bind(), which only device selectors have", "use a policy variable")
            return (subject,)
        if node.name in ("optMap", "optFlatMap"):
            return self._inside("optional", subject, f"{node.name}()")
        if node.name == "sortBy":
            self._require(node.name, FUNCTIONS["sort"][0].since)
        if len(node.value) == 2:
            self._require(f"two-variable {node.name}", (1, 33))
        if subject.name == "list":
            return (INT, *subject.parameters)[-len(node.value) :]
        if subject.name != "map" and not self._is_open(subject):
            help = "add .orValue([]) before it" if subject.name == "optional" else ""
            raise CompileError(f"calls {node.name}() on a {subject}, which is no list or map", help)
        return subject.parameters or (DYN, DYN)


def _declared(name: str, scope: Scope) -> Type:
    if name in scope:
        return scope[name]
    if name in TYPE_NAMES:
        return Type("type")
    guess = closest(name, scope)
    help = f"did you mean {guess}?" if guess else f"here it can read {listed(scope, most=9)}"
    raise UndeclaredName(name, help)


def _field_of(holder: str, fields: Scope, name: str) -> Type:
    if name in fields:
        return fields[name]
    guess = closest(name, fields)
    help = f"did you mean {guess}?" if guess else f"here it has {listed(fields, most=12) or 'no fields'}"
    raise CompileError(f"reads `{name}`, which is no field of {holder}", help)


def _no_overload(node: Expr, given: list[str]) -> CompileError:
    if node.name == "in" or not node.name[0].isalpha():
        help = "compare quantities with isLessThan(), isGreaterThan() or compareTo()" if "quantity" in given else ""
        return CompileError(f"applies `{node.name}` to {listed(given)}, which it does not take", help)
    receiver = f"{given.pop(0)}." if node.form == "method" else ""
    forms = listed((overload.signature.partition(" ->")[0] for overload in FUNCTIONS[node.name]), "or", most=4)
    return CompileError(f"calls {receiver}{node.name}({', '.join(given)}), which does not exist", f"use {forms}")

"""Compile an expression as the API server does, and run it."""

from functools import lru_cache
from typing import Any, NamedTuple

from kqlint.cel.checker import Environment, result_type
from kqlint.cel.errors import CompileError, EvalError, TooCostly, Undecided
from kqlint.cel.evaluator import build
from kqlint.cel.library.formatting import check_format
from kqlint.cel.regex import compile_pattern
from kqlint.cel.run import Compiled, Run
from kqlint.cel.syntax import Expr, parse
from kqlint.cel.types import DYN, Type
from kqlint.cel.values import kind_of
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap
from kqlint.text.values import Placeholder
from kqlint.text.words import listed

TOO_COSTLY = Gap("a CEL expression takes too many steps to evaluate", "simplify it: the cluster limits its cost too")

_CONVERSIONS = frozenset({"bool", "bytes", "double", "duration", "dyn", "int", "string", "timestamp", "type", "uint"})
_INDEX_KINDS = ("bool", "double", "int", "string", "uint")


class Program(NamedTuple):
    """`result` is None where the expression could not be read, through no fault of its own."""

    compute: Compiled
    result: Type | None = None
    names: frozenset[str] = frozenset()

    def evaluate(self, run: Run) -> Any:
        """The value, an EvalError, or a Gap."""
        run.last_read = None
        try:
            return self.compute(run)
        except EvalError as error:
            return error
        except Undecided as undecided:
            return undecided.gap
        except (TooCostly, RecursionError):
            return TOO_COSTLY


def compile_expression(text: str, environment: Environment, *wanted: Type) -> Program:
    """Raises CompileError. If any types are `wanted`, the result must be known to have one of them."""
    program = undecided_program(PLACEHOLDER_GAP) if type(text) is Placeholder else _compile(text, environment)
    if wanted and program.result and program.result not in wanted:
        if program.result != DYN or wanted[0].name not in ("bool", "string"):
            raise CompileError(f"gives {program.result}, not {listed(map(str, wanted), 'or')}")
        help = "compare it: add `== true`" if wanted[0].name == "bool" else "wrap it in string()"
        raise CompileError(f"is not known to give a {wanted[0]}", help)
    return program


@lru_cache(maxsize=1024)
def _compile(text: str, environment: Environment) -> Program:
    if not text.strip():
        raise CompileError("is empty")
    try:
        tree = parse(text)
        result = result_type(tree, environment)
        for node in tree.walk():
            _check_constants(node)
        return Program(build(tree), result, frozenset(node.name for node in tree.walk() if node.form == "name"))
    except RecursionError:
        return undecided_program(TOO_COSTLY)


def undecided_program(gap: Gap) -> Program:
    def compute(run: Run) -> Any:
        raise Undecided(gap)

    return Program(compute)


def _is_constant(node: Expr) -> bool:
    if node.form in ("list", "map") or (node.form == "call" and node.name in _CONVERSIONS):
        return all(map(_is_constant, node.parts))
    return node.form == "literal"


def _check_constants(node: Expr) -> None:
    """The API server works out conversions, patterns and format strings that are written as literals."""
    if node.form not in ("call", "method") or not node.parts:
        return
    first = node.parts[0]
    try:
        if node.name in _CONVERSIONS and _is_constant(first):
            build(node)(Run({}))
        elif node.name in ("[]", "[?]") and _is_constant(node.parts[1]):
            kind = kind_of(build(node.parts[1])(Run({})))
            if kind not in _INDEX_KINDS:
                raise EvalError(f"a {kind} cannot be an index")
        elif node.name in ("matches", "find", "findAll") and node.parts[1].form == "literal":
            compile_pattern(node.parts[1].value)
        elif node.name == "format" and first.form == "literal" and node.parts[1].form == "list":
            check_format(first.value, len(node.parts[1].parts))
    except EvalError as error:
        raise CompileError(f"can only fail: {error.message}") from None

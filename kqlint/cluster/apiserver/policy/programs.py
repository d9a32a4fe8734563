"""A policy's expressions, each compiled with the names that its place allows."""

from typing import NamedTuple

from kqlint.cel.checker import NEWEST, Environment
from kqlint.cel.errors import CompileError
from kqlint.cel.program import Program, compile_expression, undecided_program
from kqlint.cel.types import BOOL, DYN, INT, NULL, STRING, Type, list_of, map_of, record, struct
from kqlint.cluster.apiserver.policy.kinds import KYVERNO_GROUPS
from kqlint.kube.manifest import FieldRef, Manifest, once_per_manifest
from kqlint.kube.reasons import Gap
from kqlint.kube.target import Version

_STRINGS, _TEXT_MAP, _TIME = list_of(STRING), map_of(STRING, STRING), Type("timestamp")
_KIND = record("request.kind", group=STRING, version=STRING, kind=STRING)
_RESOURCE = record("request.resource", group=STRING, version=STRING, resource=STRING)
_REQUEST = record(
    "request",
    **dict.fromkeys(("name", "namespace", "operation", "subResource", "requestSubResource"), STRING),
    kind=_KIND,
    requestKind=_KIND,
    resource=_RESOURCE,
    requestResource=_RESOURCE,
    userInfo=record("request.userInfo", username=STRING, uid=STRING, groups=_STRINGS, extra=map_of(STRING, _STRINGS)),
    dryRun=BOOL,
    options=DYN,
)
_CONDITION = record(
    "condition", **dict.fromkeys(("type", "status", "reason", "message"), STRING), lastTransitionTime=_TIME
)
_NAMESPACE = record(
    "namespaceObject",
    metadata=record(
        "namespaceObject.metadata",
        labels=_TEXT_MAP,
        annotations=_TEXT_MAP,
        **dict.fromkeys(("name", "generateName", "namespace", "UID", "resourceVersion"), STRING),
        **dict.fromkeys(("generation", "deletionGracePeriodSeconds"), INT),
        **dict.fromkeys(("creationTimestamp", "deletionTimestamp"), _TIME),
        finalizers=_STRINGS,
    ),
    spec=record("namespaceObject.spec", finalizers=_STRINGS),
    status=record("namespaceObject.status", phase=STRING, conditions=list_of(_CONDITION)),
)
_ALWAYS = {
    "object": DYN,
    "oldObject": DYN,
    "request": _REQUEST,
    "namespaceObject": _NAMESPACE,
    "kqlint": record("kqlint", podSets=list_of(DYN), requests=map_of(STRING, DYN), clusterQueue=DYN),
}
_AUTHORIZER = {"authorizer": record("authorizer", requestResource=Type("resourceCheck"))}
_NOT_COMPILED = Gap(
    "a Kyverno policy has a CEL expression that kqlint cannot compile, such as a call of `resource.Get`"
)
# The field that holds each type of patch, and what its expression must give.
PATCH_TYPES = {
    "ApplyConfiguration": ("applyConfiguration", struct("Object")),
    "JSONPatch": ("jsonPatch", list_of(struct("JSONPatch"))),
}
_KEPT_BY_VARIABLES = ("bool", "bytes", "double", "duration", "int", "null", "string", "timestamp", "uint")


class Expression(NamedTuple):
    program: Program
    at: FieldRef


class Validation(NamedTuple):
    test: Expression
    message: str
    message_program: Program | None


class Programs:
    """`faults` are the expressions that do not compile. `reads_facts` is the first one that reads `kqlint`.

    Kyverno has functions that kqlint lacks, so there an expression that does not compile is unknown instead.
    """

    def __init__(self, policy: Manifest, kubernetes: Version) -> None:
        self.faults: list[tuple[FieldRef, CompileError]] = []
        self.reads_facts: FieldRef | None = None
        self.for_kyverno = policy.group in KYVERNO_GROUPS
        self._kubernetes = kubernetes
        plain = _ALWAYS | ({"params": DYN} if "paramKind" in policy.spec or policy.unknown_paths else {})
        in_conditions = plain | _AUTHORIZER | ({"variables": DYN} if self.for_kyverno else {})
        self.conditions = self._each(policy, "matchConditions", "expression", in_conditions, BOOL)
        self.variables: dict[str, Program] = {}
        types: dict[str, Type] = {}
        for entry in entries(policy.at("spec", "variables")):
            names = plain | _AUTHORIZER | {"variables": record("variables", **types)}
            variable, name = self._compile(entry.at("expression"), names), entry.value.get("name", "")
            types[name] = _variable_type(variable.program.result or DYN) if variable else DYN
            if variable:
                self.variables[name] = variable.program
        plain |= {"variables": record("variables", **types)}
        self.audits = self._each(policy, "auditAnnotations", "valueExpression", plain | _AUTHORIZER, STRING, NULL)
        validations = (self._validation(entry, plain) for entry in entries(policy.at("spec", "validations")))
        self.validations = [validation for validation in validations if validation]
        mutations = (self._mutation(entry, plain | _AUTHORIZER) for entry in entries(policy.at("spec", "mutations")))
        self.mutations = [mutation for mutation in mutations if mutation]

    def _mutation(self, entry: FieldRef, names: dict[str, Type]) -> Expression | None:
        field, wanted = PATCH_TYPES.get(entry.value.get("patchType"), ("", DYN))
        if field not in entry.value:
            return None
        return self._compile(entry.at(field, "expression"), names, wanted, patch_types=True)

    def _each(self, policy: Manifest, field: str, key: str, names: dict[str, Type], *wanted: Type) -> list[Expression]:
        compiled = (self._compile(entry.at(key), names, *wanted) for entry in entries(policy.at("spec", field)))
        return [expression for expression in compiled if expression]

    def _validation(self, entry: FieldRef, names: dict[str, Type]) -> Validation | None:
        test = self._compile(entry.at("expression"), names | _AUTHORIZER, BOOL)
        has_program = entry.value.get("messageExpression")
        message = self._compile(entry.at("messageExpression"), names, STRING) if has_program else None
        return test and Validation(test, entry.value.get("message", "").strip(), message.program if message else None)

    def _compile(
        self, at: FieldRef, names: dict[str, Type], *wanted: Type, patch_types: bool = False
    ) -> Expression | None:
        environment = Environment(
            tuple(names.items()),
            self._kubernetes,
            patch_types=patch_types or self.for_kyverno,
            for_kyverno=self.for_kyverno,
        )
        try:
            program = compile_expression(at.value or "", environment, *(() if self.for_kyverno else wanted))
        except CompileError as error:
            if self.for_kyverno:
                return Expression(undecided_program(_NOT_COMPILED), at)
            self.faults.append((at, error))
            return None
        if "kqlint" in program.names:
            self.reads_facts = self.reads_facts or at
        return Expression(program, at)


@once_per_manifest
def programs_of(policy: Manifest) -> Programs:
    """For a policy that has been accepted, so the release no longer matters."""
    return Programs(policy, NEWEST)


def entries(ref: FieldRef) -> list[FieldRef]:
    return [ref.at(index) for index in range(len(ref.value or ()))]


def _variable_type(given: Type) -> Type:
    """The API server forgets that a variable is a quantity, an optional or the like."""
    if given.name in ("list", "map"):
        return given._replace(parameters=tuple(map(_variable_type, given.parameters)))
    return given if given.name in _KEPT_BY_VARIABLES else DYN

"""The operator of each kind, and its rules as reasons. An operator's module is loaded when first needed."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from kqlint.cluster.operators.violations import RuleViolation
from kqlint.cluster.view import Decoded
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import REJECTED, Message, Notes, Reason
from kqlint.kube.target import Target
from kqlint.model.jobs.job import Job

if TYPE_CHECKING:
    from kqlint.cluster.operators.children import Reconciled

_MODULES = {
    "AppWrapper": "appwrapper",
    "JobSet": "jobset.operator",
    "LeaderWorkerSet": "leaderworkerset",
    "MPIJob": "mpi",
    "SparkApplication": "spark",
    **dict.fromkeys(("JAXJob", "PaddleJob", "PyTorchJob", "TFJob", "XGBoostJob"), "training"),
    **dict.fromkeys(("RayCluster", "RayJob", "RayService"), "kuberay.operator"),
    **dict.fromkeys(("ClusterTrainingRuntime", "TrainingRuntime", "TrainJob"), "trainer.operator"),
}
NO_PODS = "will get no pods"


def _nothing(*_: object) -> Iterable[RuleViolation]:
    return ()


def _unchanged(manifest: Manifest, _: Target) -> Decoded:
    return Decoded(manifest)


class Operator(NamedTuple):
    """What a module's `OPERATOR` says."""

    # Its controller, which is told whether Kueue queues the job.
    reconcile: Callable[[Job, Target, bool], "Reconciled"]
    # Its CRD's own rules and its validating webhook, and the part of that which reads a TrainJob's runtime.
    admit: Callable[[Manifest, Target], Iterable[RuleViolation]] = _nothing
    admit_with_runtime: Callable[[Job, Target], Iterable[RuleViolation]] = _nothing
    # Its mutating webhook. One that `rewrites` the object from its Go type mends what Kueue's would.
    default: Callable[[Manifest, Target], Decoded] = _unchanged
    rewrites: bool = False
    # Its name in a job's `managedBy`.
    controller: str = ""


def operator_of(manifest: Manifest) -> Operator | None:
    module = _MODULES.get(manifest.known_kind)
    return _loaded(module) if module else None


@cache
def _loaded(module: str) -> Operator:
    operator: Operator = import_module(f"kqlint.cluster.operators.{module}").OPERATOR
    return operator


def admit_by(operator: Operator, manifest: Manifest, target: Target) -> Decoded:
    """An object that fits its schema, with its operator's defaults, and why it is refused all the same."""
    manifest, notes, _ = operator.default(manifest, target)
    return Decoded(manifest, notes + as_notes(operator.admit(manifest, target), manifest, REJECTED))


def check_with_runtime(job: Job, target: Target) -> Notes:
    operator = operator_of(job.manifest)
    return as_notes(operator.admit_with_runtime(job, target), job.manifest, REJECTED) if operator else ()


def as_notes(violations: Iterable[RuleViolation], owner: Manifest, effect: str) -> Notes:
    return tuple(dict.fromkeys(_reason(each, owner, effect) for each in violations))


def _reason(violation: RuleViolation, owner: Manifest, effect: str) -> Reason:
    message = Message(owner.title, violation.effect or effect, violation.why)
    reason = Reason(
        violation.rule, message, violation.at, violation.help, violation.related, severity=violation.severity
    )
    return reason.doubted(violation.doubt) if violation.stops else reason.as_remark()

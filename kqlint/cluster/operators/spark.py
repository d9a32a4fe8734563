"""The Spark operator. Spark itself builds the pods, from more fields than Kueue reads."""

import re

from kqlint.cluster.operators.children import Reconciled
from kqlint.cluster.operators.registry import Operator
from kqlint.cluster.operators.violations import RuleViolation, Violations, check_distinct, check_own_name, conflict
from kqlint.cluster.view import Decoded
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.target import Target
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job, entries
from kqlint.model.jobs.placement import StartDependency
from kqlint.model.workload import PodSet
from kqlint.text.values import Fields, Placeholder

_ROLES = ("driver", "executor")
_MIB_IN = {"k": 1 / 1024, "": 1, "m": 1, "g": 1024, "t": 1024**2, "p": 1024**3}
_LEAST_OVERHEAD_MIB = 384
_FROM_TEMPLATE = ("affinity", "nodeSelector", "priorityClassName", "runtimeClassName", "tolerations")


def _admit(manifest: Manifest, _: Target) -> Violations:
    spec = manifest.at("spec")
    yield from check_own_name(manifest)
    for role in map(spec.at, _ROLES):
        if spec.at("nodeSelector").value and role.at("nodeSelector").value:
            why = f"it has a nodeSelector both for the application and for the {role.path[-1]}"
            help = "move the application's nodeSelector into the driver's and the executor's"
            yield conflict(role.at("nodeSelector"), why, spec.at("nodeSelector"), help)
        if role.at("template").value is not None and re.match(r"v?[012]\b", spec.at("sparkVersion").value or ""):
            why = "a pod template needs Spark 3.0 or later"
            yield conflict(role.at("template"), why, spec.at("sparkVersion"), "raise sparkVersion")
    options = list(entries(spec.at("driverIngressOptions")))
    for field in ("servicePort", "ingressURLFormat"):
        fields = [option.at(field) for option in options]
        for at in (each for each in fields if each.value in (None, "")):
            yield RuleViolation("missing-field", at, f"a driver ingress has no {field}", f"set {field}")
        yield from check_distinct(f"driver ingress {field}", (each for each in fields if each.value))


def _default(manifest: Manifest, _: Target) -> Decoded:
    """The defaults that Kueue's webhook and its count of the quota then see."""
    spec: Fields = {"mode": "cluster"} | manifest.spec
    conf = spec.get("sparkConf") or {}
    for role in _ROLES:
        if f"spark.{role}.memory" not in conf:
            spec[role] = {"memory": "1g"} | spec.get(role, {})
    if not conf.get("spark.executor.instances") and not _allocates_dynamically(spec):
        spec["executor"] = {"instances": 1} | spec.get("executor", {})
    return Decoded(manifest.with_data(manifest.data | {"spec": spec}))


def _allocates_dynamically(spec: Fields) -> bool:
    if "dynamicAllocation" in spec:
        return bool(spec["dynamicAllocation"].get("enabled"))
    return bool(keys.as_boolean((spec.get("sparkConf") or {}).get("spark.dynamicallocation.enabled")))


def _reconcile(job: Job, _: Target, queued: bool) -> Reconciled:
    spec = job.written.at("spec")
    driver, executor = (each._replace(pod=_pod(spec, each)) for each in job.pod_sets)
    instances = spec.at("sparkConf", "spark.executor.instances")
    count = keys.as_integer(instances.value)
    if count is not None and spec.at("executor", "instances").value is None:
        executor = executor._replace(size=count, size_at=(instances,))
    violations = (*_check_sizes(spec), *(_check_cpu_is_charged(spec) if queued else ()))
    return Reconciled((driver, executor), violations, (StartDependency("executor", "driver"),))


def _check_sizes(spec: FieldRef) -> Violations:
    """Spark reads a size as Java does: a whole number, and a unit such as `g` or `gb`."""
    doubt = "" if re.match(r"v?[23]\b", spec.at("sparkVersion").value or "") else "newer releases of Spark may read it"
    for at in (spec.at(role, field) for role in _ROLES for field in ("memory", "memoryOverhead")):
        if type(at.value) is str and re.fullmatch(r"[0-9]+[KMGT]i|[0-9]+\.[0-9]+[KMGTkmgt]i?", at.value):
            help = "write a whole number with one of Java's units, such as `4g` or `1536m`"
            why = f"Spark cannot read the size {at.value}"
            yield RuleViolation("invalid-value", at, why, help, doubt=doubt, stops=not doubt)


def _check_cpu_is_charged(spec: FieldRef) -> Violations:
    for role in map(spec.at, _ROLES):
        cores = role.at("cores")
        if cores.value and role.at("coreRequest").value is None and role.at("coreLimit").value is None:
            why = f"Kueue does not read cores, so it charges no cpu for the {role.path[-1]}"
            help = f'add coreRequest: "{cores.value}"'
            yield RuleViolation(
                "quota-miscounted", cores, why, help, effect="will use more than its quota", stops=False
            )


def _setting(spec: FieldRef, role: str, field: str, key: str) -> FieldRef:
    """A role's own field wins over the same setting in sparkConf."""
    own = spec.at(role, field)
    return own if own.value is not None else spec.at("sparkConf", key)


def _pod(spec: FieldRef, pod_set: PodSet) -> Pod:
    role, pod = pod_set.name, pod_set.pod
    template = spec.at(role, "template", "spec")
    for field in _FROM_TEMPLATE:
        if template.at(field).value and field not in pod.spec:
            pod = pod.with_spec(**{field: template.at(field).value}).with_source(("spec", field), template.at(field))
    for key, value in (spec.at("nodeSelector").value or {}).items():
        pod = pod.with_spec(nodeSelector=pod.node_selector | {key: value})
        pod = pod.with_source(("spec", "nodeSelector", key), spec.at("nodeSelector", key))
    cpu = _setting(spec, role, "coreRequest", f"spark.kubernetes.{role}.request.cores")
    if cpu.value is None:
        cpu = _setting(spec, role, "cores", f"spark.{role}.cores")
    pod = _with_request(pod, "cpu", cpu.value or 1, cpu)
    memory = _setting(spec, role, "memory", f"spark.{role}.memory")
    heap = _mebibytes(memory.value)
    return _with_request(pod, "memory", f"{heap + _overhead(spec, role, heap)}Mi", memory) if heap else pod


def _with_request(pod: Pod, resource: str, quantity: str | int, source: FieldRef) -> Pod:
    spark, *sidecars = pod.spec["containers"]
    resources = spark["resources"] | {"requests": spark["resources"].get("requests", {}) | {resource: quantity}}
    pod = pod.with_spec(containers=[spark | {"resources": resources}, *sidecars])
    return pod.with_source(("spec", "containers", 0, "resources", "requests", resource), source)


def _overhead(spec: FieldRef, role: str, heap: int) -> int:
    """What Spark asks for beside the heap, in MiB. Where a factor is set in sparkConf, the least that it can be."""
    stated = _mebibytes(_setting(spec, role, "memoryOverhead", f"spark.{role}.memoryOverhead").value)
    if stated is not None:
        return stated
    factor = spec.at("memoryOverheadFactor").value
    if factor is None and not any("memoryOverheadFactor" in key for key in spec.at("sparkConf").value or ()):
        factor = "0.4" if spec.at("type").value in ("Python", "R") else "0.1"
    is_number = re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,9})?", factor or "")
    return max(int(heap * float(factor)) if is_number else 0, _LEAST_OVERHEAD_MIB)


def _mebibytes(size: str | None) -> int | None:
    """A size as Java writes it, such as `512m` or `4g`."""
    found = re.fullmatch(r"([0-9]{1,15})(?:([kmgtp])b?)?", (size or "").lower())
    if found is None or type(size) is Placeholder:
        return None
    return int(int(found[1]) * _MIB_IN[found[2] or ""])


OPERATOR = Operator(_reconcile, _admit, default=_default, rewrites=True)

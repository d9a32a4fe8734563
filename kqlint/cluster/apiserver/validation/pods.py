"""A pod template, and the further checks that only a real pod gets."""

import re

from kqlint.cluster.apiserver.validation.checks import (
    DNS_LABEL,
    LABEL_KEY,
    LARGEST_INT32,
    OBJECT_NAME,
    Check,
    between,
    containers,
    each,
    entries,
    even_if_empty,
    exactly_one,
    one_of,
    shape,
    shared,
    since,
    spelled,
)
from kqlint.cluster.apiserver.validation.containers import CONTAINERS, INIT_CONTAINERS, RESTART_POLICY
from kqlint.cluster.apiserver.validation.formats import check_address
from kqlint.cluster.apiserver.validation.probes import check_host_ports
from kqlint.cluster.apiserver.validation.resources import check_overhead, check_pod_resources
from kqlint.cluster.apiserver.validation.scheduling import (
    AFFINITY,
    TOLERATIONS,
    check_merged_label_keys,
    check_spread_constraints,
)
from kqlint.cluster.apiserver.validation.security import (
    POD_CONTEXT,
    check_host_users,
    check_os_name,
    check_profile_annotations,
    check_shared_processes,
)
from kqlint.cluster.apiserver.validation.volumes import VOLUMES
from kqlint.kube.metadata import check_annotations, check_labels
from kqlint.kube.names import dns_subdomain_fault
from kqlint.text.values import Fields, KeyPath, dig

LABELS = shared(check_labels)
ANNOTATIONS = shared(check_annotations)
PREEMPTION_POLICY = even_if_empty(one_of("PreemptLowerPriority Never"))

_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"
_LONGEST_HOSTNAME = 64
_LONGEST_SEARCH_LIST = 2048
_IMAGE_VOLUMES_SINCE = (1, 35)


def check_template(check: Check) -> None:
    if "labels" in check.metadata:
        LABELS(check.metadata["labels"], ("metadata", "labels"), check)
    if "annotations" in check.metadata:
        ANNOTATIONS(check.metadata["annotations"], ("metadata", "annotations"), check)
    check_spec(check)


def check_spec(check: Check) -> None:
    """The spec, and the annotations that only pods read."""
    _SPEC(check.spec, ("spec",), check)
    if annotations := check.metadata.get("annotations"):
        path = ("metadata", "annotations")
        check_profile_annotations(annotations, path, check)
        if _DELETION_COST in annotations:
            _COST(annotations[_DELETION_COST], (*path, _DELETION_COST), check)


def check_bare_pod(check: Check) -> None:
    check_spec(check)
    check_real_pod(check)


def check_real_pod(check: Check) -> None:
    """What a template may have, and a pod may not."""
    spec = check.spec
    for field in ("containers", "initContainers"):
        for index, container in enumerate(spec.get(field) or ()):
            if (image := container.get("image", "")) != image.strip():
                help = "remove the space; after a `|` or `>`, write `|-` or `>-`"
                check.invalid(("spec", field, index, "image"), image, "starts or ends with white space", help)
    if spec.get("nodeName") and spec.get("schedulingGates"):
        gate = spec["schedulingGates"][0].get("name")
        check.forbid(("spec", "nodeName"), f"while the pod has a scheduling gate ({gate})")
    if spec.get("hostNetwork"):
        check_host_ports(entries(spec, "containers", ("spec",)), check, on_host_network=True)
    if ("affinity" in spec or "topologySpreadConstraints" in spec) and not _was_read_back(check):
        check_merged_label_keys(check)
    if "volumes" in spec and check.version >= _IMAGE_VOLUMES_SINCE:
        for path, volume in entries(spec, "volumes", ("spec",)):
            if "image" in volume and not volume["image"].get("reference"):
                check.require((*path, "image", "reference"))


def _was_read_back(check: Check) -> bool:
    """Whether this is a running Pod as `kubectl get` prints it, with what the server has added since."""
    return check.manifest.known_kind == "Pod" and check.manifest.from_cluster


def _check_across_containers(spec: Fields, path: KeyPath, check: Check) -> None:
    ordinary = spec.get("containers") or ()
    if len(ordinary) > 1 or "initContainers" in spec:
        check.distinct((((*where, "name"), each.get("name")) for where, each in containers(spec)), "the container name")
    if any("ports" in container for container in ordinary):
        check_host_ports(entries(spec, "containers", path), check)


def _check_host_network(shared: bool, path: KeyPath, check: Check) -> None:
    for container_path, container in entries(check.spec, "containers", ("spec",)) if shared else ():
        for port_path, port in entries(container, "ports", container_path):
            if port.get("hostPort") and port["hostPort"] != port.get("containerPort"):
                fault = f"must equal containerPort {port.get('containerPort')} on the host's network"
                related = (check.at(*path), check.at(*port_path, "containerPort"))
                check.invalid((*port_path, "hostPort"), port["hostPort"], fault, "remove hostPort", *related)


def _check_dns_policy(policy: str, path: KeyPath, check: Check) -> None:
    _DNS_POLICY(policy, path, check)
    if policy == "None" and not dig(check.spec, "dnsConfig", "nameservers"):
        check.require(("spec", "dnsConfig", "nameservers"), "dnsPolicy None", check.at(*path))


def _check_searches(searches: list[str], path: KeyPath, check: Check) -> None:
    _SEARCHES(searches, path, check)
    if (length := len(" ".join(searches))) > _LONGEST_SEARCH_LIST:
        why = f"its DNS searches come to {length} characters, and at most {_LONGEST_SEARCH_LIST} are allowed"
        check.refuse("invalid-value", path, why, "remove some of them")


def _search_fault(domain: str) -> str | None:
    plain = re.sub(r"(?<=[-_a-z0-9])_(?=[-_a-z0-9])|(?<![^.])_(?=[a-z0-9])", "a", domain.removesuffix("."))
    return None if domain == "." else dns_subdomain_fault(plain)


def _check_hostname_override(name: str, path: KeyPath, check: Check) -> None:
    OBJECT_NAME(name, path, check)
    if len(name) > _LONGEST_HOSTNAME:
        check.invalid(path, name, f"has more than {_LONGEST_HOSTNAME} characters", "shorten it")
    for field in ("hostNetwork", "setHostnameAsFQDN"):
        if check.spec.get(field):
            check.forbid(path, f"together with {field}", check.at("spec", field))


def _check_old_account_name(name: str, path: KeyPath, check: Check) -> None:
    if not check.spec.get("serviceAccountName"):
        OBJECT_NAME(name, path, check)


def _check_ephemeral_containers(added: list[Fields], path: KeyPath, check: Check) -> None:
    if added and not _was_read_back(check):
        check.forbid(path, "before the pod runs")


def _cost_fault(text: str) -> str | None:
    fits = re.fullmatch(r"0|-[0-9]{1,10}|[1-9][0-9]{0,9}", text) and -LARGEST_INT32 - 1 <= int(text) <= LARGEST_INT32
    return None if fits else "is no 32-bit whole number"


_COST = spelled(_cost_fault, 'write a number such as "100"')
_DNS_POLICY = one_of("ClusterFirst ClusterFirstWithHostNet Default None")
_SEARCHES = each(spelled(_search_fault, "write a domain such as svc.cluster.local"), most=32)
_CLAIM = shape(
    exactly_one("resourceClaimName resourceClaimTemplateName"),
    required="name",
    name=DNS_LABEL,
    resourceClaimName=even_if_empty(OBJECT_NAME),
    resourceClaimTemplateName=even_if_empty(OBJECT_NAME),
)
_SPEC = shape(
    _check_across_containers,
    required="containers",
    containers=CONTAINERS,
    initContainers=INIT_CONTAINERS,
    ephemeralContainers=_check_ephemeral_containers,
    volumes=VOLUMES,
    resources=check_pod_resources,
    overhead=check_overhead,
    resourceClaims=each(_CLAIM, unique="name"),
    restartPolicy=RESTART_POLICY,
    activeDeadlineSeconds=between(1, LARGEST_INT32),
    nodeName=OBJECT_NAME,
    nodeSelector=LABELS,
    affinity=AFFINITY,
    tolerations=TOLERATIONS,
    topologySpreadConstraints=check_spread_constraints,
    schedulingGates=each(shape(required="name", name=LABEL_KEY), unique="name"),
    readinessGates=each(shape(required="conditionType", conditionType=LABEL_KEY)),
    priorityClassName=OBJECT_NAME,
    preemptionPolicy=PREEMPTION_POLICY,
    runtimeClassName=even_if_empty(OBJECT_NAME),
    serviceAccountName=OBJECT_NAME,
    serviceAccount=_check_old_account_name,
    securityContext=POD_CONTEXT,
    hostUsers=check_host_users,
    shareProcessNamespace=check_shared_processes,
    os=shape(required="name", name=check_os_name),
    hostNetwork=_check_host_network,
    hostname=DNS_LABEL,
    subdomain=DNS_LABEL,
    hostnameOverride=since((1, 35), _check_hostname_override),
    hostAliases=each(shape(required="ip", ip=check_address, hostnames=each(OBJECT_NAME))),
    dnsPolicy=_check_dns_policy,
    dnsConfig=shape(
        nameservers=each(check_address, most=3), searches=_check_searches, options=each(shape(required="name"))
    ),
)

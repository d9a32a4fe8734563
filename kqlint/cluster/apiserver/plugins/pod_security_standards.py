"""The Pod Security Standards: what the baseline and restricted levels rule out, in each Kubernetes release."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from kqlint.cluster.apiserver.validation.checks import entries
from kqlint.cluster.apiserver.validation.security import APPARMOR_PREFIX, POD_SECCOMP, SECCOMP_PREFIX
from kqlint.kube.pod import Pod
from kqlint.kube.target import Version
from kqlint.kube.unknowns import is_unknown
from kqlint.text.values import Fields, KeyPath, Placeholder, dig

_DEFAULT_CAPABILITIES = (
    *("AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE", "SETFCAP"),
    *("SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"),
)
_SAFE_SYSCTLS_SINCE = {
    (1, 0): "kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.ip_unprivileged_port_start "
    "net.ipv4.ping_group_range net.ipv4.tcp_syncookies",
    (1, 27): "net.ipv4.ip_local_reserved_ports",
    (1, 29): "net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes "
    "net.ipv4.tcp_keepalive_time",
    (1, 32): "net.ipv4.tcp_rmem net.ipv4.tcp_wmem",
    (1, 37): "net.ipv4.tcp_notsent_lowat net.ipv4.tcp_slow_start_after_idle",
}
_SELINUX_TYPES = ("", "container_t", "container_init_t", "container_kvm_t")
_SAFE_VOLUMES = (
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
)
_CONFINING = ("RuntimeDefault", "Localhost")
_HANDLERS = (
    ("livenessProbe",),
    ("readinessProbe",),
    ("startupProbe",),
    ("lifecycle", "postStart"),
    ("lifecycle", "preStop"),
)
_USER_NAMESPACES_RELAX_SINCE = (1, 35)


class Violation(NamedTuple):
    path: KeyPath
    remedy: str


def standard_version(asked: str, cluster: Version) -> Version:
    """The release whose rules hold, where `asked` is such as `v1.30` or `latest`."""
    minor = asked.removeprefix("v1.")
    return min(cluster, (1, int(minor))) if minor.isdecimal() and len(minor) < 10 else cluster


def violations(pod: Pod, level: str, version: Version) -> Iterator[Violation]:
    """`level` is baseline or restricted."""
    yield from _host_access(pod, version)
    yield from _old_profiles(pod, version)
    for path, context in _contexts(pod):
        yield from _privileges(context, path, version)
        isolated = level == "baseline" and _has_own_users(pod, version)
        if context.get("procMount", "Default") != "Default" and not isolated:
            yield Violation((*path, "procMount"), "remove procMount")
    if level == "restricted":
        yield from _restricted(pod, version)


def _contexts(pod: Pod) -> Iterator[tuple[KeyPath, Fields]]:
    """The pod's securityContext, then each container's."""
    for path, holder in ((("spec",), pod.spec), *pod.containers()):
        yield (*path, "securityContext"), holder.get("securityContext") or {}


def _has_own_users(pod: Pod, version: Version) -> bool:
    return pod.spec.get("hostUsers") is False and version >= _USER_NAMESPACES_RELAX_SINCE


def _host_access(pod: Pod, version: Version) -> Iterator[Violation]:
    for field in ("hostNetwork", "hostPID", "hostIPC"):
        if pod.spec.get(field):
            yield Violation(("spec", field), f"remove {field}")
    for path, volume in entries(pod.spec, "volumes", ("spec",)):
        if "hostPath" in volume:
            yield Violation((*path, "hostPath"), f"replace the hostPath volume {volume.get('name')}")
    for path, container in pod.containers():
        for port_path, port in entries(container, "ports", path):
            if port.get("hostPort") and not pod.spec.get("hostNetwork"):
                yield Violation((*port_path, "hostPort"), f"remove hostPort {port['hostPort']}")
        for handler in _HANDLERS if version >= (1, 34) else ():
            for action in ("httpGet", "tcpSocket"):
                if dig(container, *handler, action, "host"):
                    yield Violation((*path, *handler, action, "host"), f"remove host from the {handler[-1]}")


def _old_profiles(pod: Pod, version: Version) -> Iterator[Violation]:
    for key, value in pod.annotations.items():
        is_seccomp = version < (1, 19) and (key == POD_SECCOMP or key.startswith(SECCOMP_PREFIX))
        if value == "unconfined" and (is_seccomp or key.startswith(APPARMOR_PREFIX)):
            yield Violation(("metadata", "annotations", key), f"remove the annotation {key}")


def _privileges(context: Fields, path: KeyPath, version: Version) -> Iterator[Violation]:
    if context.get("privileged"):
        yield Violation((*path, "privileged"), "remove privileged")
    if dig(context, "windowsOptions", "hostProcess"):
        yield Violation((*path, "windowsOptions", "hostProcess"), "remove hostProcess")
    for at, name in entries(context.get("capabilities") or {}, "add", (*path, "capabilities")):
        if name not in _DEFAULT_CAPABILITIES:
            yield Violation(at, f"do not add the capability {name}")
    for field in ("appArmorProfile", "seccompProfile") if version >= (1, 19) else ("appArmorProfile",):
        if dig(context, field, "type") == "Unconfined":
            yield Violation((*path, field, "type"), f"set {field}.type to RuntimeDefault")
    types = (*_SELINUX_TYPES, "container_engine_t") if version >= (1, 31) else _SELINUX_TYPES
    for field, value in (context.get("seLinuxOptions") or {}).items():
        if field != "level" and value not in (types if field == "type" else ("",)):
            yield Violation((*path, "seLinuxOptions", field), f"remove seLinuxOptions.{field}")
    for at, sysctl in entries(context, "sysctls", path):
        name = sysctl.get("name")
        if not any(version >= since and name in names.split() for since, names in _SAFE_SYSCTLS_SINCE.items()):
            yield Violation((*at, "name"), f"remove the sysctl {name}")


def _restricted(pod: Pod, version: Version) -> Iterator[Violation]:
    for path, volume in entries(pod.spec, "volumes", ("spec",)):
        for source in volume:
            if source not in (*_SAFE_VOLUMES, "name", "hostPath"):
                yield Violation((*path, source), f"reach the {source} volume {volume.get('name')} through a claim")
    if not _has_own_users(pod, version):
        yield from _inherited(pod, ("runAsNonRoot",), (True,), "set runAsNonRoot: true")
        for path, context in _contexts(pod) if version >= (1, 23) else ():
            if context.get("runAsUser") == 0:
                yield Violation((*path, "runAsUser"), "use a runAsUser other than 0")
    if dig(pod.spec, "os", "name") == "windows" and version >= (1, 25):
        return
    if version >= (1, 19):
        yield from _inherited(pod, ("seccompProfile", "type"), _CONFINING, "set seccompProfile.type to RuntimeDefault")
    for path, container in pod.containers():
        yield from _locked_down(container, (*path, "securityContext"), version)


def _inherited(pod: Pod, field: KeyPath, good: tuple[Any, ...], remedy: str) -> Iterator[Violation]:
    """A setting that must be good wherever it is stated, and stated for the pod or else for every container."""
    (pod_path, for_pod), *for_containers = ((path, dig(context, *field)) for path, context in _contexts(pod))
    for path, value in ((pod_path, for_pod), *for_containers):
        if value is not None and value not in good:
            yield Violation((*path, *field), remedy)
    unstated = (path for path, value in for_containers if value is None)
    if for_pod is None and not all(is_unknown(pod.at(*path, *field)) for path in unstated):
        yield Violation((*pod_path, *field), f"{remedy} in the pod's securityContext")


def _locked_down(container: Fields, path: KeyPath, version: Version) -> Iterator[Violation]:
    context, name = container.get("securityContext") or {}, container.get("name")
    if version >= (1, 8) and context.get("allowPrivilegeEscalation", True):
        yield Violation((*path, "allowPrivilegeEscalation"), f"set allowPrivilegeEscalation: false in container {name}")
    if version < (1, 22):
        return
    capabilities = context.get("capabilities") or {}
    if not any(dropped == "ALL" or type(dropped) is Placeholder for dropped in capabilities.get("drop") or ()):
        yield Violation((*path, "capabilities", "drop"), f"set capabilities.drop: [ALL] in container {name}")
    for at, added in entries(capabilities, "add", (*path, "capabilities")):
        if added != "NET_BIND_SERVICE":
            yield Violation(at, f"do not add the capability {added}")

"""Security contexts, the annotations that they replaced, and what each operating system rules out."""

import re

from kqlint.cluster.apiserver.validation.checks import (
    LARGEST_INT32,
    Check,
    Rule,
    between,
    containers,
    did_you_mean,
    each,
    even_if_empty,
    may_be_among,
    one_of,
    shape,
    since,
)
from kqlint.cluster.apiserver.validation.formats import RELATIVE_PATH, relative_path_fault
from kqlint.text.values import Fields, KeyPath, Placeholder, dig

APPARMOR_PREFIX = "container.apparmor.security.beta.kubernetes.io/"
SECCOMP_PREFIX = "container.seccomp.security.alpha.kubernetes.io/"
POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod"

_USER_NAMESPACES_SINCE = (1, 33)
_ID = between(0, LARGEST_INT32)
_IPC_SYSCTLS = ("kernel.shm", "kernel.msg", "kernel.sem", "fs.mqueue.")
_LINUX_ONLY = (
    "allowPrivilegeEscalation appArmorProfile capabilities fsGroup fsGroupChangePolicy privileged procMount "
    "readOnlyRootFilesystem runAsGroup runAsUser seLinuxChangePolicy seLinuxOptions seccompProfile supplementalGroups "
    "supplementalGroupsPolicy sysctls"
)


def _check_local_profile(profile: Fields, path: KeyPath, check: Check) -> None:
    if profile.get("type") == "Localhost" and "localhostProfile" not in profile:
        check.require((*path, "localhostProfile"), "type Localhost")
    elif profile.get("type") in ("RuntimeDefault", "Unconfined") and "localhostProfile" in profile:
        check.forbid((*path, "localhostProfile"), "unless the type is Localhost")


def _profile(**by_field: Rule) -> Rule:
    return shape(_check_local_profile, required="type", type=one_of("RuntimeDefault Localhost Unconfined"), **by_field)


def _check_sysctl(name: str, path: KeyPath, check: Check) -> None:
    word, dotted = r"[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?", name.replace("/", ".")
    if len(name) > 253 or not re.fullmatch(rf"(?:{word}\.)*{word}", dotted):
        check.invalid(path, name, "is no sysctl name", "write a name such as net.core.somaxconn")
    for field, prefixes in (("hostNetwork", ("net.",)), ("hostIPC", _IPC_SYSCTLS)):
        if check.spec.get(field) and dotted.startswith(prefixes):
            why = f"sysctl {name} would change the node itself, because {field} is true"
            check.refuse("conflicting-fields", path, why, f"remove the sysctl, or {field}", check.at("spec", field))


def _check_privileges(context: Fields, path: KeyPath, check: Check) -> None:
    if context.get("allowPrivilegeEscalation") is False:
        if context.get("privileged"):
            check.forbid((*path, "allowPrivilegeEscalation"), "to false in a privileged container")
        elif "CAP_SYS_ADMIN" in (dig(context, "capabilities", "add") or ()):
            check.forbid((*path, "allowPrivilegeEscalation"), "to false in a container with CAP_SYS_ADMIN")
    unmasked = context.get("procMount") == "Unmasked" and check.version >= _USER_NAMESPACES_SINCE
    if unmasked and check.spec.get("hostUsers", True):
        check.forbid((*path, "procMount"), "to Unmasked unless hostUsers is false", check.at("spec", "hostUsers"))


_COMMON: dict[str, Rule] = {
    "runAsUser": _ID,
    "runAsGroup": _ID,
    "seccompProfile": _profile(localhostProfile=RELATIVE_PATH),
    "appArmorProfile": _profile(),
}
CONTAINER_CONTEXT = shape(
    _check_privileges, required="", procMount=since(_USER_NAMESPACES_SINCE, one_of("Default Unmasked")), **_COMMON
)
POD_CONTEXT = shape(
    required="",
    fsGroup=_ID,
    supplementalGroups=each(_ID),
    fsGroupChangePolicy=even_if_empty(one_of("OnRootMismatch Always")),
    supplementalGroupsPolicy=since((1, 33), one_of("Merge Strict")),
    seLinuxChangePolicy=since((1, 33), one_of("Recursive MountOption")),
    sysctls=each(shape(required="name", name=_check_sysctl), unique="name"),
    **_COMMON,
)


def check_host_users(shared: bool, path: KeyPath, check: Check) -> None:
    if not shared and check.version >= _USER_NAMESPACES_SINCE:
        for field in ("hostNetwork", "hostPID", "hostIPC"):
            if check.spec.get(field):
                check.forbid(("spec", field), "when hostUsers is false", check.at(*path))


def check_shared_processes(shared: bool, path: KeyPath, check: Check) -> None:
    if shared and check.spec.get("hostPID"):
        check.forbid(path, "together with hostPID", check.at("spec", "hostPID"))


def check_os_name(name: str, path: KeyPath, check: Check) -> None:
    one_of("linux windows")(name, path, check)
    foreign = {"linux": ["windowsOptions"], "windows": _LINUX_ONLY.split()}.get(name, [])
    found = [
        (*holder_path, "securityContext", field)
        for holder_path, holder in ((("spec",), check.spec), *containers(check.spec))
        for field, value in (holder.get("securityContext") or {}).items()
        if field in foreign and (value != [] or field != "sysctls")
    ]
    if name == "windows":
        found += [("spec", field) for field in ("hostPID", "hostIPC") if check.spec.get(field)]
        found += [
            ("spec", field) for field in ("hostUsers", "shareProcessNamespace", "resources") if field in check.spec
        ]
    for field_path in found:
        check.forbid(field_path, f"in a {name} pod", check.at(*path))


def check_profile_annotations(annotations: Fields, path: KeyPath, check: Check) -> None:
    """The old way to choose seccomp and AppArmor profiles must be well formed, and agree with the new one."""
    by_name = {container.get("name", ""): container for _, container in containers(check.spec)}
    for key, value in annotations.items():
        name = key.partition("/")[2]
        if key == POD_SECCOMP or key.startswith(SECCOMP_PREFIX):
            holder = check.spec if key == POD_SECCOMP else by_name.get(name)
            stated = "runtime/default" if value == "docker/default" else value
            _check_annotated(stated, dig(holder, "securityContext", "seccompProfile"), (*path, key), check)
        elif key.startswith(APPARMOR_PREFIX) and not may_be_among(name, by_name):
            why = f"an AppArmor annotation names container {name!r}, which the pod does not have"
            check.refuse("invalid-value", (*path, key), why, did_you_mean(name, by_name, "remove the annotation"))
        elif key.startswith(APPARMOR_PREFIX) and value:
            _check_annotated(value, dig(by_name.get(name), "securityContext", "appArmorProfile"), (*path, key), check)


def _check_annotated(value: str, field: Fields | None, path: KeyPath, check: Check) -> None:
    types = {"runtime/default": "RuntimeDefault", "unconfined": "Unconfined"}
    local = value.removeprefix("localhost/")
    if local != value and not relative_path_fault(local):
        meant = {"type": "Localhost", "localhostProfile": local}
    elif value in types:
        meant = {"type": types[value]}
    else:
        check.invalid(path, value, "is no profile", "use runtime/default, unconfined or localhost/<name>")
        return
    if field and field != meant and Placeholder not in map(type, field.values()):
        why = f"annotation {path[-1]} says {value}, and the securityContext names another profile"
        check.refuse("conflicting-fields", path, why, "remove the annotation")

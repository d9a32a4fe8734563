"""What a chart's `.Capabilities` say: the target's versions, not those that Helm was built with."""

import re

from kqlint.kube.served import group_of, lifetime, release_for, served_kinds
from kqlint.kube.target import Target, show_version

_ASKS_FOR_API = re.compile(rb'(\.APIVersions\.Has\s+")([^"]+)"')


def capability_flags(target: Target) -> list[str]:
    served = sorted(name for name, is_served in _apis(target).items() if is_served)
    return [f"--kube-version={show_version(target.kubernetes)}.0", f"--api-versions={','.join(served)}"]


def without_removed_apis(template: bytes, target: Target) -> bytes:
    """Helm adds `--api-versions` to its own list, which holds long-removed ones such as batch/v1beta1.

    So a template that asks for one that the target lacks is made to ask for one that nobody has.
    """
    if b".APIVersions.Has" not in template:
        return template
    absent = {name.encode() for name, is_served in _apis(target).items() if not is_served}
    return _ASKS_FOR_API.sub(lambda found: found[1] + b'not-served"' if found[2] in absent else found[0], template)


def _apis(target: Target) -> dict[str, bool]:
    """Whether the target serves each `group/version` and `group/version/Kind` that kqlint knows."""
    apis: dict[str, bool] = {}
    for api_version, kinds in served_kinds().items():
        release = release_for(group_of(api_version), target)
        lifetimes = {f"{api_version}/{kind}": lifetime(api_version, kind) for kind in kinds}
        served = {name: life is not None and life.covers(release) for name, life in lifetimes.items()}
        apis |= served | {api_version: any(served.values())}
    return apis

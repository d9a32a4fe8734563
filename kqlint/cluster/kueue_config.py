"""How Kueue is set up in the cluster that an object goes to."""

from functools import cache

from kqlint.cluster.view import View
from kqlint.kube.manifest import Manifest, once_per_manifest
from kqlint.kube.target import Version
from kqlint.model.configuration import KueueConfig, read_configuration


def kueue_config(referrer: Manifest, view: View) -> KueueConfig:
    return view.shared(_config, referrer) if referrer.known_kind != "Configuration" else _config(referrer, view)


def _config(referrer: Manifest, view: View) -> KueueConfig:
    installed, version = view.kueue(referrer), view.target(referrer).kueue
    if installed.configuration is None:
        return _shipped(version, installed.assumed)
    readings, key = _readings(installed.configuration), (version, installed.doubt)
    if key not in readings:
        readings[key] = read_configuration(installed.configuration, version, doubt=installed.doubt, assumed=False)
    return readings[key]


@cache
def _shipped(version: Version, assumed: bool) -> KueueConfig:
    return read_configuration(None, version, doubt="", assumed=assumed)


@once_per_manifest
def _readings(configuration: Manifest) -> dict[tuple[Version, str], KueueConfig]:
    """What the Configuration means for each release and doubt that it was read with."""
    return {}

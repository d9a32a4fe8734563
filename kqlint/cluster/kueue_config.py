"""How Kueue is set up in the cluster that an object goes to."""

from kqlint.cluster.view import View
from kqlint.kube.manifest import Manifest, once_per_manifest
from kqlint.kube.target import Target
from kqlint.model.configuration import KueueConfig, read_configuration


def kueue_config(referrer: Manifest, view: View) -> KueueConfig:
    return view.shared(_config, referrer) if referrer.known_kind != "Configuration" else _config(referrer, view)


def _config(referrer: Manifest, view: View) -> KueueConfig:
    installed, target = view.kueue(referrer), view.target(referrer)
    if installed.configuration is None:
        return read_configuration(None, target, assumed=installed.assumed)
    readings, key = _readings(installed.configuration), (target, installed.doubt)
    if key not in readings:
        readings[key] = read_configuration(installed.configuration, target, doubt=installed.doubt)
    return readings[key]


@once_per_manifest
def _readings(configuration: Manifest) -> dict[tuple[Target, str], KueueConfig]:
    """What the Configuration means for each release and doubt that it was read with."""
    return {}

"""How Kueue is set up in the cluster that an object goes to."""

from functools import lru_cache

from kqlint.cluster.view import Installed, View
from kqlint.kube.manifest import Manifest
from kqlint.kube.target import Version
from kqlint.model.configuration import KueueConfig, read_configuration


def kueue_config(referrer: Manifest, view: View) -> KueueConfig:
    return view.shared(_config, referrer) if referrer.known_kind != "Configuration" else _config(referrer, view)


def _config(referrer: Manifest, view: View) -> KueueConfig:
    return _read(view.kueue(referrer), view.target(referrer).kueue)


@lru_cache(maxsize=256)
def _read(installed: Installed, version: Version) -> KueueConfig:
    return read_configuration(installed.configuration, version, doubt=installed.doubt, assumed=installed.assumed)

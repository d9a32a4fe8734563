"""Charts and repositories that are not in view: which of them install Kueue, and which cannot hold a team's queues."""

import re
from typing import Any

from kqlint.kube.manifest import FieldRef, Manifest, Origin
from kqlint.kube.versions import parse_version
from kqlint.sources.embedded import in_release_values
from kqlint.sources.renderers.build import KueueInstall
from kqlint.sources.renderers.gitops.repository import normal_url
from kqlint.sources.renderers.helm.values import ValueOrigin, Values, leaves

_CONTROLLERS = re.compile(
    r"kueue|jobset|lws|kuberay.*|.*-(?:operator|controller|crds?|csi-driver|device-plugin|exporter)|volcano|trainer"
    r"|kubeflow-trainer|karpenter.*|cluster-autoscaler|node-feature-discovery|.*dra-driver.*|kyverno|gatekeeper"
    r"|cert-manager|trust-manager|external-(?:dns|secrets)|sealed-secrets|vault|metrics-server|keda|reloader|velero"
    r"|.*prometheus.*|grafana.*|loki.*|tempo|alloy|promtail|fluent.*|opentelemetry.*|victoria.*|ingress-nginx|traefik"
    r"|cilium|calico|istio.*|metallb|envoy-gateway|gateway-api|longhorn|rook-ceph.*|argo-.*|argocd.*|flux.*|kserve.*"
    r"|kyverno-policies|gateway-helm|crossplane|cloudnative-pg|podinfo|descheduler|spegel|coredns|openebs|minio"
    r"|mlflow|harbor|keycloak|authentik|oauth2-proxy|postgresql|redis|ollama|open-webui|cloudflared|kubecost|opencost"
)
# Publishers of general charts, which know nothing of a team's queues.
_PUBLISHERS = re.compile(
    r"bitnami|prometheus-community|grafana|jetstack|kubernetes-sigs|kubernetes\.github\.io|registry\.k8s\.io|nvidia"
    r"|aws\.github\.io|public\.ecr\.aws|hashicorp|istio|kubeflow|ray-project|fluxcd|argoproj|jupyter|apache"
)
_QUEUE_SETTINGS = re.compile(
    r"(?i)(?:cluster|local)_?queue|resource_?flavor|priority_?class(?:es)?$|^(?:queues|flavors)$"
)
_OWN_PACKAGE = re.compile(r"queue|quota|tenant|team|platform|cluster|infra|config|base|batch|chart|gpu|app|ml")
_ONE_MINOR_RELEASE = re.compile(r"\s*[=~^]?\s*v?0\.([0-9]{1,2})(?:\.[0-9x*].*?)?\s*")
_ONE_MINOR_RANGE = re.compile(r"\s*>=\s*v?0\.([0-9]{1,2})[.0-9]*[ ,]+<\s*v?0\.([0-9]{1,2})(?:\.0)?\s*")


def package_name(url: str, chart: str) -> str:
    """A chart's name, or else its repository's."""
    return (chart.rstrip("/") or normal_url(url)).rpartition("/")[2]


def may_hold_queues(url: str, chart: str, values: Any = None, path: str = "") -> bool:
    """A known controller holds none, unless its values give it some."""
    for keys, value in leaves(values or {}):
        if any(_QUEUE_SETTINGS.search(str(key)) for key in keys) or "kueue.x-k8s.io/v1" in _without_settings(value):
            return True
    name = package_name(url, chart)
    if _CONTROLLERS.fullmatch(name) or _PUBLISHERS.search(url.lower()) or re.search(r"\bcrds?\b", path):
        return False
    # A product that its makers publish, as `dex` is at charts.dexidp.io, knows nothing of a team's queues.
    publisher = "/".join(normal_url(url).split("/")[:-1][:2]) or normal_url(url)
    product = name.partition("-")[0]
    return len(product) < 3 or product not in publisher or bool(_OWN_PACKAGE.search(name))


def _without_settings(value: Any) -> str:
    return str(value).replace("config.kueue.x-k8s.io", "")


def kueue_install(version: FieldRef, values_known: bool = False) -> KueueInstall:
    """`0.18.1`, `0.18.x` and `~0.18.0` each fix the minor release. `>=0.14` and `main` do not."""
    text = str(version.value)
    if re.fullmatch(r"v?0\.[0-9]+\.[0-9]+", text):
        return KueueInstall(parse_version(text), version, values_known)
    pinned = _ONE_MINOR_RELEASE.fullmatch(text) if " " not in text.strip() and "|" not in text else None
    bounded = _ONE_MINOR_RANGE.fullmatch(text)
    if bounded and int(bounded[2]) == int(bounded[1]) + 1:
        pinned = bounded
    return KueueInstall((0, int(pinned[1])) if pinned else None, version, values_known)


def settings_in(values: Values, fallback: Origin) -> tuple[Manifest, ...]:
    """Kueue's Configuration, or a scheduler's, in the values of a chart that is not rendered."""
    return tuple(in_release_values(values.merged, ValueOrigin(values, (), fallback)))

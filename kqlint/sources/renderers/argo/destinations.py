"""The clusters that Argo CD deploys to."""

from typing import NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.sources.renderers.gitops.releases import SAME_CLUSTER, Written, known_text, text_at

IN_CLUSTER = "in-cluster"
_SECRET_TYPE = "argocd.argoproj.io/secret-type"
_OWN_SERVER = "kubernetes.default.svc"


class RegisteredCluster(NamedTuple):
    name: str
    server: str
    secret: Manifest


def registered_clusters(written: Written) -> list[RegisteredCluster]:
    """From the cluster Secrets in the repository, unless their names are encrypted. Nothing else of them is read."""
    clusters = {}
    for secret in written.in_files_with("Secret", _SECRET_TYPE):
        if secret.labels.get(_SECRET_TYPE) != "cluster":
            continue
        name, server = (text_at(secret.at("stringData", key)) for key in ("name", "server"))
        if name and type(name) is str and not name.startswith("ENC["):
            clusters[name] = RegisteredCluster(name, server, secret)
    return list(clusters.values())


def destination_name(destination: FieldRef, written: Written) -> str:
    """A cluster may be given by its name or by its server. One with no known name goes by its server's address."""
    name, server = known_text(destination.at("name")), known_text(destination.at("server")).rstrip("/")
    for cluster in registered_clusters(written):
        if name == cluster.name or (server and server == cluster.server.rstrip("/")):
            name, server = cluster.name, cluster.server
    if name == IN_CLUSTER or _OWN_SERVER in server:
        return SAME_CLUSTER
    return name or server.rpartition("://")[2]

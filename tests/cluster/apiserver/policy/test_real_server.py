"""Each mutation gives the pod that a real API server stores, or is refused as it is there."""

import json
import subprocess
import time

import pytest

from kqlint.cluster.apiserver.defaults import as_stored
from kqlint.cluster.pipeline.apply import admit_pod
from kqlint.engine.cluster import clusters
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import is_stopped
from kqlint.kube.versions import parse_version
from kqlint.sources.options import Options
from tests.api_server import api_server
from tests.cluster.apiserver.policy.objects import applying, as_yaml, mutating_policy, patching
from tests.support import inside, needs

pytestmark = needs("kubectl", "kube-apiserver", "etcd", "openssl")


def spec(fields):
    return applying(f"Object{{spec: Object.spec{{{fields}}}}}")


def operation(op, path, value=None):
    return patching(f'[JSONPatch{{op: "{op}", path: {path}{f", value: {value}" if value else ""}}}]')


SIDECAR = 'Object.spec.containers{name: "side", image: "side:1"}'
MUTATIONS = {
    "label": [applying('Object{metadata: Object.metadata{labels: {"a": "b"}}}')],
    "added-container": [spec(f"containers: [{SIDECAR}]")],
    "container-before-another": [spec(f'containers: [{SIDECAR}, Object.spec.containers{{name: "last", tty: true}}]')],
    "every-container": [
        spec(
            "containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, "
            'resources: Object.spec.containers.resources{limits: {"cpu": "2"}}})'
        )
    ],
    "plain-map-in-a-list": [spec('containers: [{"name": "main", "image": "app:2"}]')],
    "plain-map-in-a-map": [spec('securityContext: {"seccompProfile": {"type": "RuntimeDefault"}}')],
    "plain-map-as-a-field": [applying('Object{spec: {"hostname": "a"}}')],
    "optional-field": [spec('?hostname: object.metadata.?labels.none, ?subdomain: optional.of("s")')],
    "one-after-another": [spec('hostname: "a"'), spec("subdomain: object.spec.hostname")],
    "atomic-list": [spec('tolerations: [Object.spec.tolerations{operator: "Exists"}]')],
    "atomic-map": [spec('nodeSelector: {"a": "b"}')],
    "item-without-key": [spec('containers: [Object.spec.containers{image: "x"}]')],
    "unknown-field": [spec("none: 1")],
    "wrong-type": [spec("hostname: 1")],
    "wrong-type-name": [applying('Object{spec: Object.metadata{hostname: "a"}}')],
    "invalid-value": [spec('hostname: "a.b"')],
    "failing-expression": [spec("hostname: object.spec.none")],
    "priority-class-too-late": [spec('priorityClassName: "system-node-critical"')],
    "wrong-result": [applying("Object.spec{}")],
    "untyped-patch": [patching("[]")],
    "appended": [operation("add", '"/spec/tolerations/-"', '{"key": "a", "operator": "Exists"}')],
    "inserted": [operation("add", '"/spec/tolerations/0"', '{"key": "a", "operator": "Exists"}')],
    "from-the-end": [operation("add", '"/spec/containers/-1/tty"', "true")],
    "escaped-key": [operation("add", '"/metadata/labels/" + jsonpatch.escapeKey("a.io/b")', '"c"')],
    "no-parent": [operation("add", '"/spec/nodeSelector/a"', '"b"')],
    "replaces-nothing": [operation("replace", '"/spec/hostname"', '"b"')],
    "removes-nothing": [operation("remove", '"/spec/hostname"')],
    "failed-test": [operation("test", '"/spec/restartPolicy"', '"Never"')],
    "patched-unknown-field": [operation("add", '"/spec/none"', '"b"')],
}
APPENDS = [operation("add", '"/spec/containers/0/args/-"', '"again"')]
CASES = {name: (mutations, {}) for name, mutations in MUTATIONS.items()} | {
    "reinvoked": (APPENDS, {"reinvocationPolicy": "IfNeeded"}),
    "failure-ignored": ([spec("hostname: object.none"), spec('subdomain: "a"')], {"failurePolicy": "Ignore"}),
    "variable": ([spec("hostname: variables.a")], {"variables": [{"name": "a", "expression": '"x"'}]}),
    "false-condition": (APPENDS, {"matchConditions": [{"name": "a", "expression": "false"}]}),
}


@pytest.fixture(scope="module")
def release():
    said = subprocess.run(["kube-apiserver", "--version"], capture_output=True, text=True, check=True).stdout
    return parse_version(said.split()[-1])


def policy_of(name, release):
    mutations, more = CASES[name]
    version = "v1" if release >= (1, 36) else "v1beta1"
    return mutating_policy("Pod", *mutations, name=name, version=version, selector={"case": name}, **more)


def pod_of(name):
    containers = [{"name": "main", "image": "app:1", "args": ["once"]}, {"name": "last", "image": "app:1"}]
    metadata = {"name": "pod", "namespace": "default", "labels": {"case": name}}
    return as_yaml({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": containers}})


def stored(cluster, name):
    done = cluster.kubectl("create", "--dry-run=server", "-o", "json", "-f", "-", stdin=pod_of(name), check=False)
    return None if done.returncode else json.loads(done.stdout)


@pytest.fixture(scope="module")
def server(tmp_path_factory, release):
    beta = "--feature-gates=MutatingAdmissionPolicy=true --runtime-config=admissionregistration.k8s.io/v1beta1=true"
    with api_server(tmp_path_factory.mktemp("cluster"), beta if release < (1, 36) else "") as cluster:
        for name in reversed(CASES):
            cluster.kubectl("create", "-f", "-", stdin=policy_of(name, release), check=False)
        # The server takes a moment to load a policy, and this one was created last.
        deadline = time.monotonic() + 60
        while "a" not in (stored(cluster, "label") or {"metadata": {"labels": {}}})["metadata"]["labels"]:
            assert time.monotonic() < deadline
            time.sleep(0.3)
        yield cluster


@pytest.mark.parametrize("name", CASES)
def test_the_pod_is_what_the_server_makes_of_it(name, server, release, tmp_path):
    (tmp_path / "case.yaml").write_text(f"{policy_of(name, release)}---\n{pod_of(name)}")
    with inside(tmp_path):
        (cluster,) = clusters(Options(paths=("case.yaml",), kubernetes_version=release))
        policy, _, written = cluster.read(cluster.asked_parts()[0]).manifests
        view = cluster.resolver
        pod, notes = admit_pod(Pod.of(view.validated(written).manifest.at()), view, made=False)
    is_policy_stored = not server.kubectl("get", "mutatingadmissionpolicy", name, check=False).returncode
    assert is_stopped(view.validated(policy).notes) != is_policy_stored
    real = stored(server, name)
    assert is_stopped(notes) == (real is None)
    if real:
        assert pod.labels == real["metadata"]["labels"]
        assert as_stored({"apiVersion": "v1", "kind": "Pod", "spec": pod.spec})["spec"] == real["spec"]

"""A real API server and etcd, on free loopback ports and in a folder of their own."""

import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

USERS = {"admin": "system:masters", "viewer": "viewers"}


class Cluster:
    def __init__(self, folder, port):
        self.env = {"KUBECONFIG": str(folder / "kubeconfig"), "KUBECACHEDIR": str(folder / "cache")}
        server = {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(folder / "apiserver.crt")}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "admin",
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": user, "user": {"token": f"{user}-token"}} for user in USERS],
            "contexts": [{"name": user, "context": {"cluster": "test", "user": user}} for user in USERS],
        }
        (folder / "kubeconfig").write_text(json.dumps(config))

    def kubectl(self, *arguments, stdin="", check=True):
        done = subprocess.run(
            ["kubectl", *arguments], input=stdin, env=os.environ | self.env, capture_output=True, text=True
        )
        assert not (check and done.returncode), done.stderr
        return done

    def create(self, text):
        self.kubectl("create", "--validate=false", "-f", "-", stdin=text)


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


@contextmanager
def running(folder, *command):
    with open(folder / f"{command[0]}.log", "w") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def api_server(folder, flags=""):
    client, peer, port = free_ports(3)
    store, peers = f"http://127.0.0.1:{client}", f"http://127.0.0.1:{peer}"
    (folder / "tokens").write_text("".join(f"{user}-token,{user},{user},{group}\n" for user, group in USERS.items()))
    etcd = (
        f"etcd --data-dir=data --unsafe-no-fsync --listen-client-urls={store} --advertise-client-urls={store} "
        f"--listen-peer-urls={peers} --initial-advertise-peer-urls={peers} --initial-cluster=default={peers}"
    )
    server = (
        f"kube-apiserver --etcd-servers={store} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 "
        f"--secure-port={port} --cert-dir=. --token-auth-file=tokens --authorization-mode=RBAC "
        "--endpoint-reconciler-type=none --service-cluster-ip-range=10.96.0.0/16 --service-account-issuer=test "
        "--service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key "
        f"--disable-admission-plugins=ServiceAccount {flags}"
    )
    subprocess.run(["openssl", "genrsa", "-out", "accounts.key", "2048"], cwd=folder, check=True, capture_output=True)
    with running(folder, *etcd.split()), running(folder, *server.split()) as process:
        cluster = Cluster(folder, port)
        deadline = time.monotonic() + 180
        while cluster.kubectl("get", "--raw=/readyz", check=False).returncode:
            assert process.poll() is None and time.monotonic() < deadline, (folder / "kube-apiserver.log").read_text()
            time.sleep(0.3)
        yield cluster

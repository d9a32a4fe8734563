"""A control plane with Kueue and no kubelets, in a network namespace that has only a loopback device."""

from __future__ import annotations

import base64
import ctypes
import json
import os
import signal
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import yaml

from kqlint.text.values import Fields
from tools.recorder.api import SERVER, TOKEN, Api, until
from tools.recorder.operators import OperatorProgram

_LIBC = ctypes.CDLL(None, use_errno=True)
_CLONE_NEWNET, _PR_SET_PDEATHSIG = 0x40000000, 1
_ETCD = "http://127.0.0.1:2379"
# Kueue's. Each operator gets one of the ports after it.
_WEBHOOK_PORT = 9443
_APIS = ("CustomResourceDefinition", "WebhookConfiguration")
# On by default from Kubernetes 1.36; switched on so that an older server behaves alike.
_GATES = "--feature-gates=DRADeviceTaints=true,DRAConsumableCapacity=true"
_CONTROLLERS = "job,deployment,replicaset,statefulset,resourcequota,resource-claim-controller"
# Kueue reads a certificate from this fixed place, even with metrics off.
_METRICS_CERTIFICATES = Path("/etc/kueue/metrics/certs")


class Programs(NamedTuple):
    """Each of `operators` is a program and its install manifests."""

    kueue: Path
    install: Path
    crds: Path | None
    operators: tuple[tuple[Path, Path], ...] = ()


class KueueRefused(Exception):
    """Kueue would not start with a Configuration."""


class Cluster:
    """Entering moves this process into the namespace, so use one cluster a process."""

    def __init__(self, home: Path, programs: Programs) -> None:
        self._home, self._programs = home, programs
        self._install = _documents(programs.install)
        self._certificate, self._key, self._kubeconfig = home / "tls.crt", home / "tls.key", home / "kubeconfig"
        self._running: dict[str, subprocess.Popen[bytes]] = {}
        self._settings: dict[str, Fields | None] = {}
        self._operators = [
            OperatorProgram(program, [each for each in _documents(manifests) if each["kind"].endswith(_APIS)], port)
            for port, (program, manifests) in enumerate(programs.operators, _WEBHOOK_PORT + 1)
        ]
        self.operated_kinds = {kind for operator in self._operators for kind in operator.kinds}
        self.api = Api(str(self._certificate))

    def __enter__(self) -> Cluster:
        if _LIBC.unshare(_CLONE_NEWNET):
            raise OSError(ctypes.get_errno(), "cannot make a network namespace; the recorder needs root")
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        self._write_credentials()
        self._start_api_server()
        self._install_apis()
        self._spawn(
            "kube-controller-manager",
            f"--kubeconfig={self._kubeconfig}",
            f"--controllers={_CONTROLLERS}",
            *("--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=1000", _GATES),
        )
        self.run_kueue(None)
        self.run_operators()
        return self

    def __exit__(self, *_: object) -> None:
        for name in list(self._running):
            self._stop(name)

    def run_scheduler(self, given: Fields | None) -> None:
        """With the profile names of a KubeSchedulerConfiguration."""
        if not self._changes("scheduler", given):
            return
        names = {"default-scheduler"} | {profile["schedulerName"] for profile in (given or {}).get("profiles", ())}
        settings = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "leaderElection": {"leaderElect": False},
            "podMaxBackoffSeconds": 1,
            "clientConnection": {"kubeconfig": str(self._kubeconfig), "qps": 500, "burst": 1000},
            "profiles": [{"schedulerName": name} for name in sorted(names)],
        }
        self._spawn("kube-scheduler", f"--config={self._written('scheduler', settings)}", "--secure-port=0", _GATES)
        time.sleep(4)

    def run_kueue(self, given: Fields | None) -> None:
        """With a Configuration, or else the one that its release ships."""
        if not self._changes("kueue", given):
            return
        shipped = next(each for each in self._install if each["kind"] == "ConfigMap")["data"]
        settings = dict(given or yaml.safe_load(shipped["controller_manager_config.yaml"]))
        settings |= {
            "health": {"healthProbeBindAddress": "127.0.0.1:8081"},
            "metrics": {"bindAddress": "0"},
            "webhook": {"host": "127.0.0.1", "port": _WEBHOOK_PORT, "certDir": str(self._home)},
            "leaderElection": {"leaderElect": False},
            "internalCertManagement": {"enable": False},
            "featureGates": settings.get("featureGates", {}) | {"VisibilityOnDemand": False},
        }
        process, log = self._spawn(str(self._programs.kueue), f"--config={self._written('kueue', settings)}")
        until(lambda: process.poll() is not None or "Starting workers" in log.read_text(), 120, "Kueue did not start")
        if process.poll() is not None:
            del self._settings["kueue"]
            raise KueueRefused(log.read_text().strip().splitlines()[-1])
        time.sleep(3)

    def run_operators(self) -> None:
        if not self._operators or not self._changes("operators", None):
            return
        for operator in self._operators:
            webhooks = ("--webhook-host=127.0.0.1", f"--webhook-port={operator.port}", f"--cert-dir={self._home}")
            self._spawn(str(operator.program), *webhooks)
        for operator in self._operators:
            until(operator.is_ready, 120, f"{operator.program} did not start")
        time.sleep(5)

    def check_alive(self) -> None:
        """A cluster that lost a part gives no verdict. The scheduler, Kueue and operators restart for the next case."""
        if dead := [program for program, process in self._running.items() if process.poll() is not None]:
            self._settings.clear()
            raise RuntimeError(f"{dead[0]} ended during the case")

    def _changes(self, name: str, settings: Fields | None) -> bool:
        is_same = name in self._settings and self._settings[name] == settings
        self._settings[name] = settings
        return not is_same

    def _written(self, name: str, fields: Fields) -> Path:
        path = self._home / name
        path.write_text(json.dumps(fields))
        return path

    def _stop(self, program: str) -> None:
        if process := self._running.pop(program, None):
            process.kill()
            process.wait()

    def _spawn(self, program: str, *arguments: str) -> tuple[subprocess.Popen[bytes], Path]:
        self._stop(program)
        environment = {"PATH": os.environ["PATH"], "KUBECONFIG": str(self._kubeconfig), "GOGC": "300"}
        log = self._home / f"{program.strip('/').replace('/', '-')[-200:]}.log"
        with log.open("w") as stream:
            self._running[program] = subprocess.Popen(
                [program, *arguments], stdout=stream, stderr=stream, env=environment, preexec_fn=_die_with_parent
            )
        return self._running[program], log

    def _write_credentials(self) -> None:
        request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=recorder -addext subjectAltName=IP:127.0.0.1"
        files = ["-keyout", str(self._key), "-out", str(self._certificate)]
        subprocess.run(["openssl", *request.split(), *files], check=True, capture_output=True)
        _METRICS_CERTIFICATES.mkdir(parents=True, exist_ok=True)
        for file in (self._certificate, self._key):
            if not (_METRICS_CERTIFICATES / file.name).exists():
                (_METRICS_CERTIFICATES / file.name).write_bytes(file.read_bytes())
        (self._home / "tokens").write_text(f"{TOKEN},admin,1,system:masters\n")
        cluster = {"server": SERVER, "certificate-authority": str(self._certificate)}
        kubeconfig = {
            "current-context": "it",
            "clusters": [{"name": "it", "cluster": cluster}],
            "users": [{"name": "it", "user": {"token": TOKEN}}],
            "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
        }
        self._written(self._kubeconfig.name, {"apiVersion": "v1", "kind": "Config", **kubeconfig})

    def _start_api_server(self) -> None:
        addresses = (f"--listen-client-urls={_ETCD}", f"--advertise-client-urls={_ETCD}")
        self._spawn("etcd", f"--data-dir={self._home}/etcd", "--unsafe-no-fsync", *addresses)
        flags = {
            "etcd-servers": _ETCD,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "endpoint-reconciler-type": "none",
            "service-cluster-ip-range": "10.96.0.0/16",
            "tls-cert-file": self._certificate,
            "tls-private-key-file": self._key,
            "token-auth-file": self._home / "tokens",
            "service-account-issuer": "recorder",
            "service-account-key-file": self._key,
            "service-account-signing-key-file": self._key,
            "allow-privileged": "true",
            "disable-admission-plugins": "ServiceAccount,TaintNodesByCondition",
            "enable-priority-and-fairness": "false",
            "runtime-config": "resource.k8s.io/v1alpha3=true",
        }
        self._spawn("kube-apiserver", *(f"--{flag}={value}" for flag, value in flags.items()), _GATES)
        until(lambda: self.api.call("GET", "/readyz").ok, 300, "the API server did not start")

    def _install_apis(self) -> None:
        """The CRDs and webhooks of Kueue and of each operator, pointed at loopback, and the other kinds' CRDs."""
        bundle = base64.b64encode(self._certificate.read_bytes()).decode()
        served = [(each, _WEBHOOK_PORT) for each in self._install if each["kind"].endswith(("Namespace", *_APIS))]
        served += [(each, operator.port) for operator in self._operators for each in operator.apis]
        names = {each["metadata"]["name"] for each, _ in served}
        for path in sorted(self._programs.crds.glob("*.yaml")) if self._programs.crds else ():
            served += [(each, _WEBHOOK_PORT) for each in _documents(path) if each["metadata"]["name"] not in names]
        for document, port in served:
            conversion = document.get("spec", {}).get("conversion", {}).get("webhook")
            for hook in document.get("webhooks", [conversion] if conversion else []):
                url = f"https://127.0.0.1:{port}{hook['clientConfig']['service']['path']}"
                hook["clientConfig"] = {"url": url, "caBundle": bundle}
            collection = self.api.collection(document["apiVersion"], document["kind"])
            if collection is None or not self.api.call("POST", collection.path, document).ok:
                raise RuntimeError(f"the API server refused {document['kind']} {document['metadata']['name']}")
        time.sleep(3)


def _die_with_parent() -> None:
    _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _documents(path: Path) -> list[Fields]:
    return [each for each in yaml.load_all(path.read_text(encoding="utf-8"), yaml.CSafeLoader) if each]

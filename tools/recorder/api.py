"""A small client for the recorder's own API server."""

import json
import time
from collections.abc import Callable
from typing import NamedTuple

import requests

from kqlint.text.values import Fields

SERVER = "https://127.0.0.1:6443"
TOKEN = "recorder"


class Collection(NamedTuple):
    path: str
    is_namespaced: bool


class Api:
    def __init__(self, certificate: str) -> None:
        self._http = requests.Session()
        self._http.trust_env = False
        self._http.verify = certificate
        self._http.headers["Authorization"] = f"Bearer {TOKEN}"
        self._resources: dict[tuple[str, str], Fields] = {}

    def call(
        self, method: str, path: str, body: Fields | str | None = None, content: str = "application/json", **query: str
    ) -> requests.Response:
        data = body.encode() if isinstance(body, str) else json.dumps(body) if body else None
        return self._http.request(method, SERVER + path, data=data, headers={"Content-Type": content}, params=query)

    def get(self, path: str) -> Fields:
        fields: Fields = self.call("GET", path).json()
        return fields

    def items(self, path: str) -> list[Fields]:
        """Empty too where the server has no such kind."""
        reply = self.call("GET", path)
        return [] if reply.status_code == 404 else reply.json().get("items") or []

    def patch(self, path: str, body: Fields) -> None:
        self.call("PATCH", path, body, "application/merge-patch+json")

    def collection(self, api_version: str, kind: str, namespace: str = "") -> Collection | None:
        """None where the server has no such kind."""
        root = "/api/v1" if api_version == "v1" else f"/apis/{api_version}"
        if (api_version, kind) not in self._resources and (reply := self.call("GET", root)).ok:
            whole = (each for each in reply.json()["resources"] if "/" not in each["name"])
            self._resources |= {(api_version, each["kind"]): each for each in whole}
        resource = self._resources.get((api_version, kind))
        if resource is None:
            return None
        scope = f"/namespaces/{namespace}" if resource["namespaced"] else ""
        return Collection(f"{root}{scope}/{resource['name']}", resource["namespaced"])

    def delete(self, path: str) -> None:
        """Without waiting for finalizers."""

        def is_gone() -> bool:
            reply = self.call("DELETE", path, {"gracePeriodSeconds": 0, "propagationPolicy": "Background"})
            if reply.ok and reply.json().get("metadata", {}).get("finalizers"):
                self.patch(path, {"metadata": {"finalizers": None}})
                return False
            return reply.ok or reply.status_code == 404

        until(is_gone, 30, f"cannot delete {path}")


def path_of(collection: str, item: Fields) -> str:
    root, plural = collection.rsplit("/", 1)
    return f"{root}/namespaces/{item['metadata']['namespace']}/{plural}/{item['metadata']['name']}"


def condition(item: Fields, name: str) -> Fields:
    return next((each for each in item.get("status", {}).get("conditions") or () if each["type"] == name), {})


def until(check: Callable[[], object], seconds: float, otherwise: str) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if check():
                return
        except requests.ConnectionError:
            pass  # it is still starting
        time.sleep(0.08)
    raise TimeoutError(otherwise)

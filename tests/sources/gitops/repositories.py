"""Flux and Argo CD objects for small repositories. Each is one line of YAML per field, so lines are easy to find."""

import yaml

from kqlint.engine.explain import run_explain
from kqlint.report.json_format import explanation_fields
from kqlint.sources.options import Options
from tests.support import inside, write_files

URL = "https://git.example.com/ml/fleet.git"
SOURCE = {"kind": "GitRepository", "name": "flux-system", "namespace": "flux-system"}


def document(api_version, kind, name, namespace, **fields):
    head = {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace}}
    return "---\n" + yaml.safe_dump(head | fields, sort_keys=False, width=1000)


def kustomization(name, path, **spec):
    spec = {"interval": "10m", "prune": True, "path": path, "sourceRef": SOURCE} | spec
    return document("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, "flux-system", spec=spec)


def flux_source(kind, name, url, **spec):
    return document("source.toolkit.fluxcd.io/v1", kind, name, "flux-system", spec={"url": url} | spec)


def helm_release(name, chart, source=SOURCE, version=None, **spec):
    template = {"chart": chart, "sourceRef": source} | ({"version": version} if version else {})
    spec = ({"chart": {"spec": template}} if chart else {}) | spec
    return document("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, "flux-system", spec=spec)


def config_map(name, data, kind="ConfigMap"):
    return document("v1", kind, name, "flux-system", data=data)


def flux_cluster(name, *documents):
    sync = flux_source("GitRepository", "flux-system", URL) + kustomization("flux-system", f"./clusters/{name}")
    return {f"clusters/{name}/flux-system/gotk-sync.yaml": sync, f"clusters/{name}/all.yaml": "".join(documents)}


def application_spec(path, cluster="prod", namespace="research", **source):
    return {"destination": {"name": cluster, "namespace": namespace}, "source": {"repoURL": URL, "path": path} | source}


def application(name, path, cluster="prod", namespace="research", spec=None, **source):
    spec = application_spec(path, cluster, namespace, **source) | (spec or {})
    return document("argoproj.io/v1alpha1", "Application", name, "argocd", spec=spec)


def application_set(generators, name, spec, **more):
    fields = {"generators": generators, "template": {"metadata": {"name": name}, "spec": spec}} | more
    return document("argoproj.io/v1alpha1", "ApplicationSet", "teams", "argocd", spec=fields)


def chart(template, values="{}", folder="chart"):
    return {
        f"{folder}/Chart.yaml": "apiVersion: v2\nname: train\nversion: 1.0.0\n",
        f"{folder}/values.yaml": values,
        f"{folder}/templates/all.yaml": template,
    }


def with_remote(url):
    return {".git/config": f'[core]\n\tbare = false\n[remote "origin"]\n\turl = {url}\n'}


def line_of(files, name, text):
    """The number of the only line of that file that has the text."""
    [number] = [number for number, line in enumerate(files[name].splitlines(), 1) if text in line]
    return number


def related(finding):
    return [(each["file"], each["line"]) for each in finding["related"]]


def jobs(folder, files):
    """Each Job that is judged, as `cluster namespace/name`, sorted."""
    write_files(folder, files)
    (folder / ".git").mkdir(exist_ok=True)
    with inside(folder):
        objects = explanation_fields(run_explain(Options()))["objects"]
    found = (each for each in objects if each["kind"] == "Job")
    return sorted(f"{each['context'] or '-'} {each['namespace']}/{each['name']}" for each in found)

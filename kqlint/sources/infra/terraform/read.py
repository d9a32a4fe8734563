"""Everything that a project's Terraform declares, for each root module and each of its variable files."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from kqlint.kube.manifest import Manifest
from kqlint.kube.partial import FRAGMENT, lacks_essentials
from kqlint.kube.reasons import Gap
from kqlint.sources.files.listing import TERRAFORM_ENDINGS
from kqlint.sources.infra.declarations import Declaration, unread_pools
from kqlint.sources.infra.hcl.syntax import text_of
from kqlint.sources.infra.terraform import aks, eks, gke
from kqlint.sources.infra.terraform.clusters import ClusterResource
from kqlint.sources.infra.terraform.files import TerraformFiles
from kqlint.sources.infra.terraform.manifests import MANIFEST_TYPES, manifests_of
from kqlint.sources.infra.terraform.modules import Module, ModuleRun, Resource, start_of
from kqlint.sources.infra.terraform.releases import HELM_RELEASE, KueueRelease, kueue_release, local_install
from kqlint.sources.infra.terraform.roots import (
    Variant,
    folders_that_matter,
    is_library,
    is_under_modules,
    root_modules,
    variable_values,
    variants_by_root,
)
from kqlint.sources.infra.values import PastLimit, Uses, constant, unknown
from kqlint.sources.renderers.helm.install import HelmInstall

_CLOUDS = (gke.READERS, eks.READERS, aks.READERS)
_KNOWN_TYPES = frozenset({HELM_RELEASE, *MANIFEST_TYPES, *(name for cloud in _CLOUDS for name in cloud.declarations)})
_GITHUB_MODULE = re.compile(r"github\.com[/:]([\w-]+)/terraform-([a-z]+)-([\w-]+?)(?:\.git)?(//[^?]*)?(?:\?.*)?$")
# Other providers' pools, and other modules that by their names make clusters or pools.
_OTHER_POOLS = re.compile(
    r"_node_?(pool|group)$|/.*node-?(pool|group)"
    r"|/(terraform-\w+-)?(gke|eks|aks|oke)(-cluster[\w-]*|-blueprints)?(\.git|/\w+)?$"
)
# A `helm_release` that may name a folder.
LOCAL_CHART = re.compile(
    rb'\b(?:chart|repository)\s*=\s*(?:"\.|"\$\{path\.|"(?![\w-]+://)[\w-]+/|(?:var|local|each)\.|abspath)'
)
_TELLING = re.compile(
    rb'(?:resource\s+"?|"(?=\w+"\s*:))(?:google_container_|aws_eks_(?:cl|no|fa)|aws_autoscaling_group\b|azurerm_kubernetes_cluster'
    rb"|kubectl_manifest|kubernetes_(?:manifest|namespace|config_map|priority_class)|\w+_node_?(?:pool|group)\b)"
    rb"|/agentPools@"
    rb'|\bchart\s*=\s*"(?:[^"\n]*/)?kueue"'
    rb'|source"?\s*[=:]\s*"[^."][^"\n]*(?:gke|eks|aks|oke|kubernetes-engine|containerservice|node-?(?:pool|group))|'
    + LOCAL_CHART.pattern
)
_MOST_WORKSPACES = 16
_ADD_ONS = {
    "karpenter": r"karpenter",
    "time-slicing": r"time.?slicing",
    "mig-mixed": r"mig\W{0,40}strategy\W{1,40}(value\W{1,10})?mixed",
    "mig-single": r"mig\W{0,40}strategy\W{1,40}(value\W{1,10})?single",
}
_READS_FILES = re.compile(r"\b(file|fileset|templatefile)\(|\bkubectl_\w+_(documents|list)\b")
UNKNOWN_MANIFEST = Gap("a manifest in Terraform depends on values that are unknown", "set them in a .tfvars file")


class Applied(NamedTuple):
    """What one root module makes with one set of variables. `inputs` are the files that it was worked out from.

    `installs` are its releases of the project's own charts.
    """

    folder: str
    variant: str
    declared: list[Manifest]
    manifests: list[Manifest]
    inputs: frozenset[str]
    installs: list[HelmInstall]
    kueue: KueueRelease | None


def read_terraform(files: TerraformFiles, namespace: str | None) -> Iterator[Applied]:
    """What cannot be worked out is left in `files.gaps`."""
    folders = folders_that_matter(files, _TELLING)
    for root, variants in variants_by_root(files, root_modules(files, folders)).items():
        for variant in variants:
            run = ModuleRun(files, root)
            applied = _apply(run, variant, folders, namespace)
            workspaces = _workspaces(run.workspace_uses, variant)
            for name in workspaces:
                named = variant._replace(name=variant.name or os.path.join(root, name))
                yield _apply(ModuleRun(files, root, name), named, folders, namespace)
            may_have_others = run.workspace_uses.has_fallback or not run.workspace_uses.keys
            if not workspaces or (may_have_others and not variant.name):
                yield applied


def _workspaces(uses: Uses, variant: Variant) -> list[str]:
    """The names that the module expects. A variable file is for the one that it is named after, if any.

    Where it only compares the name with some, there are others too.
    """
    names = uses.keys | uses.compared
    if variant.name:
        return sorted(names & {os.path.basename(variant.name).split(".")[0]})
    is_plain = all(re.fullmatch(r"[\w-]+", name) for name in names)
    return sorted(names) if is_plain and len(names) <= _MOST_WORKSPACES else []


def _apply(run: ModuleRun, variant: Variant, folders: frozenset[str], namespace: str | None) -> Applied:
    first_file = run.files.by_folder[run.folder][0]
    start = start_of(first_file, "")
    library = not variant.files and is_library(run.files, run.folder)
    try:
        inputs = unknown(start) if library else variable_values(run, variant.files)
        found = Module(run, run.folder, inputs).resources(_is_wanted, folders, certain=not library)
        resources = [each._replace(type=_registry_name(each.type)) for each in found]
        declarations = list(_declarations(resources))
        manifests = list(_manifests(run, resources, namespace, library))
        releases = [each for each in resources if each.type == HELM_RELEASE and not library]
        installs = [install for each in releases if (install := local_install(each, run))]
        kueue = next(filter(None, map(kueue_release, releases)), None)
        if not variant.files and is_under_modules(run.files, run.folder):
            kueue = None  # whoever uses the module picks the version
    except (PastLimit, RecursionError) as error:
        cause = str(error) if isinstance(error, PastLimit) else "it is nested too deeply"
        run.files.note(first_file, 1, cause, "list its pools under `nodePools` in the config")
        run.unread[os.path.basename(run.folder)] = start
        declarations, manifests, installs, kueue = [], [], [], None
    declarations += [unread_pools("", label, place) for label, place in run.unread.items()]
    mentions = _mentions(run) if declarations else []
    for declaration in declarations:
        declaration.texts("mentions", constant(mentions, start))
    declared = [each.manifest("terraform", run.folder, variant.name) for each in declarations]
    return Applied(run.folder, variant.name, declared, manifests, frozenset(run.inputs), installs, kueue)


def _mentions(run: ModuleRun) -> list[str]:
    """Add-ons that change which nodes there are, or how their GPUs are counted. Their settings are not read."""
    text = "\n".join(run.files.text(path) or "" for path in sorted(run.inputs))
    code = re.sub(r"(?m)^[ \t]*(#|//|description\b).*", "", text).lower()
    return [name for name, pattern in _ADD_ONS.items() if re.search(pattern, code)]


def _registry_name(source: str) -> str:
    """A module's address in the registry, whether it is taken from there or from GitHub."""
    source = source.lower()
    on_github = _GITHUB_MODULE.search(source)
    if on_github:
        owner, provider, name, folder = on_github.groups("")
        source = f"{owner}/{name}/{provider}{folder}"
    return re.sub(r"^registry\.(terraform\.io|opentofu\.org)/|\?.*", "", source).rstrip("/")


def _is_wanted(written: str) -> bool:
    name = _registry_name(written)
    return name in _KNOWN_TYPES or _OTHER_POOLS.search(name) is not None


def _declarations(resources: list[Resource]) -> Iterator[Declaration]:
    for cloud in _CLOUDS:
        clusters = [
            ClusterResource(cloud.names[each.type](each.arguments), each.arguments)
            for each in resources
            if each.type in cloud.names
        ]
        for resource in (each for each in resources if each.type in cloud.declarations):
            for declaration in cloud.declarations[resource.type](resource, clusters):
                if not resource.certain:
                    declaration.unknown.add("exists")
                yield declaration
    for resource in resources:
        if resource.type not in _KNOWN_TYPES:
            yield unread_pools("", resource.label, resource.arguments.place)


def _manifests(run: ModuleRun, resources: list[Resource], namespace: str | None, library: bool) -> Iterator[Manifest]:
    for resource in resources:
        if resource.type not in MANIFEST_TYPES:
            continue
        manifests = manifests_of(resource, namespace)
        for manifest in manifests or ():
            file = manifest.origin.file
            if _is_merged(resource) and lacks_essentials(manifest.known_kind, manifest.spec):
                run.files.gaps[file, manifest.origin.line] = FRAGMENT
            # Any other file is in view as it stands, and so is a template whose variables nothing here sets.
            elif file.endswith(TERRAFORM_ENDINGS) or (file in run.templates and not library):
                yield manifest
        written = " ".join(text_of(each.expression) for each in resource.block.attributes.values())
        if manifests is None and not _READS_FILES.search(written):
            place = resource.block.place
            run.files.gaps[place.file, place.location().span.line] = UNKNOWN_MANIFEST


def _is_merged(resource: Resource) -> bool:
    """A server-side apply may set some fields of an object that exists."""
    arguments = resource.arguments
    return arguments.get("server_side_apply").is_true or arguments.get("field_manager", "force_conflicts").is_true

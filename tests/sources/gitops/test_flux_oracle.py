"""Holds the assembly equal to what the real `flux` program makes of the same repository."""

import os
import subprocess

import pytest
import yaml

from kqlint.sources.cluster_scopes import cluster_scopes
from kqlint.sources.options import Options
from kqlint.sources.renderers.flux.envsubst import BadSubstitution, substitute
from kqlint.sources.scope import project_config, whole_scope
from tests.resolve.objects import job, local_queue
from tests.sources.gitops.repositories import flux_cluster, kustomization
from tests.support import inside, needs, write_files

pytestmark = needs("flux", "kustomize")

VARIABLES = {"TEAM": "vision-Lab", "FILE": "a.tar.gz", "EMPTY": "", "NUM": "4"}
EXPRESSIONS = """
    ${TEAM} $TEAM $${TEAM} $$$${NUM} a$ ${TEAM}${NUM} ${NONE:=8} ${NONE:-8} ${NONE=8} ${EMPTY:=8} ${NUM:=8}
    ${NONE:=} ${NUM:+8}
    ${NONE:=${NUM}} ${NONE:=a-${TEAM}-b} ${#TEAM} ${TEAM^} ${TEAM^^} ${TEAM,} ${TEAM,,} ${TEAM:2} ${TEAM:2:3} ${TEAM:20}
    ${TEAM:2:30} ${FILE#*.} ${FILE##*.} ${FILE%.*} ${FILE%%.*} ${FILE#x} ${FILE/./-} ${FILE//./-} ${FILE/#a/b}
    ${FILE/%gz/xz} ${FILE//./}
"""


def envsubst(text):
    environment = {"PATH": os.environ["PATH"], **VARIABLES}
    return subprocess.run(["flux", "envsubst"], input=text, env=environment, capture_output=True, text=True)


def test_every_expression_gives_what_flux_gives():
    ours, known = substitute(EXPRESSIONS, lambda name, _: VARIABLES.get(name, ""))
    assert known
    assert ours.split() == envsubst(EXPRESSIONS).stdout.split()


@pytest.mark.parametrize("text", ["${TEAM", "${}", "${a.b}", "${LIST[0]}", "${TEAM-x}", "${!TEAM}"])
def test_what_flux_cannot_parse_is_refused(text):
    assert envsubst(text).returncode == 1
    with pytest.raises(BadSubstitution):
        substitute(text, lambda name, _: "")


def patch(operation, path, value, **target):
    return {"target": target, "patch": yaml.safe_dump([{"op": operation, "path": path, "value": value}])}


PLAIN = {"app/job.yaml": job(), "app/deep/er/queue.yml": local_queue(), "app/README.md": "# Jobs"}
LISTED = PLAIN | {"app/kustomization.yaml": "namespace: own\nnamePrefix: own-\nresources: [job.yaml]\n"}
ONLY_LISTED = {
    "app/kustomization.yaml": "namespace: own\nresources: [../base, namespace.yaml]\n",
    "app/namespace.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: other}\n",
    "base/kustomization.yaml": "namespace: inner\nresources: [job.yaml]\n",
    "base/job.yaml": job(),
}
NESTED = PLAIN | {
    "app/deep/kustomization.yaml": "nameSuffix: -x\nresources: [other.yaml]\n",
    "app/deep/other.yaml": job(name="other"),
}
COMPONENT = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nlabels: [{pairs: {tier: low}}]\n"
SCALARS = [
    "${NUM}",
    "'${NUM}'",
    "x${NUM}",
    "${ON}",
    "${NONE:=1.5}",
    "${LIST}",
    "'a: ${NUM}'",
    "'[${NUM}]'",
    '"a\\n${NUM}"',
    "$${NUM}",
]
TYPED = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a, namespace: b}\nspec:\n" + "".join(
    f"  field{number}: {text}\n" for number, text in enumerate(SCALARS)
)
DISABLED = TYPED.replace("name: a,", "name: c, annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled},")
RETITLED = patch("add", "/metadata/labels/was", "train", kind="Job", name="train", namespace="research")

CASES = {
    "no kustomization": (PLAIN, {}),
    "a kustomization below": (NESTED, {"targetNamespace": "vision"}),
    "only a list and namespaces": (ONLY_LISTED, {}),
    "the target namespace wins": (ONLY_LISTED, {"targetNamespace": "vision"}),
    "the prefix replaces the folder's": (LISTED, {"namePrefix": "new-", "nameSuffix": "-b"}),
    "a patch sees the names as written": (LISTED, {"targetNamespace": "vision", "patches": [RETITLED]}),
    "a merge patch": (PLAIN, {"patches": [{"patch": job(gpus=2)}]}),
    "images": (PLAIN, {"images": [{"name": "trainer", "newName": "example.com/trainer", "newTag": "2"}]}),
    "components": (LISTED | {"low/kustomization.yaml": COMPONENT}, {"components": ["../low"]}),
    "common metadata": (PLAIN, {"commonMetadata": {"labels": {"team": "a"}, "annotations": {"by": "b"}}}),
    "the types of substituted values": (
        {"app/things.yaml": f"{TYPED}---\n{DISABLED}"},
        {"postBuild": {"substitute": {"NUM": "4", "ON": "true", "LIST": "[a, b]"}}},
    ),
    "a variable in a patch": (
        PLAIN,
        {
            "patches": [patch("add", "/spec/parallelism", "${NUM}", kind="Job")],
            "postBuild": {"substitute": {"NUM": "4"}},
        },
    ),
}


def by_name(objects):
    """Less the labels by which Flux marks its own."""
    for each in objects:
        labels = each["metadata"].pop("labels", {})
        each["metadata"]["labels"] = {key: value for key, value in labels.items() if "toolkit.fluxcd.io" not in key}
    return {(each["kind"], each["metadata"]["name"]): each for each in objects}


@pytest.mark.parametrize("case", CASES)
def test_a_kustomization_builds_what_flux_builds(case, tmp_path):
    files, spec = CASES[case]
    write_files(tmp_path, files | flux_cluster("prod", kustomization("app", "./app", **spec)) | {".git/HEAD": ""})
    with inside(tmp_path):
        options = Options(cluster="prod")
        [scope] = cluster_scopes(whole_scope(options, project_config(options)), options)
    [build] = [each for each in scope.assembled[0].builds if each.folder == str(tmp_path / "app")]
    command = ["flux", "build", "kustomization", "app", "--path=app", "--kustomization-file=clusters/prod/all.yaml"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    real = subprocess.run([*command, "--dry-run"], cwd=tmp_path, env=environment, capture_output=True, check=True)
    assert build.manifests
    assert by_name([each.data for each in build.manifests]) == by_name(
        list(filter(None, yaml.safe_load_all(real.stdout)))
    )

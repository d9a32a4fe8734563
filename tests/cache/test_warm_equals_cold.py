"""After any edit, a run with the cache prints what one without it does. KQLINT_CACHE_SEEDS tries more seeds."""

import os
from random import Random

import pytest

from benchmarks.builds import write_builds
from benchmarks.flux import write_flux
from benchmarks.repository import Shape, write_repository
from tests.cache.editing import Editor, commit
from tests.support import needs, run, write_files

SEEDS = range(int(os.environ.get("KQLINT_CACHE_SEEDS", "1")))
POLICIES = {
    "platform/policy.yaml": """\
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata:
          name: small-jobs
        spec:
          paramKind: {apiVersion: v1, kind: ConfigMap}
          matchConstraints:
            resourceRules:
              - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}
          validations:
            - expression: object.spec.parallelism <= int(params.data.most)
        ---
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicyBinding
        metadata:
          name: small-jobs
        spec:
          policyName: small-jobs
          validationActions: [Deny]
          paramRef: {name: limits, namespace: platform, parameterNotFoundAction: Deny}
        """,
    "platform/kyverno.yaml": """\
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata:
          name: defaults
        spec:
          rules:
            - name: queue
              match: {any: [{resources: {kinds: [Namespace]}}]}
              generate:
                apiVersion: kueue.x-k8s.io/v1beta2
                kind: LocalQueue
                name: batc
                namespace: "{{request.object.metadata.name}}"
                data:
                  spec:
                    clusterQueue: team-000
            - name: pool
              match: {any: [{resources: {kinds: [Pod], namespaces: [team-002]}}]}
              mutate:
                patchStrategicMerge:
                  spec:
                    nodeSelector:
                      +(pool): a100
        ---
        apiVersion: v1
        kind: Namespace
        metadata:
          name: team-000
          labels:
            team: team-000
        """,
    "platform/limits.yaml": """\
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: limits
          namespace: platform
        data:
          most: "6"
        ---
        apiVersion: v1
        kind: ResourceQuota
        metadata:
          name: pods
          namespace: team-001
        spec:
          hard:
            pods: 4
        """,
}


def plain(root):
    write_repository(root, Shape(45, teams=3))
    write_files(root, POLICIES)
    # Little quota, so that most jobs rest on what they can borrow.
    for queues in root.glob("teams/*/queues.yaml"):
        queues.write_text(queues.read_text().replace("nominalQuota: 8\n", "nominalQuota: 2\n"))


def overlays_and_charts(root):
    write_builds(root, overlays=3, charts=0)
    write_builds(root / "other", overlays=0, charts=1)
    (root / "other/.kqlint.yaml").unlink()


def flux(root):
    write_flux(root, clusters=2, teams=2)


def command(random, root):
    usual = ["check", "--format=json"]
    folders = sorted(path.name for path in root.iterdir() if path.is_dir() and path.name != ".git")
    others = [
        [*usual, random.choice(folders)],
        [*usual, "--kubernetes-version=1.33"],
        [*usual, "--closed-world", "."],
        [*usual, "--ignore=quota-exceeded"],
        ["check", "--format=text"],
        ["explain", "--format=json"],
        ["map", "--format=json"],
        ["diff", "--format=json", "HEAD"],
    ]
    return random.choice(others) if random.random() < 0.4 else usual


@needs("git", "kustomize", "helm")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("write", "edits"), [(plain, 60), (overlays_and_charts, 15), (flux, 15)])
def test_a_warm_run_prints_what_a_cold_one_does(tmp_path, write, edits, seed):
    write(tmp_path)
    commit(tmp_path)
    editor, random, done, outputs = Editor(tmp_path, seed), Random(seed), [], set()
    for _ in range(edits):
        arguments = command(random, tmp_path)
        warm, cold = (run(*arguments, *extra, folder=tmp_path) for extra in ([], ["--no-cache"]))
        assert cold.exit_code in (0, 1, 2), cold.stderr
        assert (warm.exit_code, warm.stdout, warm.stderr) == (cold.exit_code, cold.stdout, cold.stderr), done
        outputs.add(cold.stdout)
        done += [arguments, editor.edit()]
    assert len(outputs) > edits // 4

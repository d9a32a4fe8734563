import json

import pytest

from tests.migrate.support import sides
from tests.support import needs, run, write_files

QUEUES = """
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: std}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: main}
      spec: {clusterQueue: gpu}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: gpu}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu, nvidia.com/gpu]
          flavors:
          - name: std
            resources:
    <       # Bought in May.
    <       - name: nvidia.com/gpu
    <         nominalQuota: 8  # two nodes
            - {name: cpu, nominalQuota: 64}
    >       # Bought in May.
    >       - name: nvidia.com/gpu
    >         nominalQuota: 8  # two nodes
    """
JOB = """
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
    >   labels:
    >     kueue.x-k8s.io/queue-name: main  # the team's
      spec:
        suspend: true
        template:
    <     metadata:
    <       annotations:
    <         kueue.x-k8s.io/queue-name: main  # the team's
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: app
              env:
    <         - {name: MODE, value: 0755}
    >         - {name: MODE, value: "0755"}
              - name: DEBUG
    <           value: yes  # for now
    >           value: "yes"  # for now
              resources:
                requests:
                  nvidia.com/gpu: 2
    >           limits:
    >             nvidia.com/gpu: 2
    """
QUOTING = sides("""
      apiVersion: v1
      kind: Namespace
      metadata:
        name: lab
    <   labels: {version: 1.10}
    >   labels: {version: "1.10"}
    """)


def fixed(folder, files, *arguments):
    write_files(folder, {name: text.encode() for name, text in files.items()})
    result = run("check", "--fix", "--format", "json", *arguments, folder=folder)
    assert result.exit_code in (0, 1), result.stderr
    return result, {name: (folder / name).read_bytes().decode() for name in files}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_fault_with_one_answer_is_fixed_even_where_one_hides_another(newline, tmp_path):
    queues, job = ([text.replace("\n", newline) for text in sides(each)] for each in (QUEUES, JOB))
    result, files = fixed(tmp_path, {"queues.yaml": queues[0], "job.yaml": job[0]})
    assert files == {"queues.yaml": queues[1], "job.yaml": job[1]}
    assert [each for each in json.loads(result.stdout)["findings"] if each["severity"] != "note"] == []
    assert result.exit_code == 0
    assert result.stderr.splitlines()[-1] == "Fixed 5 findings"


@pytest.mark.parametrize(
    "metadata",
    [
        """
    <   annotations:
    >   labels:
          kueue.x-k8s.io/queue-name: main
      spec:
        template:
    """,
        """
        labels:
          team: vision
    >     kueue.x-k8s.io/queue-name: main
      spec:
        template:
    <     metadata:
    <       labels:
    <         kueue.x-k8s.io/queue-name: main
    """,
    ],
    ids=["annotation", "pod template"],
)
def test_a_misplaced_queue_name_moves_to_the_jobs_labels(metadata, tmp_path):
    pod = "      spec: {restartPolicy: Never, containers: [{name: main, image: app}]}\n"
    before, after = sides(
        f"\n      apiVersion: batch/v1\n      kind: Job\n      metadata:\n        name: train{metadata}{pod}"
    )
    _, files = fixed(tmp_path, {"queues.yaml": sides(QUEUES)[1], "job.yaml": before})
    assert files["job.yaml"] == after


def test_a_name_is_never_guessed_and_what_remains_is_reported(tmp_path):
    queues = sides(QUEUES)[1].replace("- name: std", "- name: stf")
    result, files = fixed(tmp_path, {"queues.yaml": queues}, "--closed-world")
    assert (result.exit_code, result.stderr, files["queues.yaml"]) == (1, "Fixed 0 findings\n", queues)


def test_only_the_files_asked_about_are_written(tmp_path):
    files = {".kqlint.yaml": "", "queues.yaml": sides(QUEUES)[1], "job.yaml": sides(JOB)[0]}
    assert fixed(tmp_path, files, "queues.yaml")[1] == files


def test_a_silenced_finding_is_not_fixed(tmp_path):
    assert fixed(tmp_path, {"lab.yaml": QUOTING[0]}, "--select", "duplicate-key")[1]["lab.yaml"] == QUOTING[0]
    ignored = "# kqlint: ignore[wrong-type] on purpose\n" + QUOTING[0]
    assert fixed(tmp_path, {"lab.yaml": ignored})[1]["lab.yaml"] == ignored


def test_a_value_keeps_its_digits_and_a_linked_file_is_fixed_once(tmp_path):
    (tmp_path / "link.yaml").symlink_to("lab.yaml")
    result, files = fixed(tmp_path, {"lab.yaml": QUOTING[0]})
    assert (files["lab.yaml"], result.stderr.splitlines()[-1]) == (QUOTING[1], "Fixed 1 finding")
    assert (tmp_path / "link.yaml").is_symlink()


def test_stdin_cannot_be_fixed_in_place(tmp_path):
    result = run("check", "--fix", "-", folder=tmp_path, stdin=QUOTING[0])
    assert (result.exit_code, "cannot read stdin" in result.stderr) == (2, True)


@needs("kustomize")
def test_the_source_of_an_overlay_is_fixed_but_its_lists_keep_their_order(tmp_path):
    job = sides(JOB)[1]
    unlimited = job[: job.index("          limits:")]
    files = {
        "kustomization.yaml": "resources: [job.yaml, queues.yaml]\nnamespace: lab\n",
        "queues.yaml": sides(QUEUES)[0],
    }
    result, after = fixed(tmp_path, files | {"job.yaml": unlimited})
    assert (result.exit_code, after) == (1, files | {"job.yaml": job})


@pytest.mark.parametrize("shared", ["", "&one "], ids=["plain", "anchor"])
def test_many_fixes_in_one_document_are_all_made(shared, tmp_path):
    def pod(quote):
        variables = "".join(f"    - {{name: V{n}, value: {quote}{n}{quote}}}  # {n}\n" for n in range(40))
        container = f"  - name: main\n    image: {shared}a\n    env:\n{variables}"
        return f"apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec:\n  containers:\n{container}"

    write_files(tmp_path, {"pod.yaml": pod("")})
    assert "Fixed 40 findings" in run("check", "--fix", folder=tmp_path).stderr
    assert (tmp_path / "pod.yaml").read_text() == pod('"')

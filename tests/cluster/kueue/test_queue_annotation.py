import pytest

from tests.support import run, write_files

JOB = """\
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations: {kueue.x-k8s.io/queue-name: main}
spec:
  template:
    metadata:
      labels: {%s}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "trainer:1"}]
"""


@pytest.mark.parametrize("release", ["0.14", "0.19"])
@pytest.mark.parametrize(("label", "is_moved"), [("app: train", True), ("kueue.x-k8s.io/priority-class: high", False)])
def test_the_fix_never_costs_a_job_a_kueue_label_that_it_inherits(tmp_path, release, label, is_moved):
    write_files(tmp_path, {"job.yaml": JOB % label})
    result = run("check", "--fix", "--kueue-version", release, "job.yaml", folder=tmp_path)
    assert ((tmp_path / "job.yaml").read_text() != JOB % label) == is_moved
    assert ("with kueue.x-k8s.io/priority-class" in result.stdout) != is_moved

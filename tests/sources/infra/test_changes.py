"""A change to a pool, checked by naming only the file that changed."""

import subprocess

import pytest

from tests.support import run, write_files

FILES = {
    "infra/main.tf": """\
        variable "machine" {}
        resource "azurerm_kubernetes_cluster_node_pool" "gpu" {
          name        = "gpu"
          vm_size     = var.machine
          node_count  = 2
          node_labels = { pool = "gpu" }
        }
        """,
    "infra/terraform.tfvars": 'machine = "Standard_NC48ads_A100_v4"\n',
    "job.yaml": """\
        apiVersion: batch/v1
        kind: Job
        metadata: {name: train}
        spec:
          template:
            spec:
              restartPolicy: Never
              nodeSelector: {pool: gpu}
              containers: [{name: main, image: trainer, resources: {limits: {nvidia.com/gpu: 2}}}]
        """,
}


@pytest.fixture
def shrunk(tmp_path):
    write_files(tmp_path, FILES)
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm first"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
    assert run("check", folder=tmp_path).exit_code == 0
    write_files(tmp_path, {"infra/terraform.tfvars": 'machine = "Standard_NC24ads_A100_v4"\n'})
    return tmp_path


def test_check_of_a_variable_file_reports_the_job_that_it_stops(shrunk):
    output = run("check", "infra/terraform.tfvars", folder=shrunk).output
    assert "error[pod-too-large]: Job train can never be scheduled: one pod needs 2 nvidia.com/gpu" in output
    assert "::: infra/terraform.tfvars:1:1" in output
    assert "Checked the objects that depend on these files: 1 error" in output


def test_diff_of_a_variable_file_names_the_job_that_it_stops(shrunk):
    assert "Job train: ok -> unschedulable" in run("diff", "HEAD", "infra/terraform.tfvars", folder=shrunk).output

"""The generated table, against figures that the clouds publish."""

import pytest

from kqlint.model.machines import GPU, MIB, TPU, Catalog, gke_gpu_counts, gke_gpus, mig_slices, tpus


@pytest.mark.parametrize(
    ("name", "cpu", "gib", "architecture", "model", "gpus"),
    [
        ("p4d.24xlarge", 96, 1152, "amd64", "a100-40gb", 8),
        ("g5g.xlarge", 4, 8, "arm64", "t4g", 1),
        ("a3-highgpu-8g", 208, 1872, "amd64", "h100-80gb", 8),
        ("e2-medium", 2, 4, "amd64", "", 0),
        ("t2a-standard-4", 4, 16, "arm64", "", 0),
        ("Standard_NC64as_T4_v3", 64, 440, "amd64", "t4", 4),
        ("Standard_ND96asr_v4", 96, 900, "amd64", "a100-40gb", 8),
        ("Standard_NC80adis_H100_v5", 80, 640, "amd64", "h100-nvl", 2),
    ],
)
def test_sizes(name, cpu, gib, architecture, model, gpus):
    machine = Catalog().named(name)
    assert (machine.count("cpu"), machine.capacity["memory"], machine.count(GPU)) == (cpu, gib * 1024 * MIB, gpus)
    assert (machine.architecture, machine.model) == (architecture, model)


@pytest.mark.parametrize("accelerator", gke_gpus())
def test_gke_machines_come_in_every_count_of_their_gpu(accelerator):
    counts = {machine.count(GPU) for machine in Catalog().with_gke_accelerator(accelerator)}
    assert counts == set(gke_gpu_counts(accelerator))


@pytest.mark.parametrize("accelerator", tpus())
def test_every_tpu_host_is_a_machine_with_its_chips(accelerator):
    hosts = {machine.name: machine.count(TPU) for machine in Catalog().with_gke_accelerator(accelerator)}
    assert hosts == tpus()[accelerator].chips


@pytest.mark.parametrize(
    ("model", "profile", "slices"),
    [
        ("a100-40gb", "1g.10gb", 4),
        ("a100-80gb", "1g.10gb", 7),
        ("a100-80gb", "1g.10gb+me", 1),
        ("l4", "1g.6gb", 0),
        ("a-new-model", "1g.6gb", None),
    ],
)
def test_mig_slices_of_one_gpu(model, profile, slices):
    assert mig_slices(model, profile) == slices

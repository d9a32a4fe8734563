"""With no pool in view, a pod is held against the machine that it names. That never makes it `ok`."""

import pytest

from tests.cluster.scheduler.projects import ACCELERATOR, GPU, TYPE, Result, job
from tests.support import run, write_files

TPU = "google.com/tpu"
PARTITION = "cloud.google.com/gke-gpu-partition-size"


def tpu_slice(topology, accelerator="tpu-v5-lite-podslice"):
    return {"cloud.google.com/gke-tpu-accelerator": accelerator, "cloud.google.com/gke-tpu-topology": topology}


@pytest.mark.parametrize(
    ("selector", "limits", "words"),
    [
        ({TYPE: "p4de.24xlarge"}, {GPU: 16}, "16 nvidia.com/gpu, and a p4de.24xlarge has 8"),
        ({TYPE: "ml.p5.48xlarge"}, {GPU: 9}, "a p5.48xlarge has 8"),
        ({"beta.kubernetes.io/instance-type": "p4d.24xlarge"}, {"cpu": 96}, "has 96, of which pods get about 95690m"),
        ({TYPE: "standard_nc48ads_a100_v4"}, {GPU: 4}, "a Standard_NC48ads_A100_v4 has 2"),
        ({TYPE: "m6i.large"}, {GPU: 1}, "a m6i.large has none"),
        ({TYPE: "n2-custom-8-32768"}, {"memory": "32Gi"}, "has 32Gi"),
        ({TYPE: "trn1.32xlarge"}, {"aws.amazon.com/neuron": 32}, "has 16"),
        ({ACCELERATOR: "nvidia-l4"}, {GPU: 16}, "g2-standard-96, has 8"),
        ({ACCELERATOR: "nvidia-tesla-t4"}, {GPU: 8}, "has 4"),
        ({"karpenter.k8s.aws/instance-family": "g4dn"}, {GPU: 16}, "g4dn.metal, has 8"),
        ({TYPE: "p4d.24xlarge"}, {"nvidia.com/mig-3g.20gb": 17}, "has 16"),
        (tpu_slice("2x2x1", "tpu-v5p-slice"), {TPU: 8}, "has 4"),
    ],
)
def test_a_pod_larger_than_its_machine_is_an_error(selector, limits, words, tmp_path):
    result = Result(tmp_path, {"job.yaml": job(selector, limits)})
    assert result.said == [("error", "pod-too-large", 13)]
    assert words in result.message
    assert (result.related, result.outcome) == ({("job.yaml", 9)}, "unschedulable")


@pytest.mark.parametrize(
    ("selector", "limits"),
    [
        ({TYPE: "p4de.24xlarge"}, {GPU: 8, "cpu": 95, "vpc.amazonaws.com/efa": 4, "rdma/hca": 64}),
        ({TYPE: "p9.96xlarge"}, {GPU: 64}),
        ({TYPE: "n1-standard-8"}, {GPU: 2}),
        ({TYPE: "n1-standard-8", ACCELERATOR: "nvidia-tesla-t4"}, {GPU: 2}),
        ({ACCELERATOR: "nvidia-tesla-a100"}, {GPU: 16}),
        ({ACCELERATOR: "nvidia-r200"}, {GPU: 64}),
        ({ACCELERATOR: "nvidia-h100-80gb", PARTITION: "1g.20gb"}, {GPU: 1}),
        ({TYPE: "${TYPE}"}, {GPU: 64}),
        ({TYPE: "p4d.24xlarge"}, {GPU: "${GPUS}"}),
        (tpu_slice("2x4"), {TPU: 8}),
    ],
)
def test_a_pod_that_may_fit_is_quiet_and_unknown(selector, limits, tmp_path):
    result = Result(tmp_path, {"job.yaml": job(selector, limits)})
    assert (result.said, result.outcome) == ([], "unknown")


def test_more_than_the_reservation_leaves_is_a_warning(tmp_path):
    result = Result(tmp_path, {"job.yaml": job({TYPE: "n2-standard-8"}, {"memory": "30Gi"})})
    assert result.said == [("warning", "pod-too-large", 13)]
    assert "has 32Gi, of which pods get about 29022Mi" in result.message


def test_one_term_of_the_affinity_that_fits_is_enough(tmp_path):
    def said(*types):
        terms = [{"matchExpressions": [{"key": TYPE, "operator": "In", "values": [each]}]} for each in types]
        affinity = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}
        return Result(tmp_path, {"job.yaml": job({}, {GPU: 4}, affinity=affinity)}).said

    assert said("g5.xlarge", "g5.12xlarge") == []
    assert said("g5.xlarge", "g5.2xlarge") == [("error", "pod-too-large", 13)]


def test_gpus_are_not_counted_where_the_project_shares_them(tmp_path):
    values = "devicePlugin:\n  sharing:\n    timeSlicing: {resources: [{name: nvidia.com/gpu, replicas: 4}]}\n"
    assert Result(tmp_path, {"job.yaml": job({TYPE: "g5.xlarge"}, {GPU: 2}), "values.yaml": values}).said == []


@pytest.mark.parametrize(
    ("selector", "limits", "expected"),
    [
        ({TYPE: "p4de.24xlarge"}, {"nvidia.com/mig-1g.5gb": 1}, ("error", "mig-profile-unknown", 13)),
        ({"nvidia.com/gpu.product": "NVIDIA-L4"}, {"nvidia.com/mig-1g.5gb": 1}, ("error", "mig-profile-unknown", 13)),
        ({ACCELERATOR: "nvidia-tesla-a100", PARTITION: "1g.6gb"}, {GPU: 1}, ("error", "mig-profile-unknown", 9)),
        ({ACCELERATOR: "nvidia-tesla-l4"}, {GPU: 1}, ("warning", "no-such-machine", 9)),
        ({ACCELERATOR: "nvidia-h100"}, {GPU: 1}, ("warning", "no-such-machine", 9)),
        (tpu_slice("2x2x2"), {TPU: 4}, ("error", "no-such-machine", 9)),
        (tpu_slice("4x4", "tpu-v4-podslice"), {TPU: 4}, ("error", "no-such-machine", 9)),
    ],
)
def test_a_name_that_does_not_go_with_the_machine(selector, limits, expected, tmp_path):
    assert Result(tmp_path, {"job.yaml": job(selector, limits)}).said == [expected]


@pytest.mark.parametrize(
    ("topology", "chips", "pods", "expected"),
    [
        ("4x4", 4, 4, []),
        ("4x4", 4, 8, []),
        ("2x4", 4, 2, []),
        ("2x2", 4, 3, []),
        ("4x4", 4, 3, [("warning", "tpu-slice-mismatch", 5)]),
        ("4x4", 2, 8, [("warning", "tpu-slice-mismatch", 13)]),
        ("4x4", 8, 2, [("error", "tpu-slice-mismatch", 13)]),
    ],
)
def test_pods_and_chips_must_make_whole_slices(topology, chips, pods, expected, tmp_path):
    assert Result(tmp_path, {"job.yaml": job(tpu_slice(topology), {TPU: chips}, pods)}).said == expected


def test_the_config_adds_a_machine_type(tmp_path):
    config = "machineTypes:\n- {name: BM.GPU.H100.8, capacity: {cpu: 224, memory: 2Ti, nvidia.com/gpu: 8}}\n"
    result = Result(tmp_path, {".kqlint.yaml": config, "job.yaml": job({TYPE: "BM.GPU.H100.8"}, {GPU: 9})})
    assert result.said == [("error", "pod-too-large", 13)]
    assert "a BM.GPU.H100.8 has 8" in result.message


def test_a_machine_type_with_no_memory_is_refused_on_its_line(tmp_path):
    write_files(tmp_path, {".kqlint.yaml": "machineTypes:\n- name: small\n  capacity: {cpu: 4}\n", "job.yaml": job()})
    result = run("check", ".", folder=tmp_path)
    assert result.exit_code == 2
    assert ".kqlint.yaml:3: a machine type needs some `cpu` and `memory`" in result.stderr

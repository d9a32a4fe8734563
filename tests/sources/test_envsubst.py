"""Templates that a script fills in from a `.env` file."""

import pytest

from tests.cluster.scheduler.projects import TYPE, Result, job

TEMPLATE = job({TYPE: "${MACHINE}"}).replace('{"cpu": 1}', "{nvidia.com/gpu: $GPUS}")
ENV = "export MACHINE=g5.12xlarge # four GPUs\nexport GPUS=8\n"
FILES = {"job.yaml-template": TEMPLATE, ".env": ENV, "run.sh": "source .env\nenvsubst < job.yaml-template\n"}


@pytest.mark.parametrize(
    "env",
    [ENV, ENV.replace("=8", '="${GPUS:-8}"'), "\ufeff" + ENV.replace("export ", "").replace("\n", "\r\n").strip()],
)
def test_a_finding_is_at_the_variable_that_fills_the_template(env, tmp_path):
    result = Result(tmp_path, FILES | {".env": env})
    assert [(each["rule"], each["file"], each["line"]) for each in result.findings] == [("pod-too-large", ".env", 2)]
    assert ("job.yaml-template", 13) in result.related


@pytest.mark.parametrize(
    "change",
    [
        {"run.sh": "kubectl apply -f job.yaml"},
        {"run.sh": FILES["run.sh"] + "export GPUS=$1"},
        {".gitignore": ".env"},
        {".env": ENV + "if small; then\n  export GPUS=1\nfi\n"},
        {".env": ENV.replace("=8", "=$(nproc)")},
    ],
)
def test_a_variable_that_may_have_another_value_stays_a_placeholder(change, tmp_path):
    result = Result(tmp_path, FILES | change)
    assert (result.said, result.outcome) == ([], "unknown")

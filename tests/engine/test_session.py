"""A Session judges unsaved text as it would judge the saved file, and writes nothing."""

import shutil

import pytest

from kqlint.engine.check import check_session
from kqlint.engine.session import Session
from kqlint.sources.options import Options
from tests.support import ROOT, inside, needs


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    (tmp_path / ".git").mkdir()
    with inside(tmp_path):
        yield tmp_path


def errors(session):
    return [(each.rule, each.file, each.line) for each in check_session(session).with_severity("error")]


JOB = b"""\
apiVersion: batch/v1
kind: Job
metadata: {name: new, namespace: vision}
spec:
  paralelism: 3
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: busybox}]
"""


def test_replaced_text_is_judged_until_it_is_reverted(project):
    session, saved = Session(Options()), (project / "jobs/finetune.yaml").read_bytes()
    before = errors(session)
    session.replace("jobs/finetune.yaml", JOB)
    assert set(errors(session)) - set(before) == {("unknown-field", "jobs/finetune.yaml", 5)}
    assert (project / "jobs/finetune.yaml").read_bytes() == saved
    session.revert("jobs/finetune.yaml")
    assert errors(session) == before


def test_an_unsaved_file_in_a_new_folder_is_found_and_can_be_deleted(project):
    session = Session(Options())
    session.replace("new/deep/job.yaml", JOB)
    assert ("unknown-field", "new/deep/job.yaml", 5) in errors(session)
    session.replace("new/deep/job.yaml", None)
    assert errors(session) == errors(Session(Options()))


def test_an_unsaved_config_takes_effect(project):
    session = Session(Options())
    session.replace("job.yaml", JOB)
    session.replace(".kqlint.yaml", b"version: 1\nrules: {unknown-field: warning}\n")
    assert ("unknown-field", 5) in [(each.rule, each.line) for each in check_session(session).with_severity("warning")]


@needs("kustomize")
def test_an_overlay_is_built_from_unsaved_text(project):
    session = Session(Options())
    session.replace("overlay/job.yaml", JOB)
    session.replace("overlay/kustomization.yaml", b"resources: [job.yaml]\nnamePrefix: a-\n")
    found = [each for each in check_session(session).findings if each.file == "overlay/job.yaml"]
    assert [(each.rule, each.line, each.object.name) for each in found] == [("unknown-field", 5, "a-new")]

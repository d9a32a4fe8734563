"""A wrong value anywhere in the files that say how to build gives a report, never a traceback."""

import json
import random

import pytest

from tests.resolve.objects import job, queues, wrong_values
from tests.support import check_project, needs

SELECT = {"kind": "Job", "name": "train"}
KUSTOMIZATION = {
    "resources": ["job.yaml", "q.yaml"],
    "components": ["gone"],
    "namespace": "research",
    "labels": [{"pairs": {"a": "b"}}],
    "replicas": [{"name": "train", "count": 1}],
    "images": [{"name": "trainer", "newTag": "2"}],
    "patches": [{"target": SELECT, "patch": '[{"op": "add", "path": "/spec/parallelism", "value": 2}]'}],
    "replacements": [{"source": SELECT, "targets": [{"select": SELECT, "fieldPaths": ["metadata.labels.a"]}]}],
    "configMapGenerator": [{"name": "c", "files": ["q.yaml"], "literals": ["a=b"], "options": {"labels": {}}}],
    "transformers": ["job.yaml"],
    "openapi": {"path": "gone.json"},
}
CHART = {"apiVersion": "v2", "name": "c", "version": "1.0.0", "dependencies": [{"name": "d", "repository": "file://."}]}
FILES = {"job.yaml": job(9), "q.yaml": queues(), "templates/job.yaml": job(9, name="charted")}
BUILD_FILES = [("kustomization.yaml", KUSTOMIZATION), ("Chart.yaml", CHART)]


def check_each(folder, name, variants):
    check_project(folder, FILES)
    for wrong in variants:
        assert {"findings", "notJudged"} <= check_project(folder, {name: json.dumps(wrong)}).keys()


@pytest.mark.parametrize(("name", "data"), BUILD_FILES)
def test_without_the_programs(tmp_path, monkeypatch, name, data):
    monkeypatch.setenv("PATH", str(tmp_path))
    check_each(tmp_path, name, random.Random(1).sample(list(wrong_values(data)), 60))


@needs("kustomize", "helm")
@pytest.mark.parametrize(("name", "data"), BUILD_FILES)
def test_with_the_programs(tmp_path, name, data):
    check_each(tmp_path, name, random.Random(1).sample(list(wrong_values(data)), 15))

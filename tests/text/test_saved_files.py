"""Through `check`, files as people save them give the findings of a clean file."""

import codecs

import pytest

from kqlint.text.problems import MAX_BYTES
from tests.support import check_project

CLEAN = """\
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a100}  # größer 音声
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: main
spec:
  clusterQueue: gpu
  stopPolicy: Pause
"""
WAYS_TO_SAVE = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "bom": codecs.BOM_UTF8 + CLEAN.encode(),
    "bom before each document": CLEAN.replace("apiVersion", "\ufeffapiVersion").encode(),
    "powershell": codecs.BOM_UTF16_LE + CLEAN.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "latin-1 comment": CLEAN.encode("latin-1", "replace"),
    "no last newline": CLEAN.rstrip().encode(),
    "empty documents": (CLEAN + "---\n---\n# nothing\n---").encode(),
    "end marker": (CLEAN + "...\n").encode(),
    "trailing blanks": CLEAN.replace("\n", " \t\n").encode(),
}


def found(report):
    return [
        (each["rule"], each["severity"], each["line"], each["column"], each["message"]) for each in report["findings"]
    ]


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_the_way_a_file_is_saved_changes_no_finding(way, tmp_path):
    clean = check_project(tmp_path / "clean", {"queues.yaml": CLEAN.encode()})
    saved = check_project(tmp_path / "saved", {"größe 音声.YML": WAYS_TO_SAVE[way]})
    assert ("error", 11, 3) in [each[1:4] for each in found(clean)]
    assert (found(saved), saved["summary"]["objects"]) == (found(clean), 2)


def test_a_tab_is_named_and_the_other_document_is_still_read(tmp_path):
    report = check_project(tmp_path, {"queues.yaml": CLEAN.replace("  name: main", "\tname: main").encode()})
    message = "this cannot be read: a tab is used for indentation, which YAML does not allow"
    assert (found(report), report["summary"]["objects"]) == ([("invalid-yaml", "error", 8, 1, message)], 1)


def test_a_key_written_twice_is_named_and_the_last_counts(tmp_path):
    report = check_project(tmp_path, {"queues.yaml": (CLEAN + "  stopPolicy: None\n").encode()})
    assert [
        (line, "`spec.stopPolicy` twice" in said) for rule, _, line, _, said in found(report) if rule == "duplicate-key"
    ] == [(12, True)]
    assert [each for each in found(report) if each[1] == "error"] == []


@pytest.mark.parametrize(("content", "severity"), [(CLEAN.encode("utf-16-le"), "error"), (b"\x1f\x8b\0", "warning")])
def test_a_file_that_is_no_text_fails_the_run_only_if_it_is_a_manifest(content, severity, tmp_path):
    assert [each[:2] for each in found(check_project(tmp_path, {"a.yaml": content}))] == [("unreadable-file", severity)]


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with open(tmp_path / "dump.yaml", "wb") as file:
        file.truncate(MAX_BYTES + 1)
    message = "this cannot be read: the file is larger than 128 MiB"
    assert found(check_project(tmp_path)) == [("unreadable-file", "error", 1, 1, message)]

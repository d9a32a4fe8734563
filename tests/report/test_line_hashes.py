"""The expected hashes are those that GitHub's upload-sarif action gives for these texts."""

import json

import pytest

from kqlint.report.line_hashes import line_hashes
from tests.resolve.objects import GPU_LINE, job, queues
from tests.support import run, write_files


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_line_has_githubs_hash(line_end):
    raw = " a\nb\n  \t\tc\n d".replace("\n", line_end).encode()
    assert line_hashes(raw, {1, 4}) == {1: "271789c17abda88f:1", 4: "a23a3dc5e078b07b:1"}
    assert line_hashes(b"", {1}) == {1: "c129715d7a2bc9a3:1"}


def test_lines_that_hash_alike_are_numbered():
    first, third = line_hashes(b"same line\n" * 40, {1, 3}).values()
    assert third == first.replace(":1", ":3")


def test_sarif_has_the_hash_of_the_findings_line(tmp_path):
    write_files(tmp_path, {"queues.yaml": queues(), "job.yaml": job(99)})
    log = json.loads(run("check", "--format=sarif", "--select=quota-exceeded", folder=tmp_path).stdout)
    (result,) = log["runs"][0]["results"]
    expected = line_hashes(job(99).encode(), {GPU_LINE})[GPU_LINE]
    assert result["partialFingerprints"]["primaryLocationLineHash"] == expected

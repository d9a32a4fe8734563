"""Where kubectl's YAML parser differs from the standard, kqlint follows kubectl."""

import json
import os
import subprocess

import pytest

from kqlint.text.problems import Unreadable
from kqlint.text.read import read_documents
from tests.resolve.objects import job, said
from tests.support import check_project, needs

REFUSED = None
VALUES = [
    (r'"it\'s"', "it's"),
    (r'"a\\" # \'', "a\\"),
    (r'"a\\\'"', "a\\'"),
    (r"'a\'", "a\\"),
    (r"it\'s", "it\\'s"),
    ("[note:, done]", ["note:", "done"]),
    ("{a: b:}", {"a": "b:"}),
    ('{"a":[1]}', {"a": [1]}),
    ("a:[b]", "a:[b]"),
    ("https://x/y?a=1", "https://x/y?a=1"),
    ('["https://x/y?a=1"]', ["https://x/y?a=1"]),
    (r'"a\\/b"', "a\\/b"),
    (r"'a\/b'", "a\\/b"),
    (r'"a\/b"', REFUSED),
    ("[wget, https://x/y?a=1]", REFUSED),
    ("{a: [b ? c]}", REFUSED),
    ("{a?: b}", REFUSED),
    ("{a:[1]}", REFUSED),
]


def manifest(written):
    return f"apiVersion: example.com/v1\nkind: Thing\nmetadata: {{name: a}}\nvalue: {written}\n"


@pytest.mark.parametrize(("written", "value"), VALUES)
def test_kqlint_reads(written, value):
    (found,) = read_documents(manifest(written), templated=True)
    if value is REFUSED:
        assert (type(found), found.line) == (Unreadable, 4)
    else:
        assert found.data["value"] == value


@needs("kubectl")
@pytest.mark.parametrize(("written", "value"), VALUES)
def test_kubectl_reads(written, value):
    command, env = ["kubectl", "label", "--local", "-f-", "a=b", "-ojson"], os.environ | {"KUBECONFIG": os.devnull}
    done = subprocess.run(command, input=manifest(written), env=env, capture_output=True, text=True)
    assert (REFUSED if done.returncode else json.loads(done.stdout)["value"]) == value


def test_json_may_escape_a_slash_even_beside_a_key_written_twice():
    assert read_documents(r'{"a": 1, "a": "x\/y"}')[0].data == {"a": "x/y"}


def test_a_placeholder_may_hold_a_question_mark():
    assert read_documents("a: [${B:?unset}]\n", templated=True)[0].data == {"a": ["${B:?unset}"]}


def test_the_config_is_not_held_to_kubectls_rules(tmp_path):
    files = {".kqlint.yaml": "exclude: [old-?.yaml]", "old-1.yaml": job(pod="misspelt: 1")}
    assert said(check_project(tmp_path, files)) == []

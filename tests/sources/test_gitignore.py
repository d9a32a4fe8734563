"""The walk leaves out just what git does."""

import os
import subprocess

from hypothesis import example, given, settings
from hypothesis import strategies as st

from kqlint.sources.files.listing import walk
from kqlint.sources.files.provider import DISK
from tests.support import needs, write_files

NAMES = ("a", "b", "ab", "build")
FILES = [
    "/".join((*folders, name))
    for folders in [(), *((a,) for a in NAMES), *((a, b) for a in NAMES[:2] for b in NAMES), ("a", "b", "a")]
    for name in ("a.yaml", "b.yml", "job[1].json", "#x .yaml")
]
STEPS = (*NAMES, "*", "**", "a*", "?", "*.yaml", "a.yaml", "*.y[a]ml", "[^a]*", "[!b]", r"job\[1].json", r"\#*", "b.*")
LINES = st.builds(
    lambda start, steps, end: start + "/".join(steps) + end,
    st.sampled_from(("", "", "", "/", "!", "!/", "#")),
    st.lists(st.sampled_from(STEPS), min_size=1, max_size=3),
    st.sampled_from(("", "", "/", "  ")),
)


@needs("git")
def test_patterns_mean_what_they_mean_to_git(tmp_path):
    write_files(tmp_path, dict.fromkeys(FILES, ""))
    alone = {"PATH": os.environ["PATH"], "HOME": str(tmp_path / ".home"), "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True, env=alone)

    @settings(max_examples=300, deadline=None, derandomize=True)
    @given(st.lists(LINES, max_size=4), st.lists(LINES, max_size=2))
    @example(["*", "!*/", "!*.yaml"], [])
    @example(["a/**", "!a/a.yaml"], [])
    def agrees(top, nested):
        write_files(tmp_path, {".gitignore": "\n".join(top).encode(), "a/.gitignore": "\n".join(nested).encode()})
        listing = ["git", "ls-files", "-z", "--others", "--exclude-standard"]
        kept = subprocess.run(listing, cwd=tmp_path, check=True, capture_output=True, text=True, env=alone).stdout
        assert walk(str(tmp_path), DISK) == sorted(str(tmp_path / name) for name in kept.split("\0") if name in FILES)

    agrees()

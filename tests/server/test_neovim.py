"""The set-up in docs/editor.md, in a headless Neovim."""

import json
import os
import re
import shutil
import subprocess
import sys

from tests.support import ROOT, needs, run

STEPS = """
local function rules()
  return vim.tbl_map(function(each) return each.code end, vim.diagnostic.get(0))
end
vim.cmd.edit("jobs/finetune.yaml")
local line = vim.fn.search("queue-name")
local right = vim.fn.getline(line)
vim.fn.setline(line, right .. "n")
assert(vim.wait(20000, function() return #rules() > 0 end), "no finding")
local before = rules()
vim.fn.cursor(line, 1)
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
assert(vim.wait(20000, function() return #rules() == 0 end), "the finding stayed")
io.stdout:write(vim.json.encode({ before = before, mended = vim.fn.getline(line) == right }))
"""


@needs("nvim")
def test_a_misspelt_queue_in_an_unsaved_buffer_is_found_and_mended(tmp_path):
    project = shutil.copytree(ROOT / "examples", tmp_path / "project")
    saved = (project / "jobs" / "finetune.yaml").read_text()
    (set_up,) = re.findall(r"(?s)```lua\n(.*?)```", (ROOT / "docs" / "editor.md").read_text())
    (tmp_path / "init.lua").write_text(set_up)
    (tmp_path / "steps.lua").write_text(STEPS)
    homes = {f"XDG_{each}_HOME": str(tmp_path / each) for each in ("CONFIG", "DATA", "STATE")}
    path = os.pathsep.join((os.path.dirname(sys.executable), os.environ["PATH"]))
    done = subprocess.run(
        ["nvim", "--headless", "-n", "-u", tmp_path / "init.lua", "-l", tmp_path / "steps.lua"],
        cwd=project,
        env=os.environ | homes | {"PATH": path},
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {"before": ["local-queue-not-found"], "mended": True}
    assert (project / "jobs" / "finetune.yaml").read_text() == saved


def test_without_the_extra_the_command_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("kqlint.cli.server.find_spec", lambda name: None)
    result = run("server")
    assert result.exit_code == 2
    assert "kqlint[editor]" in result.stderr

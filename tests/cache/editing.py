"""Seeded edits to a project, of every sort that a cache could miss."""

import os
import re
import subprocess
from pathlib import Path
from random import Random

_NUMBER = r"(?<=[:=] )\"?\d+"
_NAME = r"(?m)(?<=[:=] )\"?[a-z][a-z0-9-]+\"?$"
_CONFIGS = (
    "",
    "kueueVersion: '0.17'\n",
    "complete: [ClusterQueue, LocalQueue, ConfigMap]\n",
    "external: {LocalQueue: [batc, trainin]}\n",
    "rules: {quota-exceeded: warning}\n",
    "namespace: team-001\n",
    "exclude: ['teams/team-001/']\n",
    "nodePools: [{name: small, labels: {pool: cpu}, allocatable: {cpu: 4, memory: 16Gi}}]\n",
)


def commit(root):
    for arguments in ("init", "add .", "-c user.name=test -c user.email=test@example.com commit --message=first"):
        subprocess.run(["git", *arguments.split()], cwd=root, check=True, capture_output=True)


class Editor:
    """Each method makes one edit, and gives the file. What defines names is picked more often than a job."""

    def __init__(self, root: Path, seed: int):
        self.root, self.random = root, Random(seed)
        self._history = []
        self._config = (root / ".kqlint.yaml").read_text()

    def edit(self):
        """Says what it did."""
        weights = {
            self.change_number: 6,
            self.change_name: 5,
            self.change_unseen: 3,
            self.move_lines: 2,
            self.drop_line: 2,
            self.add: 2,
            self.delete: 1,
            self.rename: 2,
            self.revert: 7,
            self.add_readme: 1,
            self.change_config: 1,
        }
        (edit,) = self.random.choices(list(weights), list(weights.values()))
        return f"{edit.__name__} {edit()}"

    def change_number(self):
        return self._replace(_NUMBER, lambda old: re.sub(r"\d+", str(self.random.choice((0, 1, 3, 12, 700))), old))

    def change_name(self):
        """To a typo of it, or to a name that the project has elsewhere."""
        others = re.findall(_NAME, self._pick().read_text()) or ["other"]
        return self._replace(_NAME, lambda old: self.random.choice((old.replace(old[-2], "x"), *others[:3])))

    def change_unseen(self):
        """The size and the time stamp stay the same."""
        file = self._pick()
        status = file.stat()
        self._replace(_NUMBER, lambda old: re.sub(r"\d", self.random.choice("19"), old), file)
        assert file.stat().st_size == status.st_size
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        return file

    def move_lines(self):
        file = self._pick()
        return self._write({file: "# a comment\n" + file.read_text()})

    def drop_line(self):
        return self._replace(r".+\n", lambda _: "")

    def add(self):
        return self._write({self._new_place(file := self._pick()): file.read_text()})

    def delete(self):
        return self._write({self._pick(): None})

    def rename(self):
        file = self._pick()
        return self._write({self._new_place(file): file.read_text(), file: None})

    def revert(self):
        if not self._history:
            return None
        file = self._write(self._history.pop())
        self._history.pop()
        return file

    def add_readme(self):
        return self._write({self._pick().parent / "README.md": "An example.\n"})

    def change_config(self):
        return self._write({self.root / ".kqlint.yaml": self._config + self.random.choice(_CONFIGS)})

    def _pick(self):
        files = sorted(
            path for path in self.root.rglob("*.*") if path.is_file() and "/." not in str(path)[len(str(self.root)) :]
        )
        return self.random.choices(files, [1 if "jobs" in path.parts else 6 for path in files])[0]

    def _new_place(self, file):
        return self._pick().parent / f"new-{self.random.randrange(1000)}{file.suffix}"

    def _replace(self, pattern, change, file=None):
        file = file or self._pick()
        text = file.read_text()
        matches = list(re.finditer(pattern, text))
        if not matches:
            return None
        match = self.random.choice(matches)
        return self._write({file: text[: match.start()] + change(match[0]) + text[match.end() :]})

    def _write(self, texts):
        self._history.append({file: file.read_text() if file.exists() else None for file in texts})
        for file, text in texts.items():
            if text is None:
                file.unlink(missing_ok=True)
            else:
                file.write_text(text)
        return next(iter(texts))

"""Run a program from the checkout's own environment, making that first: `python3 tools/dev.py PROGRAM [ARGUMENT...]`.

It needs only Python. With uv on PATH the set-up is quicker.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements.lock"


def set_up(with_tools: bool) -> None:
    """kqlint alone needs few of the locked packages, so the others wait until a tool is asked for."""
    digest = hashlib.sha256(LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp, wanted = ENVIRONMENT / "installed", f"{digest} tools" if with_tools else digest
    if stamp.exists() and stamp.read_text().startswith(wanted):
        return
    print(f"Setting up {os.path.relpath(ENVIRONMENT)}", file=sys.stderr)
    python, uv = str(PROGRAMS / "python"), shutil.which("uv")
    if not (ENVIRONMENT / "pyvenv.cfg").exists():
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", ENVIRONMENT], check=True)
    if not uv:
        subprocess.run([python, "-m", "ensurepip"], check=True, stdout=subprocess.DEVNULL)
    install = (
        [uv, "pip", "install", "--compile-bytecode", "-p", python]
        if uv
        else [python, "-m", "pip", "--disable-pip-version-check", "install"]
    )
    subprocess.run([*install, "-q", "-r" if with_tools else "-c", LOCK.name, "-e", "."], check=True, cwd=ROOT)
    stamp.write_text(wanted)


def main(program: str, *arguments: str) -> int:
    try:
        set_up(with_tools=program != "kqlint")
    except subprocess.CalledProcessError:
        print(
            "The set-up failed. It needs a package index, and uv or Python's ensurepip (python3-venv).", file=sys.stderr
        )
        return 2
    path = os.pathsep.join((str(PROGRAMS), os.environ.get("PATH", "")))
    found = shutil.which(program, path=path)
    if found is None:
        print(f"There is no program {program} in {os.path.relpath(PROGRAMS)} or on PATH.", file=sys.stderr)
        return 2
    return subprocess.run([found, *arguments], env={**os.environ, "PATH": path}).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)

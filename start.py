"""Set Mobilens up in .venv, then run it: `python3 start.py`, or `python3 start.py test`.

Other arguments go to the `mobilens` command, or after `test` to pytest.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def install(extra: str) -> None:
    """Install once, and again whenever the declared dependencies change."""
    stamp = VENV / f"installed{extra}"
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.txt"))
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up Mobilens in .venv. This takes a few minutes, once.", flush=True)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extra}"], cwd=ROOT):
        sys.exit("Setting up failed; pip's message is above.")
    stamp.write_bytes(wanted)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Mobilens needs Python 3.11 or later.")
    if sys.argv[1:2] == ["test"]:
        install("[test]")
        os.chdir(ROOT)
        # In their own order, the slow browser tests come first, and the quick ones even out the end.
        spread = ["--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"]
        command = [PYTHON, "-m", "pytest", *spread, *sys.argv[2:]]
    else:
        install("")
        command = [PYTHON, "-m", "mobilens.core.cli", *sys.argv[1:]]
    if os.name == "nt":  # which has no true exec
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)

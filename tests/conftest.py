import os
import subprocess
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
COMPILE = "from mobilens.pages.parts.session import warm_up as w; w.centres(), w.mobilicities()"


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Compile the kernels once, not in each worker and server. Fresh and cached ones round apart."""
    subprocess.run([sys.executable, "-c", COMPILE], cwd=Path(__file__).parents[1], check=True)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the user's own projects."""
    monkeypatch.setenv("MOBILENS_HOME", str(folder := tmp_path_factory.mktemp("home")))
    return folder


@pytest.fixture(scope="session")
def shared():
    """Public data kept outside the repository. CI must have it; a plain clone skips."""
    if not SHARED.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the public data is not at ../shared/data")
    return SHARED

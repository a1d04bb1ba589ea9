import os
import shutil
import subprocess
import sys

from tests.browser.driver import ROOT, Visit, serving


def test_a_wheel_works_outside_the_checkout(browser, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT,
        source,
        ignore=shutil.ignore_patterns(".venv", ".git", ".*_cache", "__pycache__", "*.egg-info", "build"),
    )
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    subprocess.run([*pip, "--target", site, source], check=True)
    shutil.rmtree(source)
    assert {path.name.partition("-")[0] for path in site.iterdir()} <= {"mobilens", "bin", "Scripts"}

    env = os.environ | {"PYTHONPATH": str(site), "MOBILENS_HOME": str(tmp_path / "home")}
    where = [sys.executable, "-c", "import mobilens.core as core; core.report_html; print(core.__file__)"]
    assert subprocess.check_output(where, cwd=tmp_path, env=env, text=True).startswith(str(site))
    with serving([shutil.which("mobilens", path=site / "bin")], cwd=tmp_path, env=env) as url:
        visit = Visit(browser, url).open().click("Simulated GPS traces")
        assert visit.map_is_drawn()
        assert visit.outside == []
        assert visit.page.get_by_role("button", name="Deploy").count() == 0  # so config.toml came too
        visit.context.close()

import errno
import gc
import os
import stat
import threading
import time
import weakref
from dataclasses import replace

import pytest

from mobilens.core import MobilensError, Project
from mobilens.core.compute.temporary import TemporaryFolder
from mobilens.core.ingest import ReadParams
from mobilens.core.views.vega import notice
from mobilens.core.workshop.items import ChosenK, Scene
from mobilens.core.workshop.storage import autosave, library
from mobilens.core.workshop.storage.library import KEPT_DAYS, Library, Source
from mobilens.pages.parts.session import opening
from mobilens.pages.parts.session.host import Host
from mobilens.pages.parts.session.jobs import Jobs
from tests.tables import commuters


def upload(host, visitor, ids="ab", seed=0, **params):
    folder = TemporaryFolder()
    commuters(ids, days=3, seed=seed).rows.to_csv(path := folder.path / "stays.csv", index=False)
    opening.open_files(
        host, visitor, opening.Attempt(Source((path,), params=ReadParams(**params)), (folder,))
    )
    visitor.opening.job.result()
    visitor.opening = None
    return visitor.workspace


def choose(workspace, note="typed"):
    workspace.project.edit(lambda document: document.put(ChosenK("a", 2, note)))


def test_other_data_with_the_same_name_and_ids_inherits_nothing_and_discards_nothing(host):
    visitor = host.visitor(None)
    for seed in range(3):
        workspace = upload(host, visitor, seed=seed, **({} if seed else {"timezone": "UTC"}))
        assert workspace.project.document.chosen_k == ()
        assert workspace.source.params.timezone == ("" if seed else "UTC")
        choose(workspace, str(seed))
    assert upload(host, visitor, seed=2) is workspace
    notes = []
    for entry in host.recent(visitor):
        host.resume(visitor, entry.id)
        notes.append(visitor.workspace.project.document.chosen_k[0].note)
    assert notes == ["2", "1", "0"]


def test_a_file_that_changed_is_not_read_into_the_old_work(host, tmp_path):
    visitor, path = host.visitor(None), tmp_path / "stays.csv"

    def read(attempt):
        opening.open_files(host, visitor, attempt)
        visitor.opening.job.result()
        return visitor.workspace

    commuters("ab", days=3).rows.to_csv(path, index=False)
    workspace = read(opening.Attempt(Source((path,))))
    in_utc = opening.Attempt(replace(workspace.source, params=ReadParams(timezone="UTC")), rereads=workspace)
    assert read(in_utc) is workspace and workspace.project.dataset.timezone == "UTC"
    commuters("abc", days=3).rows.to_csv(path, index=False)
    with pytest.raises(MobilensError, match="files have changed"):
        read(in_utc)
    assert len(workspace.project.dataset.people) == 2


def test_earlier_work_on_the_same_data_is_offered(host):
    visitor = host.visitor(None)
    (first := upload(host, visitor)).project.edit(
        lambda document: document.put(Scene(title="", figure=notice("", "")))
    )
    assert upload(host, visitor, "cd").earlier is None
    assert upload(host, visitor).earlier.id == first.id
    assert upload(host, host.visitor(None)).earlier is None


def test_only_the_owner_reaches_others_projects(host):
    first, second = host.visitor(None), host.visitor("too short to be ours", "not the token")
    id = upload(host, first).id
    assert not second.is_owner and host.recent(second) == []
    for reach in (host.resume, host.forget):
        with pytest.raises(MobilensError, match="no longer here"):
            reach(second, id)
    assert [entry.id for entry in host.recent(host.visitor(second.token, "launch"))] == [id]
    assert [entry.id for entry in Host(host.library, "next").recent(replace(first))] == [id]


@pytest.mark.skipif(os.name == "nt", reason="POSIX rights")
def test_the_autosave_is_owner_only_holds_no_token_and_writes_the_data_once(host, home):
    visitor = host.visitor(None)
    workspace = upload(host, visitor)
    written = {path: path.stat().st_mtime_ns for path in home.rglob("*.parquet")}
    choose(workspace)
    workspace.project.centres.cohort(workspace.project.dataset)
    workspace.autosave.close()
    assert written.items() < {path: path.stat().st_mtime_ns for path in home.rglob("*.parquet")}.items()
    assert not [path for path in home.rglob("*") if stat.S_IMODE(path.stat().st_mode) & 0o077]
    assert not any(visitor.token.encode() in path.read_bytes() for path in home.rglob("*.json"))


def test_forgetting_removes_memory_uploads_and_files_for_everyone(host, home):
    visitor, owner = host.visitor(None), host.visitor(None, "launch")
    workspace = upload(host, visitor)
    host.resume(owner, workspace.id)
    project = workspace.project
    held = [weakref.ref(each) for each in (project.dataset, project.centres.cohort(project.dataset))]
    assert list(home.rglob("stays.csv"))
    host.forget(visitor, workspace.id)
    project.edit(lambda document: replace(document, title="too late"))
    del project
    gc.collect()
    assert [each() for each in held] == [None, None]
    assert visitor.workspace is owner.workspace is None
    assert list(host.library.home.iterdir()) == []


def test_untouched_autosaves_expire_unless_they_are_open(host):
    visitor = host.visitor(None)
    ids = [upload(host, visitor, seed=seed).id for seed in range(3)]
    for id, days in zip(ids, (KEPT_DAYS + 1, KEPT_DAYS - 1, KEPT_DAYS + 1), strict=True):
        os.utime(host.library.home / id / "project.json", (time.time() - days * 86_400,) * 2)
    host.tidy()
    assert {folder.name for folder in host.library.home.iterdir()} == set(ids[1:])


def test_two_servers_never_write_one_project(host, home):
    id, other = upload(host, host.visitor(None)).id, Host(Library(home), "launch")
    for reach in (other.resume, other.forget):
        with pytest.raises(MobilensError, match="another running"):
            reach(other.visitor(None, "launch"), id)


def test_a_full_disk_is_told_and_loses_nothing(host, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space")

    visitor = host.visitor(None)
    with monkeypatch.context() as patch:
        patch.setattr(autosave, "write_private", full)
        patch.setattr(library, "write_private", full)
        choose(first := upload(host, visitor))
        assert first.autosave.problem.startswith("The disk is full")
        upload(host, visitor, "cd")
        assert len(host.recent(visitor)) == 2
    upload(host, visitor, "ef")
    host.resume(visitor, first.id)
    assert visitor.workspace is not first and visitor.workspace.project.document.chosen_k[0].note == "typed"


def test_a_cancelled_opening_changes_nothing(host):
    visitor = host.visitor(None)
    first = upload(host, visitor)

    def cancelled(_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        host.start(visitor, Project(commuters("c", days=1)), progress=cancelled)
    assert visitor.workspace is first and [folder.name for folder in host.library.home.iterdir()] == [
        first.id
    ]


def test_jobs_give_way_only_to_their_own_kind_under_newer_settings():
    jobs, finish = Jobs(), threading.Event()

    def work(progress):
        while not finish.wait(0.005):
            progress(0)

    run, test = jobs.start("run", "Run", 1, work), jobs.start("test", "Test", 1, work)
    other_tab = jobs.start("another view", "Run", 1, work)
    assert jobs.start("run", "Run", 1, work) is run and run.running and test.running and other_tab.running
    newer = jobs.start("run again", "Run", 2, work)
    assert [job.running for job in (run, other_tab, test, newer)] == [False, False, True, True]
    finish.set()

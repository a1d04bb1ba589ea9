"""The files that the visitor opened and how they were read, so that any guess can be changed."""

from dataclasses import dataclass, replace
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import streamlit as st

from mobilens.core.errors import MobilensError
from mobilens.core.ingest import ReadParams, read

from ..session import state
from ..session.uploads import saved

PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")


@dataclass(frozen=True)
class Import:
    """Uploads are held as bytes, because the uploader forgets them and their copies on disk are removed."""

    uploads: tuple[Any, ...] = ()
    paths: tuple[Path, ...] = ()
    towers: Any = None
    params: ReadParams = ReadParams()  # noqa: RUF009 (frozen)
    again: bool = False
    """Whether the loaded data came from these files."""


@dataclass(frozen=True)
class Failure:
    attempt: Import
    error: Exception


def loaded() -> Import | None:
    return state.visitor().scratch.get("import")


def failure() -> Failure | None:
    return state.visitor().scratch.get("import_failure")


def dismiss() -> None:
    state.visitor().scratch.pop("import_failure", None)


def request(attempt: Import) -> None:
    """From a control's callback. The page then reads it under a spinner."""
    st.session_state["import_wanted"] = attempt


def amend(attempt: Import, **settings: Any) -> None:
    request(replace(attempt, params=replace(attempt.params, **settings)))


def run_requested() -> None:
    """Nothing of the project changes unless the whole import succeeds."""
    attempt: Import | None = st.session_state.pop("import_wanted", None)
    if attempt is None:
        return
    with st.spinner("Reading…", show_time=True):
        try:
            _run(attempt)
        except (MobilensError, OSError) as error:
            state.visitor().scratch["import_failure"] = Failure(attempt, error.with_traceback(None))


def _run(attempt: Import) -> None:
    with saved(attempt.uploads) as copies, saved([attempt.towers] if attempt.towers else []) as towers:
        inputs = [*copies, *attempt.paths]
        if any(path.suffix.lower() == ".mobilens" for path in inputs):
            if len(inputs) > 1:
                raise MobilensError("A project holds its own data. Open it alone.")
            state.open_project(inputs[0])
            return
        dataset = read(*inputs, towers=towers[0] if towers else None, **vars(attempt.params))
    if attempt.again:
        state.replace_project(state.project().reread(dataset), keep_old=False)
    else:
        state.load(dataset)
    state.visitor().scratch["import"] = replace(attempt, again=True)


def may_open_paths() -> bool:
    """Only where the server's disk is the visitor's: it listens on loopback, with no proxy between."""
    headers = {name.lower(): value for name, value in st.context.headers.items()}
    return is_own_machine(
        st.get_option("server.address"), st.get_option("server.port"), st.context.ip_address, headers
    )


def is_own_machine(address: str | None, port: int, visitor: str | None, headers: dict[str, str]) -> bool:
    """Streamlit gives a visitor on loopback no address."""
    host, _, host_port = headers.get("host", "").rpartition(":")
    direct = host_port == str(port) and not headers.keys() & set(PROXY_HEADERS)
    return direct and all(map(_is_loopback, (address or "", visitor or "localhost", host.strip("[]"))))


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False

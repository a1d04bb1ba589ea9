"""Starting the dashboard, and telling its owner the address that proves them so."""

import os
import secrets
import signal
import threading
import time
import tomllib
import webbrowser
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import quote

import streamlit as st
from streamlit import runtime
from streamlit.web import cli

from mobilens.core.errors import MobilensError

APP = Path(__file__).resolve().parents[3] / "app.py"
TOKEN_VARIABLE = "MOBILENS_TOKEN"


def _token() -> str:
    os.environ[TOKEN_VARIABLE] = os.environ.get(TOKEN_VARIABLE) or secrets.token_urlsafe(24)
    return os.environ[TOKEN_VARIABLE]


def announce(*, open_browser: bool) -> str:
    """Print the owner's address, and return the launch token that is in it."""
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    listening = st.get_option("server.address")
    name = (
        "localhost"
        if listening in (None, "0.0.0.0", "::")
        else f"[{listening}]"
        if ":" in listening
        else listening
    )
    base = st.get_option("server.baseUrlPath").strip("/")
    address = f"{scheme}://{name}:{st.get_option('server.port')}/{base}?token={quote(_token())}"
    print(
        f"\n  Mobilens is at {address}\n"
        "  The token opens this computer's files and projects. Keep it to yourself.\n",
        flush=True,
    )
    if open_browser:
        webbrowser.open(address)
    return _token()


def _flags(settings: dict[str, Any], section: str = "") -> Iterator[str]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _flags(value, f"{section}{name}.")
        else:
            yield from (
                f"--{section}{name}={each}" for each in (value if isinstance(value, list) else [value])
            )


def serve(port: int | None, config: Path | None, *, open_browser: bool) -> None:
    """A team's settings go in as flags, because the file beside app.py overrules any other file."""
    try:
        flags = list(_flags(tomllib.loads(config.read_text("utf-8-sig")))) if config else []
    except ValueError as error:
        raise MobilensError(f"{config} is not a TOML file: {error}") from None
    flags += [
        "--server.headless=true",
        "--logger.hideWelcomeMessage=true",
        *([f"--server.port={port}"] * bool(port)),
    ]
    _token()

    def when_up() -> None:
        while not (runtime.exists() and runtime.get_instance().state != runtime.RuntimeState.INITIAL):
            time.sleep(0.05)
        announce(open_browser=open_browser)
        # The module that app.py asks for, so that its thread waits for this one instead of racing it.
        import_module("mobilens.pages.parts.navigation")
        import_module("mobilens.pages.parts.session.host").host()  # which tidies up, even if nobody visits

    threading.Thread(target=when_up, daemon=True).start()
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        # Streamlit ends cleanly on SIGTERM, but not when its terminal closes.
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    cli.main(["run", str(APP), *flags], prog_name="streamlit")

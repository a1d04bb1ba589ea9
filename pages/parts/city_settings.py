"""What the Mobilicities, Rank and Trips pages share: the log, its trips and their settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

import streamlit as st

from core.dataset import Dataset
from core.mobilicities.grid import has_times
from core.mobilicities.study import MobilicitiesStudy
from core.parallel import Progress

from . import controls, state


def need_log(purpose: str) -> tuple[Dataset, MobilicitiesStudy]:
    dataset = state.need_data("towers", f"{purpose}, from a tower log or GPS traces", has_times)
    return dataset, state.project().mobilicities


@contextmanager
def progress_bar(words: str) -> Iterator[Progress]:
    slot = st.empty()

    def advance(done: int, total: int) -> None:
        slot.progress(done / total, words)

    yield advance
    slot.empty()


def detect(study: MobilicitiesStudy, dataset: Dataset) -> None:
    """Find the trips unless they are held."""
    with progress_bar("Finding trips. The first run on a computer also compiles the method.") as advance:
        if not study.has_trips:
            advance(0, 1)
            study.trips(dataset, advance)


def filters(study: MobilicitiesStudy, dataset: Dataset) -> None:
    panel = st.expander("Filters and settings", key="city_filters", on_change="rerun")
    if not panel.open:
        return
    with panel:
        controls.settings(study, "matrix_params", "period")
        help = "Events outside these local hours are left out."
        controls.span(study, "trip_params", "first_hour", "last_hour", label="Hours", help=help)
        for name in ("first_date", "last_date"):
            _date_input(study, name)
        controls.settings(study, "trip_params", "min_events")
        if dataset.kind == "events":
            controls.settings(study, "matrix_params", "drop_indoor", "indoor_words", "metro_words")
        else:
            controls.settings(study, "grid_params")
        controls.settings(study, "factor_params", "seed")


def _date_input(study: MobilicitiesStudy, name: str) -> None:
    def write(day: Any) -> None:
        controls.change(study, "trip_params", **{name: day.isoformat() if day else ""})

    def clearable(label: str, **options: Any) -> Any:
        return st.date_input(label, value=None, min_value=date(1970, 1, 1), format="YYYY-MM-DD", **options)

    held, label = getattr(study.trip_params, name), study.trip_params.specs()[name].label
    controls.bound(
        clearable, label, key=f"city.{name}", value=date.fromisoformat(held) if held else None, write=write
    )

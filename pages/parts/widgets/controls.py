"""Controls that show a value held in the project and write it back, so the two cannot differ."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from mobilens.core.errors import MobilensError

from ..session import state
from . import text

SLIDER_STEPS = 120


def bound(
    widget: Callable[..., Any],
    label: str,
    *,
    key: str,
    value: Any,
    write: Callable[[Any], None],
    **options: Any,
) -> Any:
    """Any widget, showing `value` and handing each change to `write` before the page reruns."""

    def changed() -> None:
        try:
            write(st.session_state[key])
        except MobilensError as error:
            st.toast(text.literal(error), duration="long")

    if st.session_state.get(key, value) != value:
        st.session_state[key] = value
    # The browser shows a widget's default whenever it mounts, as after a change of page.
    takes = inspect.signature(widget).parameters
    if "index" in takes:
        offered = list(options["options"])
        options["index"] = offered.index(value) if value in offered else None
    else:
        options["value" if "value" in takes else "default"] = value
    return widget(label, key=key, on_change=changed, **options)


def choice(widget: Callable[..., Any], label: str, *, key: str, default: Any, **options: Any) -> Any:
    """A choice of view that lasts across pages and refreshes, until the data changes."""
    scratch = state.visitor().scratch
    value = scratch.get(key, default)
    if "options" in options:
        if isinstance(value, list):
            value = [each for each in value if each in options["options"]]
        elif value not in options["options"]:
            value = default
    return bound(widget, label, key=key, value=value, write=lambda new: scratch.update({key: new}), **options)


def change(owner: object, group: str, **values: Any) -> None:
    """Replace some settings of the frozen `Params` at `owner.group`."""
    setattr(owner, group, replace(getattr(owner, group), **values))


def settings(owner: object, group: str, *names: str) -> None:
    """Controls for the named settings of the `Params` at `owner.group`, or for all of them."""
    params = getattr(owner, group)
    specs = params.specs()
    for name in names or specs:
        spec = specs[name]
        widget: Callable[..., Any]
        if isinstance(spec.default, bool):
            widget, options = st.toggle, {}
        elif spec.choices:
            widget, options = st.selectbox, {"options": spec.choices}
        elif isinstance(spec.default, str):
            widget, options = st.text_input, {}
        else:
            low, high, step = map(type(spec.default), (spec.low, spec.high, spec.step or 1))
            widget = st.slider if (high - low) / step <= SLIDER_STEPS else st.number_input
            options = {"min_value": low, "max_value": high, "step": step}
            options |= {"format": "%g"} if isinstance(step, float) and widget is st.number_input else {}
        bound(
            widget,
            spec.label,
            key=f"{type(params).__name__}.{name}",
            value=type(spec.default)(getattr(params, name)),
            write=lambda value, name=name: change(owner, group, **{name: value}),  # type: ignore[misc]
            help=spec.help,
            **options,
        )


def span(owner: object, group: str, low: str, high: str, *, label: str, help: str) -> None:
    """One slider with two handles, for a pair of settings."""
    params = getattr(owner, group)
    specs = params.specs()
    bound(
        st.slider,
        label,
        key=f"{type(params).__name__}.{low}.{high}",
        value=(getattr(params, low), getattr(params, high)),
        write=lambda ends: change(owner, group, **{low: ends[0], high: ends[1]}),
        min_value=specs[low].low,
        max_value=specs[high].high,
        help=help,
    )

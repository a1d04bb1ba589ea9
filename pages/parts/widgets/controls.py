"""Controls that show a value held in the project and write it back, so the two cannot differ."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from mobilens.core.params import Params

from ..session import state

SLIDER_STEPS = 120


def button(label: str, act: Callable[[], object], *, key: str, **options: Any) -> None:
    """The second click of a double click is ignored, unless the key starts with `step`."""
    st.button(label, key=state.scoped(key), on_click=state.tab().action(act), **options)


def on_change(key: str, write: Callable[[Any], object]) -> Callable[[], None]:
    """The callback that hands a widget's new value to `write`."""
    return state.tab().action(lambda: write(state.widget_value(key)))


def bound(
    widget: Callable[..., Any],
    label: Any,
    *,
    key: str,
    value: Any,
    write: Callable[[Any], object],
    **options: Any,
) -> Any:
    """Any widget, showing `value` and handing each change to `write` before the page reruns."""
    key = state.scoped(key)
    # A widget that stays mounted through a change of page keeps its old value unless it is given one.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    # The browser shows a widget's default whenever it mounts, as after a change of page.
    takes = inspect.signature(widget).parameters
    if "index" in takes:
        offered = list(options["options"])
        options["index"] = offered.index(value) if value in offered else None
    else:
        options["value" if "value" in takes else "default"] = value
    return widget(label, key=key, on_change=on_change(key, write), **options)


def choice(
    widget: Callable[..., Any], label: str, field: str, default: Any = None, also: Any = None, **options: Any
) -> Any:
    """The control of one field of the tab's `Selection`.

    `default` stands in while that is None or not on offer. A change sets the fields in `also` too.
    """
    value = getattr(state.selection(), field)
    value = default if value is None else value
    if "options" in options:
        if isinstance(value, tuple | list):
            value = [each for each in value if each in options["options"]]
        elif value not in options["options"]:
            value = options["options"][0] if default is None and options["options"] else default

    def write(new: Any) -> None:
        state.tab().select(**{field: tuple(new) if isinstance(new, list) else new}, **also or {})

    return bound(widget, label, key=field, value=value, write=write, **options)


def settings(kind: type[Params], *names: str) -> None:
    """Controls for the named settings of one of the project's groups, or for all of them."""
    settings_of(state.document().params(kind), partial(state.set_params, kind), *names)


def settings_of(params: Params, write: Callable[..., None], *names: str) -> None:
    """`write` gets each change as a keyword."""
    specs = params.specs()
    for name in names or specs:
        spec = specs[name]
        widget: Callable[..., Any]
        options: dict[str, Any]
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
            write=lambda value, name=name: write(**{name: value}),  # type: ignore[misc]
            help=spec.help,
            **options,
        )


def span(kind: type[Params], low: str, high: str, *, label: str, help: str) -> None:
    """One slider with two handles, for a pair of settings."""
    params, specs = state.document().params(kind), kind.specs()
    bound(
        st.slider,
        label,
        key=f"{kind.__name__}.{low}.{high}",
        value=(getattr(params, low), getattr(params, high)),
        write=lambda ends: state.set_params(kind, **{low: ends[0], high: ends[1]}),
        min_value=specs[low].low,
        max_value=specs[high].high,
        help=help,
    )

"""A map's legend as SVG pieces, set in HTML on pages and in reports, and in place on pictures."""

import json
from collections.abc import Sequence
from html import escape

from ..colours import ramp
from ..figure import NONE, Key, Ramp

SWATCH = 18
RAMP_WIDTH = 120


def swatch(key: Key) -> str:
    colour = escape(key.colour)
    match key.mark:
        case "rings":
            return f'<circle cx="9" cy="9" r="5" fill="none" stroke="{colour}" stroke-width="2"/>'
        case "lines":
            return f'<path d="M1 9H17" stroke="{colour}" stroke-width="3"/>'
        case "areas":
            return (
                f'<rect x="2" y="3" width="14" height="12" fill="{colour}" fill-opacity=".35" '
                f'stroke="{colour}"/>'
            )
    return f'<circle cx="9" cy="9" r="6" fill="{colour}"/>'


def gradient(scale: Ramp) -> str:
    steps = range(0, RAMP_WIDTH, 4)
    light, dark = (
        ramp([x / steps[-1] for x in steps], each) for each in (scale.colours, scale.dark or scale.colours)
    )
    return "".join(
        f'<rect x="{x}" y="3" width="4.5" height="12" fill="{one}" style="--both: {one}, {other}"/>'
        for x, one, other in zip(steps, light, dark, strict=True)
    )


def legend_html(keys: Sequence[Key], scale: Ramp | None) -> str:
    entries = [_entry(key) for key in keys]
    if scale:
        bar = f"{escape(scale.low)}{_svg(gradient(scale), RAMP_WIDTH)}{escape(scale.high)}"
        entries.insert(0, f'<span class="ramp">{escape(scale.label)}: <span>{bar}</span></span>')
    return "".join(entries)


def _entry(key: Key) -> str:
    content = f"{_svg(swatch(key), SWATCH)}{escape(key.label)}"
    if key.group != NONE:
        group = f'data-group="{key.group:d}" data-colour="{escape(key.colour)}"'
        return f'<button {group} title="Show only this, or all again">{content}</button>'
    if key.layers:
        return (
            f'<button data-layers="{escape(json.dumps(key.layers))}" title="Hide or show">{content}</button>'
        )
    return f"<span>{content}</span>"


def _svg(shapes: str, width: int) -> str:
    return f'<svg aria-hidden="true" viewBox="0 0 {width} {SWATCH}">{shapes}</svg>'

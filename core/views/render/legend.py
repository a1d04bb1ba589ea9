"""A map's legend as SVG pieces, set in HTML on pages and in reports, and in place on pictures."""

from html import escape
from urllib.parse import quote

from ..colours import ramp
from ..figure import Key, Map, Ramp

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
    colours = ramp([x / steps[-1] for x in steps], scale.colours)
    return "".join(
        f'<rect x="{x}" y="3" width="4.5" height="12" fill="{colour}"/>'
        for x, colour in zip(steps, colours, strict=True)
    )


def legend_html(figure: Map) -> str:
    entries = [f"{_image(swatch(key), SWATCH)}{escape(key.label)}" for key in figure.legend]
    if scale := figure.ramp:
        bar = _image(gradient(scale), RAMP_WIDTH)
        entries.insert(0, f"{escape(scale.label)}: {escape(scale.low)}{bar}{escape(scale.high)}")
    return f'<div class="legend">{"".join(f"<span>{entry}</span>" for entry in entries)}</div>'


def _image(shapes: str, width: int) -> str:
    """As an image, because Streamlit strips inline SVG."""
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {SWATCH}">{shapes}</svg>'
    return f'<img alt="" src="data:image/svg+xml,{quote(svg)}">'

"""A chart's specification in the house style, and as SVG."""

import json
import subprocess
import sys
from typing import Any

from ...errors import MobilensError
from ..colours import SOFT_INK
from ..figure import Chart


def sized_spec(figure: Chart, text_size: int, width: Any = None, height: int | None = None) -> dict[str, Any]:
    """The chart's specification in the house style. Only a single view can be given a size."""
    spec = json.loads(figure.spec)
    text = {"labelFontSize": text_size, "titleFontSize": text_size, "titleFontWeight": "normal"}
    house = {"axis": text, "legend": {**text, "labelLimit": 22 * text_size}, "header": text}
    house |= {"text": {"fontSize": text_size}, "view": {"stroke": None}}
    own = spec.get("config", {})
    spec["config"] = own | {part: style | own.get(part, {}) for part, style in house.items()}
    if width and is_single_view(spec):
        spec |= {"width": width, "autosize": {"type": "fit", "contains": "padding"}}
        spec |= {"height": height} if height else {}
    return spec


def is_single_view(spec: dict[str, Any]) -> bool:
    """False for small multiples, and for a chart that fixes its own width to keep its shape."""
    panels = {"facet", "repeat", "concat", "hconcat", "vconcat", "width"}
    return not (spec.keys() & panels or spec.get("encoding", {}).keys() & {"facet", "row", "column"})


def chart_svg(figure: Chart, width: int, height: int | None, text_size: int) -> str:
    spec = sized_spec(figure, text_size, width, height)
    spec["config"]["axis"] |= {"gridColor": "#e6e9ee", "labelColor": SOFT_INK, "titleColor": SOFT_INK}
    spec["datasets"] = {
        name: json.loads(table.to_json(orient="records", date_format="iso"))
        for name, table in figure.tables.items()
    }
    return _drawn_apart(spec) if _address_space_is_limited() else _drawn(spec)


def _drawn(spec: dict[str, Any]) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


def _address_space_is_limited() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


DRAW_APART = """
import json, resource, sys, vl_convert
resource.setrlimit(resource.RLIMIT_AS, (resource.getrlimit(resource.RLIMIT_AS)[1],) * 2)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
sys.stdout.buffer.write(vl_convert.vegalite_to_svg(json.load(sys.stdin), allowed_base_urls=[]).encode())
"""


def _drawn_apart(spec: dict[str, Any]) -> str:
    """vl-convert reserves over 64 GB of addresses, and aborts its process if it cannot."""
    drawing = subprocess.run(
        [sys.executable, "-P", "-c", DRAW_APART], input=json.dumps(spec).encode(), capture_output=True
    )
    if drawing.returncode:
        raise MobilensError(
            "Charts cannot be drawn as pictures under this limit on address space. Start Mobilens with no "
            "`ulimit -v`, or with a soft one (`ulimit -S -v`)."
        )
    return drawing.stdout.decode()

"""One HTML file that needs no network. Its maps are interactive on screen, and SVG in print."""

from base64 import b64encode
from datetime import date
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

import jinja2

from ..compute.parallel import Progress, unwatched
from ..compute.recipe import Recipe
from ..data.area import AreaParams, area_of
from ..data.dataset import Dataset
from ..data.place_names import TOWNS_CREDIT
from ..ingest import ReadParams
from ..mobilicities.params import DETECTION, INDOORS
from ..params import Groups, Params
from ..stays import StayParams
from ..version import VERSION
from ..views.figure import Chart
from ..views.overview import Overview, overview_of
from ..views.render import interactive
from ..views.render.charts import chart_svg
from ..views.render.ground import Ground
from ..views.render.shapes import map_svg
from ..views.render.sheet import laid_out
from .ground import ground_recipe
from .items import described
from .project import Project
from .slides import Slide, slides

WIDTH, HEIGHT = 960, 560


def report_html(project: Project, progress: Progress = unwatched) -> str:
    """Write the report: the scenes under the privacy rules, the room's decisions, and the methods.

    Args:
        project: A project with data. With no scene pinned, its main figures stand in.
        progress: Told how far the work is.

    Returns:
        One HTML page that needs no network.

    Example:
        >>> report_html(Project(dataset=read("sample_data/simulated_gps.parquet")))[:15]
        '<!doctype html>'
    """
    assets = files(__package__)
    template, style, script = (
        (assets / f"report.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    dataset, document = project.data(), project.document
    sections: list[dict[str, Any]] = []
    overview, shown = (
        project.results.get(Recipe(overview_of, dataset), progress),
        slides(project, document, progress),
    )
    ground = project.results.get(ground_recipe(dataset, document), progress)
    packs: dict[str, str] = {}
    for slide in shown:
        progress(len(sections) / len(shown))
        sections.append(_section(slide, ground, packs))
    maps = [section["description"] for section in sections if "description" in section]
    style, script = f"{style}{interactive.STYLE}", f"{interactive.SCRIPT}\n{script}"
    centres, mobilicities = document.centres, document.mobilicities
    idle = (*DETECTION, *INDOORS, *StayParams.specs()) if dataset.kind == "trips" else ()

    def methods(settings: Groups, params: AreaParams) -> list[tuple[str, Any, str]]:
        area = project.results.get(Recipe(area_of, dataset, params), progress)
        return [
            *_parameters(*vars(settings).values(), but=idle),
            ("Study area", area.words or "everything", ""),
        ]

    return (
        jinja2.Environment(autoescape=True)
        .from_string(template)
        .render(
            document=document,
            simulated=dataset.simulated,
            described=described,
            sections=sections,
            maps={"maps": maps, "packs": packs, "deckGl": _deck_gl() if maps else ""},
            data=_summary(dataset, overview),
            parameters={
                "Reading": _read_settings(dataset),
                "Activity centres": methods(centres, centres.filters.area),
                "Mobilicities": methods(mobilicities, mobilicities.area),
            },
            today=date.today().isoformat(),
            version=VERSION,
            towns_credit=TOWNS_CREDIT,
            style=style,
            script=script,
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        )
    )


@cache
def _deck_gl() -> str:
    return interactive.packed(interactive.DECK_GL.read_bytes(), level=6)


def _section(slide: Slide, ground: Ground, packs: dict[str, str]) -> dict[str, Any]:
    """A map adds its layers to `packs`, where the ground then stands once."""
    figure = slide.figure
    if isinstance(figure, Chart):
        return {"slide": slide, "chart": b64encode(chart_svg(figure, WIDTH, None, 14).encode()).decode()}
    sheet = laid_out(figure, ground)
    description, own = interactive.description(sheet)
    packs |= own
    still = map_svg(sheet, WIDTH, HEIGHT)
    return {"slide": slide, "description": description, "map": interactive.markup(sheet, still=still)}


def _summary(dataset: Dataset, overview: Overview) -> dict[str, str]:
    """No file name, which is often someone's id."""
    facts = {
        "Kind": dataset.kind,
        "People": f"{len(dataset.people):,}",
        "Rows used": f"{dataset.row_count:,}",
    }
    if dataset.report:
        facts |= {f"Rows dropped: {reason}": f"{count:,}" for reason, count in dataset.report.dropped.items()}
    if dataset.towers is not None:
        facts["Towers"] = f"{len(dataset.towers):,}"
    if dataset.kind != "places":
        first, last = (moment.date() for moment in overview.span(dataset.timezone))
        facts |= {"Dates": f"{first} to {last}", "Time zone": dataset.timezone}
    return facts


def _parameters(*groups: Params, but: tuple[str, ...]) -> list[tuple[str, Any, str]]:
    return [
        (spec.label, getattr(group, name), spec.help.replace("`", ""))
        for group in groups
        for name, spec in group.specs().items()
        if name not in (*AreaParams.specs(), *but)
    ]


def _read_settings(dataset: Dataset) -> list[tuple[str, Any, str]]:
    """Not the sheet's name, which can be someone's."""
    used = dataset.report.settings if dataset.report else {}
    specs = {name: spec for name, spec in ReadParams.specs().items() if name in used and name != "layer"}
    return [(spec.label, used[name], spec.help) for name, spec in specs.items()]

"""The scenes, one at a time, for a room."""

from functools import partial
from html import escape
from pathlib import Path

import streamlit as st

from mobilens.core.errors import MobilensError
from mobilens.core.views.figure import Map
from mobilens.core.views.render.charts import chart_svg
from mobilens.pages.parts import navigation
from mobilens.pages.parts.data.import_controls import need_data
from mobilens.pages.parts.session import state
from mobilens.pages.parts.widgets import controls, maps, text
from mobilens.pages.parts.widgets.figures import draw_chart
from mobilens.pages.parts.workshop.scenes import current_slides

navigation.enter(__file__)
dataset = need_data("towers", "Open some data or a project, then present its scenes here")
tab = state.tab()
_, deck = current_slides(dataset)  # first, so that a failure leaves the navigation in view
st.html(Path(__file__).parent / "parts" / "present.css")
at = min(tab.shown.slide, len(deck) - 1)
if deck:
    slide = deck[at]
    # What the title, caption and footer leave, on a slide 600 high.
    room = 600 - 110 - 26 * -(-len(slide.caption) // 100) - 32 * (len(slide.figure.title) // 70)
    room -= 15 * (len(slide.footnote) // 150)
    text.finding(slide.figure.title)
    if slide.caption:
        st.html(f'<p class="caption">{escape(slide.caption)}</p>')
    if isinstance(slide.figure, Map):
        maps.draw(slide.figure, key="slide", height=f"{room / 6:.1f}vh", link=f"slide {at}")
    else:
        with st.container(key="slide_chart"):
            try:
                st.image(
                    state.result(chart_svg, slide.figure, 980, room - 5, 16),
                    alt=slide.figure.alt,
                    width="stretch",
                )
            except MobilensError:  # the browser can draw it
                draw_chart(slide.figure, key="slide_live")
else:
    text.finding("There is nothing to present yet")

with st.container(key="slide_footer", horizontal=True, wrap=False, vertical_alignment="center"):
    text.aside(deck[at].footnote if deck else "")
    for label, step, key in (("Back", -1, "Left"), ("Next", 1, "Right")):
        turn = partial(setattr, tab.shown, "slide", at + step)
        controls.button(
            label,
            turn,
            key=f"step.{key}",
            type="tertiary",
            shortcut=key,
            disabled=not 0 <= at + step < len(deck),
        )
    st.html(f"<span>{at + 1}&nbsp;/&nbsp;{len(deck)}</span>", width="content")
    if st.button("Leave", type="tertiary", shortcut="Esc"):
        st.switch_page("pages/workshop.py")

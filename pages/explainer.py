"""The cover score and k*, on two simulated clouds that can be pulled apart."""

import streamlit as st

from mobilens.core.centres import CentreParams
from mobilens.core.centres.space import space_of
from mobilens.core.centres.two_clouds import two_clouds
from mobilens.core.views.centres.clouds import clouds_chart
from mobilens.core.views.centres.findings import why_k
from mobilens.core.views.centres.score_charts import cover_curves, gap_chart
from mobilens.pages.parts import navigation
from mobilens.pages.parts.widgets import text
from mobilens.pages.parts.widgets.figures import show

navigation.enter(__file__)
with st.sidebar:
    apart = st.slider("Pull the clouds apart (km)", 0, 30, 20, key="clouds_apart", persist_state="session")
    variance = st.slider("Variance of each (km²)", 1, 10, 4, key="clouds_variance", persist_state="session")
    first = st.slider("Places in the first cloud", 50, 95, 50, 5, key="clouds_first", persist_state="session")

with st.spinner("Fitting"):
    space = space_of(two_clouds(apart, variance, first / 100), CentreParams())
if space.k == 1:
    text.finding(
        f"One centre is enough: it scores {space.best.score:.2f}, and more gain no more than chance would"
    )
else:
    text.finding(
        f"{space.k} centres score {space.best.score:.2f}, where one would score {space.fits[1].score:.2f}"
    )
text.aside("Pull the clouds apart or push them together, and watch the cover score and k* respond.")

left, right = st.columns([5, 3], gap="medium")
with left:
    show(clouds_chart(space.best), key="clouds")
    show(gap_chart(space, None), key="clouds_gaps")
    text.aside(why_k(space))
with right:
    show(cover_curves(space.fits, space.k, 1, "time", None), key="clouds_curves")
    st.markdown(
        """
1. **Fit** k centres, ignoring each one's farthest places (the trimming t).
2. **Grow** a circle round each, until together they are as large as the red one.
3. **Score** how soon they take in the person's time: the shaded area is the cover score.
4. **Compare** with places strewn at random. k\\* is the largest k whose lead over them, the gap,
   clearly beats that of every smaller k.

**Mobilicities** use the other half of a day, the travelling: they are sets of cell towers that
the same people pass on their trips. The rank is how many such sets to look for.
"""
    )

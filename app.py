"""The Mobilens dashboard: `streamlit run app.py`."""

import streamlit as st

# An emoji icon, set first: Streamlit fetches any other kind from the internet.
st.set_page_config(page_title="Mobilens", page_icon="🧭", layout="wide")

from mobilens.pages.parts import navigation  # noqa: E402

navigation.run()

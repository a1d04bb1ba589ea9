"""The analysis core of Mobilens. It never imports Streamlit."""

"""Makes this folder importable as the package `mobilens` with no install, as `streamlit run app.py` needs."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parent)]

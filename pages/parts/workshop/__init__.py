"""Pieces of the Workshop page."""

"""Cells as typed values."""

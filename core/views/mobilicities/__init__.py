"""Figures of trips and mobilicities."""

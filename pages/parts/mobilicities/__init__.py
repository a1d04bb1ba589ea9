"""Pieces of the Mobilicities, Rank and Trips pages."""

"""Figures as interactive decks, charts and pictures."""

"""Results as figures, and figures as interactive maps, charts and pictures."""

"""Results by area: grid cells, the user's zones, and the flows between them."""

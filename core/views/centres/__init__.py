"""Maps, charts and sentences about activity centres."""

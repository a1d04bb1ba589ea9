"""Projects, scenes, privacy rules, exports and the report."""

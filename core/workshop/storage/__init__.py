"""Projects on disk: the .mobilens file, and the autosaved folder that has the same layout."""

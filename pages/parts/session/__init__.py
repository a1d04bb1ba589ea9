"""Who is visiting, the project that they have open, its jobs and its autosave."""

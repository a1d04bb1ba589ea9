"""The release number, read by the packaging and written into reports and project files."""

VERSION = "0.3.0"

"""Pieces of the Person and Cohort pages."""

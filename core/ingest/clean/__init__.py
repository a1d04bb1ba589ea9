"""The checks that compare one row with another."""

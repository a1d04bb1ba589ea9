"""What lies under the data on a map: water, streets and names."""

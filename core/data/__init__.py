"""The dataset, in memory or on disk, and the clock, geometry and layers that go with it."""

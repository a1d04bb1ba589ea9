import numpy as np
import pandas as pd
import pytest

from mobilens.core.data.clock import DAY, wall_clock


@pytest.mark.parametrize("zone", ["America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu", "UTC"])
@pytest.mark.parametrize(("count", "days"), [(0, 1), (5, 400), (60_000, 400), (5_000, 3)])
def test_the_wall_clock_is_pandas_own(zone, count, days):
    times = 19_700 * DAY + np.random.default_rng(0).integers(0, days * DAY, count)
    expected = (
        pd.to_datetime(times, unit="us", utc=True).tz_convert(zone).tz_localize(None).as_unit("us").asi8
    )
    np.testing.assert_array_equal(wall_clock(times, zone), expected)

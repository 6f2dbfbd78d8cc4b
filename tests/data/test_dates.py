from datetime import UTC, datetime

import numpy as np
import pytest

from kmeans_tui.errors import InputError
from tests.support import table_of

MARCH_14 = datetime(2024, 3, 14, tzinfo=UTC).timestamp()


def moments(*cells):
    return table_of("on;x\n" + "".join(f"{cell};1.5\n" for cell in cells)).moments("on")


@pytest.mark.parametrize(
    ("cell", "seconds"),
    [
        ("2024-03-14", MARCH_14),
        ("14/03/2024", MARCH_14),
        ("3/14/24", MARCH_14),
        ("14.03.2024 01:00", MARCH_14 + 3600),
        ("14-Mar-24", MARCH_14),
        ("March 14, 2024 1:00 PM", MARCH_14 + 13 * 3600),
        ("2024-03-14T05:30:01.5+05:30", MARCH_14 + 1.5),
        ("2024-03", MARCH_14 - 13 * 86_400),
        ("24:30:00", 88_200),
        ("18.00.00", 64_800),
    ],
)
def test_dates_and_times_in_seconds(cell, seconds):
    np.testing.assert_equal(moments(cell, "NA", cell), [seconds, np.nan, seconds])


def test_one_date_settles_the_order_of_day_and_month_for_all():
    assert moments("02/03/2024", "14/03/2024")[0] == MARCH_14 - 12 * 86_400
    with pytest.raises(InputError, match="day or the month"):
        moments("02/03/2024", "04/03/2024")

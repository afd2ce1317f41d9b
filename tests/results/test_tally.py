import pytest
from scipy import stats

from npcraft.results import Tally


@pytest.mark.parametrize("counts", [(0, 0, 1), (1, 0, 0), (3, 2, 5), (0, 500, 0), (950, 20, 30)])
def test_the_interval_is_wilsons_and_a_draw_is_no_win(counts):
    expected = stats.binomtest(counts[0], sum(counts)).proportion_ci(method="wilson")
    assert Tally(*counts).interval == pytest.approx(tuple(expected))

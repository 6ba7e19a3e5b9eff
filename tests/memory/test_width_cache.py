import numpy as np
import pytest

from enc2dec.memory import ModelSpec, cost_model, width_cache


@pytest.mark.parametrize("most_kept", [500, width_cache.MOST_KEPT])
def test_remembered_rows_are_the_most_that_fit(monkeypatch, most_kept):
    monkeypatch.setattr(width_cache, "MOST_KEPT", most_kept)
    cost, rng = cost_model(ModelSpec(d_model=64, d_ff=most_kept % 999)), np.random.default_rng(0)
    for budget in (2**28, 2**29) * 4:
        src, trg = rng.integers(1, 30, (2, 400), np.uint8) ** np.int32(2)
        rows = cost.max_rows(budget, src, trg)
        assert (cost.peak(rows + 1, src, trg) > budget).all()
        assert (cost.peak(rows.clip(1), src, trg)[rows > 0] <= budget).all()
        assert rows.any()

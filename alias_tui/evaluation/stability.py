"""How far the bar depends on which ways happen to have calibration probes."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from alias_tui.embedding.encoder import Floats

_MOST_FOLDS = 20


def bar_range(
    cosines: Floats, labels: Sequence[int], ways: Sequence[str]
) -> tuple[float, float] | None:
    """The lowest and highest bar when each way's probes are left out in turn."""
    folds = min(_MOST_FOLDS, len(set(ways)))
    if folds < 3:
        return None
    x, y = cosines.astype(np.float64)[:, None], np.array(labels)
    bars = []
    for kept, _ in GroupKFold(folds).split(x, y, ways):
        if len(set(y[kept])) == 2:
            model = LogisticRegression(C=1e12, tol=1e-8, max_iter=1000).fit(x[kept], y[kept])
            if model.coef_[0, 0] > 0:
                bars.append(float(-model.intercept_[0] / model.coef_[0, 0]))
    return (min(bars), max(bars)) if bars else None

import multiprocessing

import numpy as np
import pytest

from polaridad import PolaridadError
from polaridad.evaluation.trials import Trial, TrialPool
from polaridad.recipes import PAPER


def trial(*texts):
    return Trial(PAPER, np.array(texts, object), np.array(["P", "N"], object), np.array(texts))


def test_a_deadline_leaves_no_process_behind():
    before = set(multiprocessing.active_children())
    with pytest.raises(TimeoutError), TrialPool(2, 1) as workers:
        list(workers.run([trial("bueno", "malo")], seconds=0))
    assert set(multiprocessing.active_children()) <= before


def test_a_killed_worker_is_reported():
    before = set(multiprocessing.active_children())
    with TrialPool(2, 1) as workers:
        with pytest.raises(PolaridadError, match="no words"):
            list(workers.run([trial("", "")]))
        (worker,) = set(multiprocessing.active_children()) - before
        worker.terminate()
        with pytest.raises(ChildProcessError, match="killed"):
            list(workers.run([trial("bueno", "malo")]))

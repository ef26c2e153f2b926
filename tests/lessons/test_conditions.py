import numpy as np

from playground.lessons.challenges import Check, is_solved, meets
from playground.lessons.lesson import Condition


def test_a_numpy_number_that_misses_its_goal_does_not_solve_a_challenge():
    condition = Condition(measure="train_loss", at_most=1.0)
    assert not is_solved([Check("", meets(condition, np.float64(2)))])
    assert is_solved([Check("", meets(condition, np.float64(0.5)))])

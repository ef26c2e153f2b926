"""The trainer's decisions, without a thread or a clock."""

from itertools import product

import pytest

from playground.engine.schedule import (
    EDIT_BUDGET,
    FLAT_OUT_INTERVAL,
    FRAME_INTERVAL,
    MOVING_BUDGET,
    PAINT_TIME,
    SETTLE_TIME,
    Draw,
    Rest,
    Situation,
    next_action,
    next_frame_time,
    time_left_for_painting,
)

DECISIONS = {
    "nothing to do": ({}, Rest(None)),
    "a slow pace sleeps until its step": ({"step_due_in": 0.5}, Rest(0.5)),
    "an edit gets a draft": ({"changed": True}, Draw(EDIT_BUDGET)),
    "a quick picture needs no draft": ({"changed": True, "full_cost": 0.001}, Draw(None)),
    "a solve is shown at once": ({"changed": True, "full_cost": 0, "was_solving": True}, Draw(EDIT_BUDGET)),
    "motion is drawn coarsely": ({"changed": True, "step_due_in": 0.0, "full_cost": 0}, Draw(MOVING_BUDGET)),
    "runs share the budget": (
        {"changed": True, "step_due_in": 0.0, "runs": 4},
        Draw(MOVING_BUDGET / 2),
    ),
    "an early frame waits": ({"changed": True, "next_frame": 10.25}, Rest(0.25)),
    "one frame at a time": ({"changed": True, "in_flight": True}, Rest(None)),
    "a hurry goes on meanwhile": ({"in_flight": True, "hurrying": True, "step_due_in": 0.0}, Rest(0.0)),
    "a fresh draft may be replaced yet": ({"is_draft": True, "shown_at": 10.0}, Rest(SETTLE_TIME)),
    "a resting draft is refined": ({"is_draft": True, "shown_at": 9.0}, Draw(None, refines=True)),
    "a moving draft is not": ({"is_draft": True, "step_due_in": 0.01}, Rest(0.01)),
    "the curves come before refining": ({"is_draft": True, "curves_behind": True}, Rest(0.0)),
}


@pytest.mark.parametrize(("state", "expected"), DECISIONS.values(), ids=DECISIONS)
def test_the_next_action(state, expected):
    action = next_action(Situation(10.0, **state))
    assert type(action) is type(expected) and action == pytest.approx(expected)


def test_it_never_sleeps_on_unfinished_work_nor_sends_a_second_frame():
    switches = ("hurrying", "was_solving", "curves_behind", "changed", "is_draft", "in_flight")
    for due, next_frame, *values in product([None, 0.0, 0.01, 1.0], [9.0, 11.0], *[(False, True)] * 6):
        s = Situation(10.0, due, next_frame=next_frame, **dict(zip(switches, values, strict=True)))
        action = next_action(s)
        if isinstance(action, Draw):
            assert not s.in_flight and (s.changed or s.is_draft)
        elif action.seconds is None:
            assert due is None and not s.curves_behind and (s.in_flight or not (s.changed or s.is_draft))
        else:
            assert 0 <= action.seconds <= 1


def test_the_window_gets_time_to_paint_a_result():
    shown = Situation(10.0, finished=True, shown_at=10.0)
    assert time_left_for_painting(shown) == pytest.approx(PAINT_TIME)
    for change in ({"changed": True}, {"finished": False}, {"now": 11.0}):
        assert time_left_for_painting(shown._replace(**change)) == 0


def test_frames_keep_to_the_clock_unless_pictures_are_slow():
    s = Situation(10.001, next_frame=10.0)
    assert next_frame_time(s, 10.0, 0.001, flat_out=False) == 10 + FRAME_INTERVAL
    assert next_frame_time(s, 10.0, 0.001, flat_out=True) == 10 + FLAT_OUT_INTERVAL
    slow = s._replace(now=10.08)
    assert next_frame_time(slow, 10.0, 0.08, flat_out=False) == pytest.approx(10.16)
    assert next_frame_time(slow._replace(finished=True), 10.0, 0.08, flat_out=False) == 10.08

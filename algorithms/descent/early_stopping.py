"""Early stopping: watch the loss on held-out training points, and go back to where it was least."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from algorithms.core.step import Explanation, M, Outcome, Steps


def stop_early(steps: Steps[M], validation_loss: Callable[[M], float], patience: int) -> Steps[M]:
    best = latest = next(steps)
    least = validation_loss(best.model)
    yield latest
    while True:
        try:
            following = next(steps)
        except StopIteration as stop:
            following, outcome = None, stop.value
        if following is None or following.epoch != latest.epoch:
            if (loss := validation_loss(latest.model)) < least:
                best, least = latest, loss
            if latest.epoch - best.epoch >= patience:
                following, outcome = None, Outcome("converged", "The validation loss has stopped falling.")
        if following is None:
            break
        latest = following
        yield latest

    if best is not latest and outcome.status != "diverged":
        facts = {"went back to epoch": best.epoch, "its validation loss": least}
        note = f"Early stopping went back to the weights of epoch {best.epoch}."
        yield replace(best, explain=partial(Explanation, facts), epoch=latest.epoch, note=note, skipped=0)
    return Outcome(*outcome)

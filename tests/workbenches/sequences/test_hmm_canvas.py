"""Setting a hidden Markov model's chances on the canvas, and the sums that it shows."""

import numpy as np
import pytest

from algorithms import create
from algorithms.core.learner import last
from playground.render.viewport import Viewport
from playground.sandbox.difference import first_difference
from playground.sandbox.rule_text import rule_text
from playground.sandbox.user_code import with_code
from playground.workbench.model_edits import change_settings
from playground.workbenches.sequences.hmm_edits import with_chance
from playground.workbenches.sequences.pictures.hmm_painter import HmmPainter
from playground.workbenches.sequences.scene import PAGE, Examples
from playground.workbenches.sequences.workbench import WORKBENCH


def trained(lines, **settings):
    scene = WORKBENCH.own_scene(Examples(lines), create("hmm", rounds=2, **settings))
    return scene, last(WORKBENCH.train(scene, scene.models[0]))


def test_a_dragged_chance_takes_its_share_from_the_rest_of_its_row_only():
    scene, step = trained(("a b;a", "ba'"))
    before = step.model
    scene = change_settings(scene, 0, **with_chance(before, "emissions", (1, 0), 0.5))
    (after,) = (step.model for step in WORKBENCH.train(scene, scene.models[0]))
    rest = before.emissions[1, 1:]
    np.testing.assert_allclose(
        after.emissions, [before.emissions[0], [0.5, *rest / rest.sum() / 2]], rtol=1e-5
    )
    np.testing.assert_allclose(after.transitions, before.transitions, rtol=1e-5)
    assert change_settings(scene, 0, states=3).models[0].learner == create("hmm", rounds=2, states=3)


@pytest.mark.parametrize("size", [(700, 560), (150, 110)])
@pytest.mark.parametrize("settings", [{"states": 1}, {"states": 8, "symbols": "words"}])
def test_each_cell_of_the_trellis_explains_its_posterior(size, settings):
    scene, step = trained(("to be or not to be", "a"), **settings)
    painter = HmmPainter(scene, scene.models[0].learner, Viewport(PAGE, *size))
    layout = painter.draw(step, None).detail
    place = layout.paper.places((layout.trellis.left + 0.5, layout.trellis.top + 0.5))
    shown = painter.pointed(step, place)[1].text.splitlines()[1].rpartition("= ")[2]
    assert float(shown) == pytest.approx(step.model.posteriors("to be or not to be")[0, 0], rel=6e-3)


def test_the_users_viterbi_decodes_and_is_checked():
    learner, lines = create("hmm", rounds=3), ["aaabbbaabb", "bbbbaaab"]
    wrong = with_code(learner, rule_text(learner).replace("return path, best", "return 1 - path, best"))
    assert (wrong.fit(lines).decode(lines[1]) == 1 - learner.fit(lines).decode(lines[1])).all()
    assert first_difference(wrong, lambda each: each.train(lines)).function == "viterbi"

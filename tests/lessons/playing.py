"""Plays a built-in page without a window, using only the controls that the page leaves visible."""

from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from algorithms import create
from algorithms.core.skipping import Ending
from algorithms.evaluation.confusion import confusion_matrix
from algorithms.evaluation.cross_validation import cross_validate
from algorithms.evaluation.folds import k_fold, leave_one_out
from playground.lessons.challenges import check, is_solved
from playground.lessons.judging import final_checks
from playground.lessons.library import built_in_lessons, find_lesson
from playground.lessons.rules import objections
from playground.workbench import model_edits
from playground.workbench.registry import workbench_of
from playground.workbenches.points import edits
from playground.workbenches.points.points import Points
from playground.workbenches.points.training import error_on, error_text, prepare

LESSONS = {lesson.key: find_lesson(lesson.key) for lesson in built_in_lessons()}
PROBLEM_SETS = [key for key in LESSONS if key.startswith("set-")]  # test_problem_sets.py checks these
ALL_PAGES = [(key, number) for key, lesson in LESSONS.items() for number in range(1, len(lesson.pages) + 1)]
ON_POINTS = [
    lesson.key
    for lesson in built_in_lessons()
    if not (18 < lesson.number < 38 or 46 <= lesson.number <= 50 or lesson.key in PROBLEM_SETS)
]
PAGES = [page for page in ALL_PAGES if page[0] in ON_POINTS]  # test_claims.py checks these
GRID = np.stack(np.meshgrid(*[np.linspace(-4, 4, 21)] * 2), axis=-1).reshape(-1, 2)


@cache
def play(key, number):
    page = LESSONS[key].pages[number - 1]
    return Played(page, page.scene)


def pages_of(*keys):
    return [page for page in ALL_PAGES if page[0] in keys]


class Played:
    def __init__(self, page, scene, index=0):
        self.page, self.content, self.scene, self.index = page, page.content, scene, index
        self.learner = scene.models[index].learner

    @property
    def points(self):
        return self.scene.points

    @cached_property
    def steps(self):
        return list(workbench_of(self.scene).train(self.scene, self.scene.models[self.index]))

    @property
    def model(self):
        return self.steps[-1].model

    @property
    def updates(self):
        return len(self.steps) - 1

    @property
    def status(self):
        return self.steps[-1].outcome.status

    @property
    def loss(self):
        return self.steps[-1].loss

    @property
    def losses(self):
        return np.array([step.loss for step in self.steps])

    def measure(self, key):
        table = {
            measure.key: measure for measure in workbench_of(self.scene).measures(self.scene, self.learner)
        }
        return table[key].read(self.steps[-1], self.updates)

    @property
    def train_error(self):
        return error_on(self.scene, self.model, self.scene.scored_rows(test=False))

    @property
    def test_error(self):
        return error_on(self.scene, self.model, self.scene.scored_rows(test=True))

    @property
    def training(self):
        return self.scene.problem(self.scene.training_rows)

    @property
    def line(self):
        """θ and θ₀ as one vector."""
        return np.append(*self.model.hyperplanes())

    @property
    def confusion(self):
        labels = self.points.labels
        return confusion_matrix(labels, self.model.predict(self.points.xy), labels.max() + 1)

    @property
    def guarantee(self):
        learner, data = prepare(self.scene, self.learner)
        return learner.guarantee(data)

    @property
    def solved(self):
        """As marking would find."""
        page, scene = self.page, self.scene
        if page.content.is_sealed:
            return not objections(page, scene, self.index) and is_solved(
                final_checks(page, scene, self.index, 60)
            )
        ending = Ending(self.updates, self.steps[-1])
        found = [check(each, scene, self.learner, ending) for each in self.content.challenge.conditions]
        return is_solved(found) and not objections(page, scene, self.index)

    def folds(self):
        """The folds that the page's study deals."""
        y, count = self.training.y, self.content.study["folds"]
        stratified = self.scene.task == "classification"
        return leave_one_out(y) if count == "loo" else k_fold(y, count, stratified=stratified, seed=0)

    def fold_results(self):
        return list(cross_validate(self.learner, *self.training, self.folds()))

    def says(self, *phrases):
        """Each phrase is on the page. A number stands for an error, as the window writes it."""
        prediction, challenge = self.content.prediction, self.content.challenge
        texts = [self.content.text]
        texts += [prediction.question, prediction.explanation] if prediction else []
        texts += [challenge.task, challenge.success] if challenge else []
        for phrase in phrases:
            wanted = phrase if isinstance(phrase, str) else " " + error_text(phrase, self.scene.task)
            assert wanted in " ".join(texts)

    def answers(self, option):
        assert self.content.prediction.options[self.content.prediction.answer] == option

    def beside(self, index):
        return Played(self.page, self.scene, index)

    def on(self, scene):
        return Played(self.page, scene, self.index)

    def supposing(self, **settings):
        return self.on(model_edits.change_settings(self.scene, self.index, **settings))

    def set(self, **settings):
        swept = (self.content.study or {}).get("setting")
        for name in settings:
            assert f"setting:{name}" in self.content.controls or name == swept, f"{name} is not on the page"
        return self.supposing(**settings)

    def instead(self, key):
        return self.on(model_edits.with_models(self.scene, [create(key)]))

    def pick(self, key):
        assert "picker" in self.content.controls
        return self.instead(key)

    def add(self, xy, labels=0):
        return self.on(edits.with_points(self.scene, self.points + Points.of(xy, labels)))

    def by_hand(self, *parts):
        return self.on(replace(self.scene, attempt=self.scene.attempt._replace(parts=parts)))

    def letting_it_try(self):
        return self.on(workbench_of(self.scene).homework.revealed(self.scene))

    def only(self, rows):
        return self.on(replace(self.scene, points=self.points[rows]))

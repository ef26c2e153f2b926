"""One page's work while a lesson is open: its undo history, its resets and its sealed test data."""

from dataclasses import dataclass, replace

from playground.lessons.judging import unsealed
from playground.lessons.progress import Progress
from playground.lessons.rules import opening_scene
from playground.lessons.work import Work
from playground.scene.history import History, Origin, Snapshots
from playground.scene.scene import Scene
from playground.ui.document import Document
from playground.workbench.registry import workbench_of

ANSWERS = (
    "choice",
    "number",
    "number_as_typed",
    "text",
    "revealed",
    "number_is_right",
    "formula",
    "formula_is_right",
)


@dataclass
class _Reset:
    """A reset starts a new branch of the undo history. Undoing or redoing it swaps the answers too."""

    origins: tuple[Origin, Origin]
    other_answers: Work


class PageWork:
    def __init__(self, progress: Progress, index: int) -> None:
        self._progress, self._index, self.page = progress, index, progress.lesson.pages[index]
        self._opening = opening_scene(self.page)
        self._snapshots: Snapshots = () if self.work.scene is None else self.work.scene.snapshots
        self.history = History(self.own_scene)
        self.history.is_judged = self.page.content.is_judged or self.page.content.coding is not None
        self._opened: list[tuple[Scene, Scene]] = []  # each committed scene, without and with its test data
        if self.page.content.is_sealed and self.work.committed:
            self.history.scene = unsealed(self.page, self.own_scene)
            self._opened.append((self.own_scene, self.history.scene))
        self._resets: list[_Reset] = []
        self._origin = self.history.origin

    @property
    def work(self) -> Work:
        return self._progress.work[self._index]

    @property
    def own_scene(self) -> Scene:
        """The student's scene with its trained models. It never includes sealed test data."""
        return (self.work.scene or self._opening).with_snapshots(self._snapshots)

    @property
    def hides_result(self) -> bool:
        content = self.page.content
        return content.withholds_result or (content.asks and not self.work.revealed)

    def update(self, **fields: object) -> None:
        self._progress.put(self._index, self.work._replace(**fields))  # type: ignore[arg-type]

    def reset(self, document: Document) -> None:
        self._resets.append(_Reset((self.history.origin, after := Origin()), Work()))
        document.apply("Reset This Page", lambda _: replace(self._opening), restart=True, origin=after)

    def commit(self, document: Document) -> None:
        self._opened.append((self.own_scene, opened := unsealed(self.page, self.own_scene)))
        self.update(commits=self.work.commits + 1)
        document.apply("Commit", lambda shown: replace(opened, view=shown.view), restart=True)

    def follow_training(self, snapshots: Snapshots) -> bool:
        """Record the trained models of the scene that `follow` last saw. Returns whether they were new."""
        snapshots = snapshots if any(snapshots) else ()
        is_new = list(map(id, snapshots)) != list(map(id, self._snapshots))
        if not is_new or (self.page.content.is_judged and not snapshots):
            return False  # a judged run that is played again will end as it did before
        self._snapshots = snapshots
        self._record(self.own_scene, self.work.model, self.work.committed, self.work.solved)
        return True

    def answer(self, **fields: object) -> None:
        self.update(**fields)
        if self._snapshots:
            self._record(self.own_scene, self.work.model, self.work.committed, self.work.solved)

    def follow(self, document: Document) -> None:
        """Record the scene on the canvas."""
        self._swap_answers_at_a_reset()
        scene, committed = document.scene, False
        if self.page.content.is_sealed:
            scene = workbench_of(scene).held_out.removed(scene)
            if scene.data != document.scene.data:
                # Test data that was opened cannot be edited, and any other edit seals it again.
                opened = next((full for sealed, full in self._opened if _alike(sealed, scene)), None)
                committed = opened is not None
                if opened is None or not _alike(opened, document.scene):
                    document.adjust(lambda shown: replace(opened or scene, view=shown.view))
        is_same = _alike(scene, self.own_scene) and document.active == self.work.model
        if not is_same:
            self._snapshots = ()
        solved = self.work.solved and is_same and committed == self.work.committed
        self._record(scene.with_snapshots(self._snapshots), document.active, committed, solved)

    def _record(self, scene: Scene, model: int, committed: bool, solved: bool) -> None:
        is_edited = not _alike(scene, self._opening) or scene.pins != self._opening.pins
        # On a judged page every run leaves a trained model. It is stored only if a mark depends on it.
        needs_models = scene.snapshots and (not self.page.content.is_judged or self.work.number is not None)
        is_kept = committed or solved or model or is_edited or needs_models
        self.update(scene=scene if is_kept else None, model=model, committed=committed, solved=solved)

    def _swap_answers_at_a_reset(self) -> None:
        crossed, self._origin = {id(self._origin), id(self.history.origin)}, self.history.origin
        for reset in self._resets:
            if crossed == set(map(id, reset.origins)):
                answers, reset.other_answers = reset.other_answers, self.work
                self.update(**{name: getattr(answers, name) for name in ANSWERS})


def _alike(one: Scene, other: Scene) -> bool:
    return one.judged == other.judged

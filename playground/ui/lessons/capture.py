"""Copies the window's state into a lesson's page, and back again."""

from playground.lessons.lesson import Page, PageContent
from playground.ui.pages.study import StudyPage
from playground.ui.shell import Shell


def captured(shell: Shell, content: PageContent) -> Page:
    """The scene, with the overlays, the inspector, its study, the curve and the speed as they are now."""
    drawer, speed = shell.page.drawer, shell.run_manager.speed
    inspector = drawer.current_key or ""
    study = content.study if inspector == content.inspector else None
    shown = drawer.page(inspector) if inspector else None
    if isinstance(shown, StudyPage) and (study is not None or shown.studied is not None):
        study = dict(shown.stored_options())
    seen = {
        "show": shell.options.unusual(shell.workspace.workbench.switches),
        "inspector": inspector,
        "study": study,
        "curve": shell.workspace.curve,
        "speed": speed and min(max(speed, 0.1), 1e9),
    }
    return Page(content.model_copy(update=seen), shell.document.scene)


def put_on_canvas(shell: Shell, page: Page) -> None:
    shell.take_canvas(page.scene.workbench_key).document.replace("Load the page", lambda _: page.scene)
    shell.options.reset(page.content.show)
    shell.run_manager.set_speed(page.content.speed)
    shell.page.drawer.reset()
    open_inspector(shell, page.content)


def open_inspector(shell: Shell, content: PageContent) -> None:
    """Open the page's inspector, run its study if it has one, and show its curve."""
    drawer = shell.page.drawer
    shell.workspace.curve = content.curve
    if content.coding is not None:
        drawer.open_page("code")
    elif content.inspector in drawer.keys:
        drawer.open_page(content.inspector)
        if content.study is not None and isinstance(shown := drawer.page(content.inspector), StudyPage):
            shown.run_with(content.study)

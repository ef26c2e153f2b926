"""The Help menu: the manual, the shortcut sheet and the About box."""

from collections.abc import Iterator
from importlib.metadata import version

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QLayout, QMenu

from playground.ui.dialog import Dialog
from playground.ui.shell import Shell
from playground.ui.widgets import STRETCH, button, column, holder, label, row, scrolling
from playground.workbench.registry import workbenches

COLUMNS = (("Canvas", "File", "Help"), ("Edit",), ("Train", "Compare"), ("View", "Lessons"))


def add_help_commands(shell: Shell) -> None:
    shell.commands.add("Help", "manual", "Manual", lambda: _show_manual(shell), ["Shift+F1"])
    shell.commands.add("Help", "shortcuts", "Shortcuts", lambda: _shortcut_sheet(shell).show(), ["F1", "?"])
    shell.commands.add("Help", "about", "About ML Playground", lambda: _about_box(shell).open())


def _show_manual(shell: Shell) -> None:
    from playground.ui.manual import Manual  # few launches need it

    manual = shell.window.findChild(Manual) or Manual(shell)
    manual.show()
    manual.raise_()


def shortcuts(shell: Shell) -> dict[str, list[tuple[str, str]]]:
    """Return each menu's commands that have a shortcut, with the shortcut as this platform writes it."""
    commands = shell.workspace.commands
    found = {"Canvas": list(shell.workspace.interface.mouse_help)}
    for title, menu in commands.menus.items():
        keyed = (
            (action, commands.keys.get(action.objectName()))
            for action in _actions(menu, shell.commands.menus[title])
        )
        found[title] = [
            (_title(action), _spelled(keys[0]))
            for action, keys in keyed
            if keys and action.isVisible() and not action.objectName().startswith("class_")
        ]
    return found


def _spelled(key: QKeySequence) -> str:
    text = key.toString(QKeySequence.SequenceFormat.NativeText)
    return {",": "Comma", ".": "Full stop"}.get(text, text)


def _title(action: QAction) -> str:
    fixed = {"undo": "Undo", "redo": "Redo", "play": "Play or Pause", "copy": "Copy"}
    return fixed.get(
        action.objectName(),
        action.iconText().rstrip("…") + (" tool" if action.objectName().endswith("_tool") else ""),
    )


def _actions(menu: QMenu, shared: QMenu) -> Iterator[QAction]:
    for owner in (menu, *menu.findChildren(QMenu), *shared.findChildren(QMenu)):
        yield from owner.actions()


def _shortcut_sheet(shell: Shell) -> Dialog:
    sheet, listed = Dialog(shell.window, "shortcut_sheet", "Shortcuts"), shortcuts(shell)
    columns = []
    for titles in COLUMNS:
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        grid.setHorizontalSpacing(12)
        for title in filter(listed.get, titles):
            heading = label(title.upper(), "heading")
            heading.setContentsMargins(0, 10, 0, 2)
            grid.addWidget(heading, grid.rowCount(), 0)
            for name, keys in listed[title]:
                grid.addWidget(label(name), line := grid.rowCount(), 0)
                grid.addWidget(label(keys, "muted"), line, 1, Qt.AlignmentFlag.AlignRight)
        columns.append(column(grid, STRETCH))
    content = holder(row(*columns, spacing=30, margin=6))
    close = row(STRETCH, button("Close", "shortcuts_close", sheet.accept))
    area = scrolling(content, "shortcuts")
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    sheet.setLayout(column(area, close, margin=12))
    sheet.ensurePolished()  # the style sheet's font decides the size
    for layout in content.findChildren(QLayout):
        layout.invalidate()
    wanted = content.sizeHint() + QSize(48, close.sizeHint().height() + 40)
    sheet.resize(wanted.boundedTo(shell.window.size() - QSize(20, 40)))
    return sheet


def _about_box(shell: Shell) -> Dialog:
    box, icon = Dialog(shell.window, "about_box", "About ML Playground"), label()
    icon.setPixmap(shell.window.windowIcon().pixmap(72))
    samples = (sample for workbench in workbenches() for sample in workbench.samples.values())
    credits = "\n".join(f"{sample.title}: {sample.credit}" for sample in samples if sample.credit)
    text = column(
        label("ML Playground", "figure"),
        label(f"Version {version('ml-playground')}", "muted"),
        label("Click points, pick a learning algorithm and watch it learn."),
        label(
            "Built on Qt for Python, pyqtgraph, NumPy and SciPy.\nIcons from Material Design Icons.", "muted"
        ),
        label("REAL DATA", "heading"),
        label(credits, "muted"),
        row(STRETCH, button("Close", "about_close", box.accept)),
        spacing=9,
    )
    box.setLayout(row(column(icon, STRETCH), text, margin=20, spacing=20))
    return box

"""A lesson as a PDF: each page's text and questions, over a picture of what it shows, in the print style."""

import html
from collections.abc import Callable, Mapping
from contextlib import suppress

from PySide6.QtCore import QBuffer, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter, QTextDocument

from playground.lessons.copies import as_solved, without_solutions_on_canvas
from playground.lessons.handout import handout_blocks
from playground.lessons.judging import right_number
from playground.lessons.lesson import Lesson, Page
from playground.lessons.page_figure import page_figure
from playground.lessons.rules import opening_scene
from playground.render.figure import Style
from playground.render.qt.files import figure_image
from playground.render.qt.style import qfont
from playground.render.qt.surface import MEASURER
from playground.render.theme import PRINT
from playground.time_limit import TooLong
from playground.ui.lessons.rich_text import typeset
from playground.workbench.registry import workbench_of

WIDTH, FOOT = 900, 30  # of the text on a sheet, in the document's pixels
PICTURE = Style((1800, 780), for_print=True, type_size=1.2)
TALL_PICTURE = PICTURE._replace(size=(1800, 1100), type_size=1.0)  # with an inspector, or many models
Part = tuple[str, Mapping[str, QImage]]  # markup, and its images by their address


def handout_pdf(lesson: Lesson, with_answers: bool, report: Callable[[float], None]) -> bytes:
    """Make the handout. This needs no window, so it can run on a worker."""
    lesson = as_solved(lesson) if with_answers else without_solutions_on_canvas(lesson)
    parts: list[Part] = []
    for at, page in enumerate(lesson.pages):
        report(0.95 * at / len(lesson.pages))
        markup, images = _text(page, with_answers)
        heading = f"<h2>{at + 1}. {html.escape(page.content.title)}</h2>"
        if at == 0:
            heading = f"<h1>{html.escape(lesson.title)}</h1>{heading}"
        # The starter code does not run yet, so a coding task has a picture only beside its answer.
        if page.content.shows_canvas and (with_answers or page.content.coding is None):
            markup += f'<p align="center"><img src="figure:0" width="{WIDTH - 4}"></p>'
            images = {**images, "figure:0": _picture(page, with_answers)}
        parts.append((heading + markup, images))
    return _pdf(f"{lesson.title} (with answers)" if with_answers else lesson.title, parts)


def _picture(page: Page, with_answers: bool) -> QImage:
    """Draw the page's picture. In a handout without answers, it omits any result that the page asks for."""
    content = page.content
    hides_results = bool(content.asks or content.number or content.formula) and not with_answers
    scene = workbench_of(page.scene).homework.revealed(page.scene) if with_answers else opening_scene(page)
    is_full = (content.inspector and not hides_results) or len(scene.models) > 3
    style = (TALL_PICTURE if is_full else PICTURE)._replace(curves="results" in content.controls)
    return figure_image(page_figure(page._replace(scene=scene), hides_results, style, PRINT, MEASURER))


def _text(page: Page, with_answers: bool) -> Part:
    number = None
    with suppress(TooLong, ValueError):  # the question's explanation then stands alone
        number = right_number(page) if with_answers else None
    return typeset(handout_blocks(page, with_answers, number), PRINT, 3, WIDTH, page.content.pictures)


def _pdf(title: str, parts: list[Part]) -> bytes:
    """Lay out the PDF. Each lesson page starts a new sheet, unless all of it fits on the current sheet."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("ML Playground")
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setResolution(126)
    margin = (writer.width() - WIDTH) / 2
    room, sheet, used = writer.height() - 2 * margin - FOOT, 0, 0.0
    with QPainter(writer) as painter:
        for markup, images in parts:
            document = QTextDocument(documentMargin=0, defaultFont=qfont(PRINT, 15))
            for address, image in images.items():
                document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(address), image)
            document.setHtml(f'<body style="color: {PRINT.ink}">{markup}</body>')
            document.setTextWidth(WIDTH)
            height = document.size().height()
            document.setPageSize(QSizeF(WIDTH, room))
            for page in range(document.pageCount()):
                if not sheet or page or used + height > room:
                    if sheet:
                        writer.newPage()
                    sheet, used = sheet + 1, 0.0
                    painter.setFont(qfont(PRINT, 11))
                    foot = QRectF(margin, margin + room + FOOT / 2, WIDTH, FOOT)
                    painter.drawText(foot, Qt.AlignmentFlag.AlignHCenter, f"{title[:100]}  ·  {sheet}")
                painter.save()
                painter.translate(margin, margin + used - page * room)
                document.drawContents(painter, QRectF(0, page * room, WIDTH, room))
                painter.restore()
            used += height + FOOT
    return bytes(buffer.data().data())

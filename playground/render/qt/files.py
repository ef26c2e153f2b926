"""A figure as an image, or as the bytes of a PNG, SVG, PDF or GIF file. These may be called on any thread."""

from collections.abc import Iterable

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from playground.render.animation import gif_bytes, packed
from playground.render.figure import Figure
from playground.render.qt.surface import QtSurface

TITLE = "ML Playground"
PIXELS_PER_INCH = 96


def _draw(figure: Figure, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        figure.draw(QtSurface(painter))


def figure_image(figure: Figure) -> QImage:
    image = QImage(*figure.size, QImage.Format.Format_RGB32)
    _draw(figure, image)
    return image


def figure_png(figure: Figure) -> bytes:
    buffer = QBuffer()
    figure_image(figure).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def figure_svg(figure: Figure) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(PIXELS_PER_INCH)
    generator.setSize(QSize(*figure.size))
    generator.setViewBox(QRect(0, 0, *figure.size))
    generator.setTitle(TITLE)
    generator.setDescription("Data, and what a model has learned from it")
    _draw(figure, generator)
    return bytes(buffer.data().data())


def figure_pdf(figure: Figure) -> bytes:
    """One page of the figure's own size, with lines and text as vectors."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer, inches = QPdfWriter(buffer), QSizeF(*figure.size) / PIXELS_PER_INCH
    writer.setCreator(TITLE)
    writer.setResolution(PIXELS_PER_INCH)
    writer.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    _draw(figure, writer)
    return bytes(buffer.data().data())


def figures_gif(figures: Iterable[Figure]) -> bytes:
    frames, size = [], (0, 0)
    for figure in figures:
        image, size = figure_image(figure), figure.size  # the image must outlive the view of its bits
        frames.append(packed(image.constBits()))
    return gif_bytes(frames, size)

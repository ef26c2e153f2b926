"""A lesson's pictures, which its file holds as PNG or JPEG in base 64."""

import base64
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter

from playground.limits import UserError
from playground.render.qt.style import qcolour
from playground.render.theme import Theme

STORED_SIZE = QSize(1400, 1400)  # enough for a projector
LARGEST_PIXELS = 4_000 * 4_000
LARGE_PNG = 400_000  # bytes; a larger one is a photograph, which JPEG suits better
_KEEP_SHAPE, _SMOOTH = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation


def stored_picture(path: Path) -> str:
    """Encode a picture on a white background.

    Most figures are drawn for white, and would be invisible in the dark theme.
    """
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    if (image := reader.read()).isNull():
        raise UserError(f"Cannot read {path.name!r} as a picture: {reader.errorString()}.")
    image = image.scaled(image.size().boundedTo(STORED_SIZE), _KEEP_SHAPE, _SMOOTH)
    image.setDevicePixelRatio(1)
    flat = QImage(image.size(), QImage.Format.Format_RGB32)
    flat.fill(Qt.GlobalColor.white)
    with QPainter(flat) as painter:
        painter.drawImage(0, 0, image)
    data = _encoded(flat, "PNG")
    return base64.b64encode(data if len(data) < LARGE_PNG else _encoded(flat, "JPEG")).decode()


def shown_picture(stored: str, theme: Theme, density: float, width: int) -> QImage:
    """Decode a picture, no wider than the text.

    Only PNG and JPEG are read, since an SVG could refer to other files.
    """
    buffer = QBuffer()
    buffer.setData(data := QByteArray.fromBase64(stored.encode(errors="replace")))
    reader = QImageReader(buffer, b"png" if data.startsWith(b"\x89PNG") else b"jpeg")
    reader.setAutoDetectImageFormat(False)
    size = reader.size() if stored else QSize()
    image = reader.read() if size.isValid() and size.width() * size.height() <= LARGEST_PIXELS else QImage()
    if image.isNull():
        image = QImage(60, 40, QImage.Format.Format_RGB32)
        image.fill(qcolour(theme, "faint"))
    room = QSize(max(width, 100), 3 * max(width, 100)).boundedTo(image.size() * theme.scale)
    image = image.scaled(room * density, _KEEP_SHAPE, _SMOOTH)
    image.setDevicePixelRatio(density)
    return image


def data_address(image: QImage) -> str:
    return "data:image/png;base64," + base64.b64encode(_encoded(image, "PNG")).decode()


def _encoded(image: QImage, kind: str) -> bytes:
    buffer = QBuffer()
    image.save(buffer, kind, 85 if kind == "JPEG" else -1)  # type: ignore[call-overload]
    return bytes(buffer.data().data())

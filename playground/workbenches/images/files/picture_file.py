"""One picture file, such as a PNG or a JPEG, as a grey square."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from algorithms.core.arrays import Array
from algorithms.vision.pictures import MAX_SIDE
from playground.limits import UserError
from playground.workbenches.images.files.found import fitting_side, listed, on_background, squared

FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".bmp", ".gif", ".webp", ".tif", ".tiff")
MAX_PIXELS = 50_000_000  # after decoding; a large JPEG is decoded at an eighth of its size
_DEPTHS = (8, 10, 12, 14, 16)  # bits that cameras and scanners fill in a 16-bit file


class Picture(NamedTuple):
    grey: Array  # (side, side) bytes
    size: tuple[int, int]  # the width and height in the file
    coloured: bool
    white: float | None  # the value that became 255, if the file has more than 8 bits for a pixel
    has_more_pages: bool


def read_picture(path: Path, side: int | None = None) -> Picture:
    try:
        # From a path, Pillow maps an uncompressed TIFF into memory, and then rotates it wrongly.
        with (
            warnings.catch_warnings(action="ignore"),
            path.open("rb") as file,
            Image.open(file, formats=FORMATS) as image,
        ):
            size = image.size
            image.draft(None, (4 * MAX_SIDE, 4 * MAX_SIDE))
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            # A phone's JPEG (MPO) can hold a preview, which is not a page.
            has_more_pages = image.format != "MPO" and bool(getattr(image, "is_animated", False))
            grey, white = _grey(ImageOps.exif_transpose(image))
            coloured = Image.getmodebase(image.mode) != "L"
    except Image.DecompressionBombError:
        raise UserError(f"{path.name!r} has more than {MAX_PIXELS:,} pixels, which is the limit.") from None
    except Exception as error:  # Pillow's decoders raise many kinds
        reason = getattr(error, "strerror", None) or "it is damaged, or not a picture"
        raise UserError(f"Cannot read {path.name!r}: {reason}.") from None
    return Picture(squared(grey, side or fitting_side(*size)), size, coloured, white, has_more_pages)


def _grey(image: Image.Image) -> tuple[Image.Image, float | None]:
    if image.mode.startswith(("I", "F")):  # `convert` would clip these, and not scale them
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0)
        white = max(float(values.max()), 1e-30)
        if image.mode.startswith("I"):
            white = next((2**bits - 1 for bits in _DEPTHS if white < 2**bits), white)
        return Image.fromarray(np.rint(np.clip(values / white, 0, 1) * 255).astype(np.uint8)), white
    if not image.has_transparency_data:
        return image.convert("L"), None
    return on_background(*image.convert("RGBA").convert("LA").split()), None


def on_one_scale(pictures: Mapping[str, Picture]) -> list[Array]:
    """The pictures' pixels. Pictures with more than 8 bits share one white value, so dark ones stay dark."""
    white = max((picture.white or 0 for picture in pictures.values()), default=0)
    return [
        p.grey if p.white is None else np.rint(p.grey * (p.white / white)).astype(np.uint8)
        for p in pictures.values()
    ]


def conversion_notes(pictures: Mapping[str, Picture], side: int) -> list[str]:
    """What was changed in these pictures, which are given by name."""
    notes = []

    def some(count: int) -> str:
        return "The picture was" if len(pictures) == 1 else f"{count:,} of {len(pictures):,} pictures were"

    if resized := sum(picture.size != (side, side) for picture in pictures.values()):
        notes.append(f"{some(resized)} resized to {side}×{side}.")
    if coloured := sum(picture.coloured for picture in pictures.values()):
        notes.append(f"{some(coloured)} turned from colour to grey.")
    if whites := [picture.white for picture in pictures.values() if picture.white is not None]:
        notes.append(f"{some(len(whites))} reduced to 8 bits, with the value {max(whites):g} as white.")
    if paged := [name for name, picture in pictures.items() if picture.has_more_pages]:
        notes.append(
            f"Only the first page or frame was read from {listed(paged)}. "
            "To use the others, save each one as a file of its own."
        )
    return notes

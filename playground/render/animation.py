"""Animated GIFs."""

import zlib
from collections.abc import Sequence
from io import BytesIO

import numpy as np

from algorithms.core.interruption import checkpoint

MOST_FRAMES = 48
SHORTEST_MILLISECONDS, LONGEST_MILLISECONDS, LAST_MILLISECONDS = 90, 600, 2_000


def chosen_frames(last_step: int) -> list[int]:
    """Every step of a short run. Of a long one, more of the early steps, where most happens."""
    if last_step < MOST_FRAMES:
        return list(range(last_step + 1))
    return [int(step) for step in np.unique(np.round(np.linspace(0, 1, MOST_FRAMES) ** 2.2 * last_step))]


def packed(pixels: bytes | bytearray | memoryview) -> bytes:
    """Rows of blue, green, red and an unused byte. As they are, an animation's would fill 100 MB."""
    return zlib.compress(pixels, 1)


def gif_bytes(frames: Sequence[bytes], size: tuple[int, int]) -> bytes:
    """Each frame is `packed`."""
    from PIL import Image

    def image(at: int) -> Image.Image:
        return Image.frombytes("RGB", size, zlib.decompress(frames[at]), "raw", "BGRX")

    # One palette for all frames, so that what stands still does not flicker.
    sampled = np.vstack([np.asarray(image(at))[::2, ::2] for at in (0, len(frames) // 3, -1)])
    palette = Image.fromarray(sampled).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    reduced = []
    for at in range(len(frames)):
        checkpoint()
        reduced.append(image(at).quantize(palette=palette, dither=Image.Dither.NONE))
    each = min(max(4_000 // len(frames), SHORTEST_MILLISECONDS), LONGEST_MILLISECONDS)
    durations = [each] * (len(frames) - 1) + [LAST_MILLISECONDS]
    written = BytesIO()
    reduced[0].save(written, "GIF", save_all=True, append_images=reduced[1:], duration=durations, loop=0)
    return written.getvalue()

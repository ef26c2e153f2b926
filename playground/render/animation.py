"""Animated GIFs."""

import zlib
from collections.abc import Sequence
from io import BytesIO

import numpy as np

from algorithms.core.interruption import checkpoint

MOST_FRAMES = 48
SHORTEST_MILLISECONDS, LONGEST_MILLISECONDS, LAST_MILLISECONDS = 90, 600, 2_000


def chosen_frames(last_step: int) -> list[int]:
    """Choose the steps to animate: all steps of a short run, and mostly early steps of a long one."""
    if last_step < MOST_FRAMES:
        return list(range(last_step + 1))
    return [int(step) for step in np.unique(np.round(np.linspace(0, 1, MOST_FRAMES) ** 2.2 * last_step))]


def packed(pixels: bytes | bytearray | memoryview) -> bytes:
    """Compress a frame of BGRX pixels. Uncompressed, an animation's frames would take 100 MB."""
    return zlib.compress(pixels, 1)


def gif_bytes(frames: Sequence[bytes], size: tuple[int, int]) -> bytes:
    """Encode a GIF from frames that `packed` has compressed."""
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

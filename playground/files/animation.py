"""Animated GIFs."""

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


def gif_bytes(frames: list[bytes], size: tuple[int, int]) -> bytes:
    """Each frame is rows of blue, green, red and an unused byte."""
    from PIL import Image

    images = [Image.frombytes("RGB", size, frame, "raw", "BGRX") for frame in frames]
    # One palette for all frames, so that what stands still does not flicker.
    sampled = np.vstack([np.asarray(images[at])[::2, ::2] for at in (0, len(images) // 3, -1)])
    palette = Image.fromarray(sampled).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    reduced = []
    for image in images:
        checkpoint()
        reduced.append(image.quantize(palette=palette, dither=Image.Dither.NONE))
    each = min(max(4_000 // len(frames), SHORTEST_MILLISECONDS), LONGEST_MILLISECONDS)
    durations = [each] * (len(frames) - 1) + [LAST_MILLISECONDS]
    written = BytesIO()
    reduced[0].save(written, "GIF", save_all=True, append_images=reduced[1:], duration=durations, loop=0)
    return written.getvalue()

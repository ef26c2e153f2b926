"""The "data" of a scene file. docs/images.md describes it."""

import base64
import zlib
from typing import Annotated

import numpy as np
from pydantic import Field

from algorithms import create
from algorithms.vision.pictures import MAX_PICTURES, MAX_SIDE, MIN_SIDE
from playground.files.documents import Section
from playground.files.scene_schema import Many, Pair, invalid_scene
from playground.files.trained_state import examples_from_json, examples_to_json
from playground.limits import MAX_CLASSES
from playground.scene.scene import ModelEntry
from playground.workbench.scene_data import SceneData, non_empty
from playground.workbenches.images.edits import MAX_NAME, MAX_STROKE_POINTS, MAX_STROKES, first_pad
from playground.workbenches.images.picture_set import PictureSet
from playground.workbenches.images.samples import SAMPLES, sample_pictures
from playground.workbenches.images.scene import ImagesScene, KeptFilters, Pad, as_rows

Share = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
Side = Field(min_length=1, max_length=MAX_SIDE)


class PicturesSection(Section):
    side: Annotated[int, Field(ge=MIN_SIDE, le=MAX_SIDE)]
    labels: Annotated[Many[Annotated[int, Field(ge=0, lt=MAX_CLASSES)]], Field(max_length=MAX_PICTURES)]
    test: Many[Annotated[int, Field(ge=0, lt=MAX_PICTURES)]] = Field(default_factory=list)
    pixels: str


class PadSection(Section):
    greys: Annotated[list[Annotated[list[Share], Side]], Side] | None = None
    strokes: Annotated[
        Many[Annotated[Many[Pair[Share]], Field(min_length=1, max_length=MAX_STROKE_POINTS)]],
        Field(max_length=MAX_STROKES),
    ] = Field(default_factory=list)
    chosen: Annotated[int, Field(ge=0)] | None = None
    shift: Pair[Annotated[int, Field(ge=-MAX_SIDE, le=MAX_SIDE)]] = Field(default_factory=lambda: [0, 0])


class KeptSection(Section):
    weights: Many[Annotated[float, Field(ge=-1e30, le=1e30)]]
    filters: Annotated[Many[int], Field(min_length=1)]
    kernel: int
    source: Name
    seen: str = ""


class ImagesData(SceneData[ImagesScene]):
    sample: Annotated[str, Field(max_length=100)] = ""
    seed: Annotated[int, Field(ge=0, lt=2**64)] = 0
    classes: Annotated[list[Name], Field(min_length=1, max_length=MAX_CLASSES)] | None = None
    pictures: PicturesSection | None = None
    per_class: Annotated[int, Field(ge=1, le=MAX_PICTURES)] | None = None
    pad: PadSection | None = None
    kept: KeptSection | None = None
    first_shown: Annotated[int, Field(ge=0, le=MAX_PICTURES)] = 0

    @classmethod
    def of(cls, scene: ImagesScene) -> "ImagesData":
        """An unchanged sample is stored as its name, and a picture chosen from the set as its index."""
        pad = scene.pad
        is_sample = scene.sample in SAMPLES and scene.pictures == sample_pictures(scene.sample, scene.seed)
        return cls.model_construct(
            sample=scene.sample,
            seed=scene.seed,
            classes=list(scene.class_names),
            per_class=scene.per_class,
            first_shown=scene.first_shown,
            pad=PadSection.model_construct(
                greys=[list(row) for row in pad.greys] if pad.chosen is None else None,
                strokes=[[list(point) for point in stroke] for stroke in pad.strokes],
                chosen=pad.chosen,
                shift=list(pad.shift),
            ),
            **non_empty(
                pictures=None if is_sample else _pictures_section(scene.pictures),
                kept=None if scene.kept is None else _kept_section(scene.kept),
            ),
        )

    def scene(self, models: tuple[ModelEntry, ...]) -> ImagesScene:
        sample = SAMPLES.get(self.sample)
        if self.pictures is not None:
            pictures = _pictures(self.pictures)
        elif sample is not None:
            pictures = sample_pictures(self.sample, self.seed)
        else:
            raise invalid_scene(f"it has no pictures, and there is no sample {self.sample!r}")
        names = tuple(self.classes or (sample.class_names if sample else ()))
        if len(set(names)) != len(names) or pictures.labels.max(initial=0) >= len(names):
            raise invalid_scene("each label needs a class, with a name of its own")
        pad = first_pad(pictures, sample.picture if sample else None)
        pad = pad if self.pad is None else _pad(self.pad, pictures, pad)
        kept = None if self.kept is None else _kept(self.kept)
        first = min(self.first_shown, max(len(pictures) - 1, 0))
        return ImagesScene(models, pictures, names, pad, self.sample, self.seed, self.per_class, kept, first)


def _pictures_section(pictures: PictureSet) -> PicturesSection:
    return PicturesSection.model_construct(
        side=pictures.side,
        labels=pictures.labels.tolist(),
        test=np.flatnonzero(pictures.test).tolist(),
        pixels=base64.b64encode(zlib.compress(pictures.pixels.tobytes(), 1)).decode(),
    )


def _kept_section(kept: KeptFilters) -> KeptSection:
    return KeptSection.model_construct(
        weights=list(kept.weights),
        filters=list(kept.filters),
        kernel=kept.kernel,
        source=kept.source,
        **non_empty(seen=examples_to_json(kept.seen) if len(kept.seen) else None),
    )


def _pictures(section: PicturesSection) -> PictureSet:
    count, unpacker = len(section.labels), zlib.decompressobj()
    try:
        pixels = unpacker.decompress(base64.b64decode(section.pixels), count * section.side**2 + 1)
    except (ValueError, zlib.error):
        raise invalid_scene("its pixels are damaged") from None
    if len(pixels) != count * section.side**2 or not unpacker.eof or max(section.test, default=-1) >= count:
        raise invalid_scene("its pixels, labels and test pictures do not agree in number")
    shape = count, section.side, section.side
    test = np.isin(np.arange(count), section.test)
    return PictureSet(np.frombuffer(pixels, np.uint8).reshape(shape), np.array(section.labels), test)


def _pad(section: PadSection, pictures: PictureSet, usual: Pad) -> Pad:
    strokes = tuple(tuple((x, y) for x, y in stroke) for stroke in section.strokes)
    shift = section.shift[0], section.shift[1]
    if section.greys is not None:
        if len(set(map(len, section.greys))) > 1:
            raise invalid_scene("the pad's rows differ in length")
        return Pad(as_rows(np.array(section.greys)), strokes, None, shift)
    if section.chosen is None:
        return usual._replace(shift=shift)
    if section.chosen >= len(pictures):
        raise invalid_scene("the chosen picture is not in the set")
    return Pad(as_rows(pictures.pixels[section.chosen] / 255), (), section.chosen, shift)


def _kept(section: KeptSection) -> KeptFilters:
    network = create("cnn", filters=section.filters, kernel=section.kernel)
    if len(section.weights) != network.architecture(MIN_SIDE, 2).filter_weights:
        raise invalid_scene("the kept filters have the wrong number of weights")
    return KeptFilters(
        tuple(section.weights),
        tuple(section.filters),
        section.kernel,
        section.source,
        examples_from_json(section.seen),
    )

"""A scene's own file, which another window or program may change or remove while it is open."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from playground.files.scene_file import read_scene
from playground.files.versions import FileVersion, present_bytes
from playground.limits import UserError
from playground.scene.history import Origin
from playground.scene.scene import Scene
from playground.workbench.default_settings import can_be_made_again, with_default_settings


def is_saved(scene: Scene, origin: Origin) -> bool:
    saved = origin.saved
    return (
        saved is not None
        and replace(saved, view=scene.view, equal_scales=scene.equal_scales) == scene
        and saved.snapshots == scene.snapshots
    )


def opened(path: Path) -> Origin:
    """Read a scene's file. The digest is taken first, so a change in between shows as another's work."""
    data = present_bytes(path)
    digest = "" if data is None else FileVersion.of(path, data).digest
    del data  # a large file should not be in memory twice
    return Origin(path, read_scene(path), digest)


def version_of(origin: Origin) -> FileVersion | None:
    """The file as we last read or wrote it."""
    if origin.path is None:
        return None
    if not origin.digest and origin.saved is not None and (data := present_bytes(origin.path)) is not None:
        with suppress(UserError):
            if is_saved(read_scene(origin.path), origin):  # it has only just been opened
                origin.digest = FileVersion.of(origin.path, data).digest
    return FileVersion(origin.path.absolute(), origin.digest)


def is_precious(scene: Scene, origin: Origin, models_are_kept: bool = False) -> bool:
    """Whether the scene would be lost if it were discarded.

    This reads the disk, so call it off the GUI thread. Set `models_are_kept` if the replacing scene keeps the
    models, so that their settings are not at risk.
    """
    if is_saved(scene, origin) and (version := version_of(origin)) is not None and version.is_on_disk():
        return False
    is_trained = any(each is not None and each.state is not None for each in scene.snapshots)
    return is_trained or not can_be_made_again(with_default_settings(scene) if models_are_kept else scene)


def other_work_in(path: Path, origin: Origin) -> bytes | None:
    """What saving to this file would overwrite, unless that is our own earlier version."""
    data = present_bytes(path)
    return None if not data or FileVersion.of(path, data) == version_of(origin) else data


def restored_origin(version: FileVersion | None) -> Origin:
    if version is None:
        return Origin()
    with suppress(UserError):
        if version.is_on_disk():
            return Origin(version.path, read_scene(version.path), version.digest)
    return Origin(version.path, None, version.digest)

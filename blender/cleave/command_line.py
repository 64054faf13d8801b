# SPDX-License-Identifier: GPL-3.0-or-later
"""The tasks of `cleave FILE.blend` inside Blender: to render it, or to export it for the program.

Reports go to standard output, for src/cli/blender_process.c."""

import os
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import bpy
from bpy.types import Scene

from . import register
from .check import differences_of, used_layers
from .export import ExportError
from .export.compatibility import has_property
from .file_export import export_file
from .final_render import Job, end_animation
from .imports import open_file
from .overrides import PASS_SWITCHES, Flags, OutputFormat, finish_scene, frame_scene, has_layers
from .preferences import ENGINE_ID

DEVICE_FLAGS = ("device", "threads", "kernel", "layout", "memory-limit")
REQUEST_FLAGS: tuple[str, ...] = (
    "samples",
    "noise-threshold",
    "time-limit",
    "checkpoint-every",
    "tile-size",
)
REQUEST_FLAGS += ("denoise-device",)
SYNONYMS = {"tile-width": "tile-size", "tile-height": "tile-size"}
# These act on the renderer's own scene or picture, which Blender does not see.
DIRECT_FLAGS = ("preview", "environment", "turntable", "sample-offset", "mpi", "profile")
PROGRESS_SECONDS = 5
FIRST_CHECKPOINT_HEAD = b"CleaveCk\1\0\0\0"


@dataclass
class Frame:
    number: int | None  # None for the one that the file was saved at.
    outputs: list[Path] = field(default_factory=list)
    files: Flags = field(default_factory=dict)  # Its statistics and its checkpoint.


def _report(kind: str, text: str = "") -> None:
    line = "\n@cleave\t" + kind + "\t" + " ".join(text.splitlines()) + "\n"
    os.write(1, line.encode(errors="replace"))


def _read_words(path: Path) -> tuple[Flags, list[Frame]]:
    flags: Flags = {}
    frames: list[Frame] = []
    for word in os.fsdecode(path.read_bytes()).split("\0")[:-1]:
        name, _, value = word.partition("=")
        if name == "frame":
            frames.append(Frame(int(value) if value else None))
        elif name == "frame-output":
            frames[-1].outputs.append(Path(value))
        elif not name.startswith("frame-"):
            flags[SYNONYMS.get(name, name)] = value
        elif value:
            frames[-1].files[name.removeprefix("frame-")] = value
    return flags, frames


def _words(flags: Flags, names: tuple[str, ...]) -> list[str]:
    return [f"--{name}={flags[name]}" for name in names if name in flags]


def _resumes_an_export(frame: Frame) -> bool:
    """Release 0.1.0 only exported, so its checkpoints lack the passes that the file asks for."""
    path = Path(frame.files.get("checkpoint", ""))
    if not path.is_file():
        return False
    with path.open("rb") as checkpoint:
        return checkpoint.read(len(FIRST_CHECKPOINT_HEAD)) == FIRST_CHECKPOINT_HEAD


def _needs_export(flags: Flags, frame: Frame) -> bool:
    if _resumes_an_export(frame):
        return True
    if "passes" in flags and any(path.suffix.lower() != ".exr" for path in frame.outputs):
        return True
    has_other_passes = not set(flags.get("passes", "").split(",")) <= PASS_SWITCHES.keys()
    return has_other_passes or any(name in flags for name in DIRECT_FLAGS)


def _deliver(source: Path, target: Path) -> None:
    """By a rename, so that no reader finds half a picture."""
    place = target.resolve()
    draft = place.with_name(f"{place.name}.{os.getpid()}.tmp")
    try:
        shutil.move(source, draft)
        draft.replace(place)
    finally:
        draft.unlink(missing_ok=True)
    _report("status", f"Wrote {target}")


def _refuse_files_in_use(frames: list[Frame]) -> None:
    used = {Path(path).resolve() for path in bpy.utils.blend_paths(absolute=True)}
    for frame in frames:
        for path in (*frame.outputs, *map(Path, frame.files.values())):
            if path.resolve() in used and path.exists():
                raise ExportError(f"{path} is a file that the scene uses, and cannot be an output")


def _left_out(scene: Scene, flags: Flags, frame: Frame) -> Iterator[str]:
    """What Blender would have done with the picture."""
    view = scene.view_settings
    is_graded = view.view_transform != "Standard" or view.exposure or view.look != "None"
    if is_graded and "view" not in flags and any(p.suffix.lower() != ".exr" for p in frame.outputs):
        yield "view transform"
    if scene.cycles.use_denoising and "denoise" not in flags:
        yield "denoising"
    if has_layers(scene):
        yield "passes and other view layers"
    nodes = scene.compositing_node_group if bpy.app.version >= (5, 0) else scene.use_nodes
    if nodes and scene.render.use_compositing:
        yield "compositing"


class Command:
    def __init__(self, folder: Path, flags: Flags) -> None:
        self._folder, self._flags = folder, flags
        self._warned: set[str] = set()
        self._next_progress = 0.0
        path, config = Path(flags["file"]).absolute(), flags.get("ocio")
        if config and not config.startswith("ocio://") and not Path(config).is_file():
            raise ExportError(f"There is no OpenColorIO configuration {config}")
        open_file(path, "environment" in flags)
        self._scene = bpy.context.scene
        frame_scene(self._scene, flags)

    def _warn(self, message: str) -> None:
        if "strict" in self._flags:
            raise ExportError(message)
        if message not in self._warned:
            self._warned.add(message)
            _report("warning", message)

    def _progress(self, text: str) -> None:
        if time.monotonic() >= self._next_progress:
            self._next_progress = time.monotonic() + PROGRESS_SECONDS
            _report("status", text)

    def _go_to(self, frame: Frame) -> None:
        """A marker's camera and animated settings take effect only by setting the frame."""
        self._scene.frame_set(self._scene.frame_current if frame.number is None else frame.number)

    def export(self, frame: Frame) -> None:
        scene, task = self._scene, self._flags["task"]
        self._go_to(frame)
        if task == "export" and (parts := ", ".join(_left_out(scene, self._flags, frame))):
            self._warn(f"With these flags the picture is made without the file's {parts}")
        if task != "info":
            export_file(scene, used_layers(scene)[0], self._folder / "scene.xml", self._warn)
            return
        for line in (lines := differences_of(scene, self._folder)):
            _report("difference", line)
        if lines and "strict" in self._flags:
            raise ExportError(lines[0])

    def _write_frame(self, frame: Frame, formats: OutputFormat) -> None:
        """Stereoscopy makes a file for each eye, whose name Blender ends."""
        pictures = self._folder / "pictures"
        pictures.mkdir(exist_ok=True)
        for index, target in enumerate(frame.outputs):
            formats.choose(target)
            path = self._scene.render.filepath = str(pictures / f"picture{target.suffix}")
            if index:
                bpy.data.images["Render Result"].save_render(path, scene=self._scene)
            else:
                bpy.ops.render.render(write_still=True)
            if not (made := sorted(pictures.iterdir())):
                raise ExportError(f"Blender made no picture for {target}")
            for file in made:
                _deliver(file, target.with_stem(target.stem + file.stem.removeprefix("picture")))

    def render(self, frames: list[Frame]) -> None:
        scene, flags = self._scene, self._flags
        if not scene.camera and not any(marker.camera for marker in scene.timeline_markers):
            raise ExportError("The scene has no camera")
        _refuse_files_in_use(frames)
        for other in bpy.data.scenes:  # The compositor may render these too.
            if other == scene or other.render.engine == "CYCLES":
                other.render.engine = ENGINE_ID
        finish_scene(scene, flags)
        scene.render.use_file_extension = False
        if has_property(scene.render, "save_output"):
            scene.render.save_output = True
        formats = OutputFormat(scene, flags)
        job = Job.current = Job(_words(flags, DEVICE_FLAGS), self._warn, self._progress)
        job.is_animation = len(frames) > 1
        for frame in frames:
            job.request_flags, job.files = _words(flags, REQUEST_FLAGS), frame.files
            self._go_to(frame)
            self._write_frame(frame, formats)
            if job.failure:
                raise ExportError(job.failure)


def run(folder: Path) -> None:
    flags, frames = _read_words(folder / "words")
    os.environ["CLEAVE_PROGRAM"] = flags["program"]
    try:
        if flags["task"] != "render":
            Command(folder, flags).export(frames[0])
        elif _needs_export(flags, frames[0]):
            _report("declined")
        else:
            register()
            Command(folder, flags).render(frames)
        _report("done")
    except (ExportError, OSError, RuntimeError) as failure:
        _report("error", str(failure).strip().removeprefix("Error: "))
    finally:
        Job.current = None
        end_animation()

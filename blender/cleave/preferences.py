# SPDX-License-Identifier: GPL-3.0-or-later
"""The add-on's preferences, and Cycles' panels under this engine."""

import os
import textwrap
import time
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import bpy
from bpy.types import Context, Scene, UILayout

from .export.texture_cache import chosen_folder
from .program import ProgramError, denoiser_environment, find_program
from .server import Server

ENGINE_ID = "CLEAVE"
LISTING_SECONDS = 20
LINE_LETTERS = 80


class Device(NamedTuple):
    id: str
    name: str
    state: str
    problem: str = ""
    advice: str = ""


@cache
def list_devices() -> list[Device]:
    """If a driver crashes or hangs on being asked, that is the problem of OpenCL as a whole."""
    deadline = time.monotonic() + LISTING_SECONDS
    try:
        with closing(Server([chosen_program(), "--device", "cpu"])) as server:
            replies = server.follow(
                server.send("devices"), 0.1, lambda: time.monotonic() > deadline
            )
            found = [Device(*reply.words[:5]) for reply in replies if reply.kind == "device"]
        problem = f"The drivers did not answer within {LISTING_SECONDS} seconds"
    except (ProgramError, OSError) as failure:
        found, problem = [], str(failure)
    return found or [Device("cpu", "CPU", "usable"), Device("", "", "unusable", problem)]


def _ids(choice: str) -> list[str]:
    return [part.strip().lower() for part in choice.split(",") if part.strip()]


def _draw_choice(layout: UILayout, text: str, device: str, is_on: bool) -> None:
    row = layout.row()
    row.alignment = "LEFT"
    icon = "CHECKBOX_HLT" if is_on else "CHECKBOX_DEHLT"
    row.operator(ChooseDevice.bl_idname, text=text, icon=icon, emboss=False).device = device


def _draw_devices(layout: UILayout, chosen: list[str]) -> None:
    devices = list_devices()
    best = [device.name for device in devices if device.state == "default"]
    _draw_choice(layout, ": ".join(["Automatic", *best]), "", not chosen)
    for device in devices:
        title = f"{device.name} ({device.id})" if device.id else device.name or "OpenCL"
        if device.state != "unusable":
            _draw_choice(layout, title, device.id, device.id in chosen)
            continue
        layout.label(text=f"{title} cannot be used", icon="ERROR")
        for text in (device.problem, device.advice):
            for line in textwrap.wrap(text[:1].upper() + text[1:], LINE_LETTERS):
                layout.label(text=line, icon="BLANK1")
    usable = {device.id for device in devices if device.state != "unusable"}
    for absent in (device for device in chosen if device not in usable):
        _draw_choice(layout, f"{absent} (not among the usable devices)", absent, True)


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    # Blender reads properties from annotations, which these are not in mypy's sense.
    __annotations__ = {
        "program": bpy.props.StringProperty(
            name="Program",
            subtype="FILE_PATH",
            description="Leave empty for the add-on's own",
            update=lambda _self, _context: list_devices.cache_clear(),
        ),
        "device": bpy.props.StringProperty(
            name="Device", description="As --device takes it; empty for the best"
        ),
    }

    def draw(self, _context: Context) -> None:
        self.layout.prop(self, "program")
        row = self.layout.row()
        row.label(text="Render on")
        row.operator(ListDevices.bl_idname, text="", icon="FILE_REFRESH")
        _draw_devices(self.layout.box().column(align=True), _ids(self.device))
        if forced := os.environ.get("CLEAVE_DEVICE"):
            self.layout.label(text=f"CLEAVE_DEVICE={forced} overrules this", icon="INFO")


def _preference(name: str) -> str:
    addon = bpy.context.preferences.addons.get(__package__)
    return str(getattr(addon.preferences, name)) if addon and addon.preferences else ""


def chosen_program() -> str:
    return find_program(bpy.path.abspath(_preference("program")))


def chosen_device() -> str:
    return os.environ.get("CLEAVE_DEVICE") or _preference("device")


def renderer_environment() -> dict[str, str]:
    """The renderer keeps its tiles where Blender keeps its own, if that is one folder for all."""
    folder = chosen_folder()
    tiles = {"CLEAVE_TILE_CACHE_DIR": folder} if Path(folder).is_absolute() else {}
    return tiles | (denoiser_environment() or dict(os.environ))


def device_flags(scene: Scene, device: str = "") -> list[str]:
    device = device or chosen_device()
    flags = ["--device", device] if device else []
    if scene.render.threads_mode == "FIXED":
        flags += ["--threads", str(scene.render.threads)]
    return flags


class ListDevices(bpy.types.Operator):
    """Look for devices again"""

    bl_idname = "cleave.list_devices"
    bl_label = "List Devices"

    def execute(self, _context: Context) -> set[str]:
        list_devices.cache_clear()
        return {"FINISHED"}


class ChooseDevice(bpy.types.Operator):
    """Render on this device, or stop doing so. Several share the work"""

    bl_idname = "cleave.choose_device"
    bl_label = "Choose Device"
    __annotations__ = {"device": bpy.props.StringProperty(description="Empty for the best")}

    def execute(self, context: Context) -> set[str]:
        preferences = context.preferences.addons[__package__].preferences
        chosen = set(_ids(preferences.device)) ^ {self.device} if self.device else set()
        preferences.device = ",".join(sorted(chosen))
        context.preferences.is_dirty = True
        return {"FINISHED"}


def cycles_panels() -> Iterator[Any]:
    waiting = bpy.types.Panel.__subclasses__()
    while waiting:
        panel = waiting.pop()
        waiting += panel.__subclasses__()
        if "CYCLES" in getattr(panel, "COMPAT_ENGINES", ()):
            yield panel

# SPDX-License-Identifier: GPL-3.0-or-later
"""The add-on's preferences, and Cycles' panels under this engine."""

import os
from collections.abc import Iterator
from typing import Any

import bpy
from bpy.types import Context

from .program import ProgramError, find_program, output_of

ENGINE_ID = "CLEAVE"

_device_lines: list[str] = []


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    # Blender reads properties from annotations, which these are not in mypy's sense.
    __annotations__ = {
        "program": bpy.props.StringProperty(
            name="Program", subtype="FILE_PATH", description="Leave empty for the add-on's own"
        ),
        "device": bpy.props.StringProperty(
            name="Device",
            description="cpu, opencl, opencl:N or a list with commas; empty for the best. "
            "CLEAVE_DEVICE overrules this",
        ),
    }

    def draw(self, _context: Context) -> None:
        self.layout.prop(self, "program")
        self.layout.prop(self, "device")
        self.layout.operator(ListDevices.bl_idname)
        for line in _device_lines:
            self.layout.label(text=line)


def _preference(name: str) -> str:
    addon = bpy.context.preferences.addons.get(__package__)
    return str(getattr(addon.preferences, name, "")) if addon else ""


def chosen_program() -> str:
    return find_program(bpy.path.abspath(_preference("program")))


def chosen_device() -> str:
    return os.environ.get("CLEAVE_DEVICE") or _preference("device")


class ListDevices(bpy.types.Operator):
    """Show the devices that Cleave can use, and why it cannot use the others"""

    bl_idname = "cleave.list_devices"
    bl_label = "List Devices"

    def execute(self, _context: Context) -> set[str]:
        try:
            _device_lines[:] = output_of(chosen_program(), "devices")
        except ProgramError as failure:
            _device_lines[:] = [str(failure)]
        return {"FINISHED"}


def cycles_panels() -> Iterator[Any]:
    waiting = bpy.types.Panel.__subclasses__()
    while waiting:
        panel = waiting.pop()
        waiting += panel.__subclasses__()
        if "CYCLES" in getattr(panel, "COMPAT_ENGINES", ()):
            yield panel

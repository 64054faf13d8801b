# SPDX-License-Identifier: GPL-3.0-or-later
"""Cleave as a render engine for scenes made for Cycles."""

import bpy

from .check import CheckPanel, CheckScene
from .display import close_displays, draw_pause_button
from .engine import CleaveEngine
from .file_export import ExportOperator, draw_menu_entry
from .final_render import after_render, end_animation
from .preferences import ENGINE_ID, ChooseDevice, ListDevices, Preferences, cycles_panels

CLASSES = (
    Preferences,
    ListDevices,
    ChooseDevice,
    CleaveEngine,
    ExportOperator,
    CheckScene,
    CheckPanel,
)
ANIMATION_ENDS = (bpy.app.handlers.render_complete, bpy.app.handlers.render_cancel)


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    bpy.types.TOPBAR_MT_file_export.append(draw_menu_entry)
    bpy.types.VIEW3D_HT_header.append(draw_pause_button)
    for panel in cycles_panels():
        panel.COMPAT_ENGINES.add(ENGINE_ID)
    for handlers in ANIMATION_ENDS:
        handlers.append(after_render)


def unregister() -> None:
    close_displays()
    end_animation()
    for handlers in ANIMATION_ENDS:
        handlers.remove(after_render)
    for panel in cycles_panels():
        panel.COMPAT_ENGINES.discard(ENGINE_ID)
    bpy.types.TOPBAR_MT_file_export.remove(draw_menu_entry)
    bpy.types.VIEW3D_HT_header.remove(draw_pause_button)
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)

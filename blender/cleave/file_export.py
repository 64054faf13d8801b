# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes a scene to a file, for File > Export and for scripts."""

from collections.abc import Callable
from pathlib import Path

import bpy
from bpy.types import Context, Depsgraph, Menu, Scene, ViewLayer
from bpy_extras.io_utils import ExportHelper

from .export import ExportError, export_scene


def _warn_of_strokes(scene: Scene, view_layer: ViewLayer, warn: Callable[[str], None]) -> None:
    """Blender itself draws these over an engine's picture."""
    if scene.render.use_freestyle and view_layer.use_freestyle:
        warn("Freestyle's lines are left out")
    view_layer.update()  # Or it lacks what a script has just added.
    for ob in view_layer.objects:
        if ob.type in ("GREASEPENCIL", "GPENCIL") and not ob.hide_render:
            warn(f'Object "{ob.name}": Grease Pencil strokes are left out')


def export_file(
    scene: Scene,
    view_layer: ViewLayer,
    path: Path,
    warn: Callable[[str], None],
    is_whole_picture: bool = True,
) -> None:
    """Blender evaluates a scene with its render settings only for an engine, so one is lent."""
    failures: list[Exception] = []

    class Exporter(bpy.types.RenderEngine):
        bl_idname = "CLEAVE_EXPORT"
        bl_label = "Cleave export"
        bl_use_shading_nodes_custom = False

        def render(self, depsgraph: Depsgraph) -> None:
            try:
                if scene.render.use_multiview and is_whole_picture:
                    warn(f'Of the views, only "{self.active_view_get()}" is exported')
                export_scene(self, depsgraph, path, warn)
            except Exception as failure:  # Blender would only print it.
                failures.append(failure)

    if not scene.camera:
        raise ExportError("The scene has no camera")
    if is_whole_picture:
        _warn_of_strokes(scene, view_layer, warn)
    changes: dict[str, object] = dict.fromkeys(
        ("use_compositing", "use_sequencer", "use_freestyle"), False
    )
    changes |= {"engine": Exporter.bl_idname}
    earlier = {name: getattr(scene.render, name) for name in changes}
    bpy.utils.register_class(Exporter)
    try:
        for name, value in changes.items():
            setattr(scene.render, name, value)
        bpy.ops.render.render(scene=scene.name, layer=view_layer.name)
    finally:
        for name, value in earlier.items():
            setattr(scene.render, name, value)
        bpy.utils.unregister_class(Exporter)
    if failures:
        raise failures[0]


class ExportOperator(bpy.types.Operator, ExportHelper):
    """Write the current frame and view layer as a Cleave scene"""

    bl_idname = "export_scene.cleave"
    bl_label = "Export Cleave Scene"
    filename_ext = ".xml"

    def execute(self, context: Context) -> set[str]:
        warnings: list[str] = []
        try:
            export_file(context.scene, context.view_layer, Path(self.filepath), warnings.append)
        except (ExportError, OSError) as failure:
            self.report({"ERROR"}, str(failure))
            return {"CANCELLED"}
        for warning in warnings:
            self.report({"WARNING"}, warning)
        return {"FINISHED"}


def draw_menu_entry(menu: Menu, _context: Context) -> None:
    menu.layout.operator(ExportOperator.bl_idname, text="Cleave Scene (.xml)")

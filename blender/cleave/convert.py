# SPDX-License-Identifier: GPL-3.0-or-later
"""What `cleave FILE.blend` runs, in Blender or in a Python that has bpy: ... -- FILE.blend OUT.xml

Warnings go to OUT.xml.warnings, one a line, and the cause of a failure to OUT.xml.error."""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

import bpy


def _import_from_package(name: str) -> ModuleType:
    """This file runs as a script, and its folder may have any name."""
    spec = importlib.util.spec_from_file_location("cleave", Path(__file__).with_name("__init__.py"))
    assert spec
    assert spec.loader
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])
    return importlib.import_module(f"{spec.name}.{name}")


def main(source: str, target: str) -> None:
    sys.dont_write_bytecode = True
    exporter = _import_from_package("file_export")
    warnings: list[str] = []
    try:
        bpy.ops.wm.open_mainfile(
            filepath=str(Path(source).absolute()), load_ui=False, use_scripts=False
        )
        scene = bpy.context.scene
        layers = [layer for layer in scene.view_layers if layer.use] or [bpy.context.view_layer]
        if len(layers) > 1:
            warnings.append(f'Only the first view layer, "{layers[0].name}", is rendered')
        exporter.export_file(scene, layers[0], Path(target), warnings.append)
    except (exporter.ExportError, OSError, RuntimeError) as failure:
        Path(f"{target}.error").write_text(str(failure).strip(), "utf-8", "replace")
    Path(f"{target}.warnings").write_text("\n".join(warnings), "utf-8", "replace")


if __name__ == "__main__":
    main(*sys.argv[-2:])

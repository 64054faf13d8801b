# SPDX-License-Identifier: GPL-3.0-or-later
"""Scenes for the tests that do more than compare two pictures."""

import bpy
from scenes_shading import principled
from studio import assign, balls, material, node, scene


@scene
def troublesome() -> None:
    balls(*[material(lambda t: node(t, "BsdfDiffuse", node(t, "Squeeze", name="Odd one")))] * 2)
    script = bpy.data.texts.new("start.py")
    script.write("open('ran', 'w').close()")
    script.use_module = True


@scene
def denoised() -> None:
    principled()
    assign(bpy.context.scene.cycles, samples=2, use_denoising=True)

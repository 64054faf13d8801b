"""The shots of things on a stage: materials, portrait and product."""

import math

import bpy
import kit
import numpy as np
from layers import layered
from numpy.random import RandomState


def materials(random: RandomState) -> None:
    """Sixty different procedural materials under a photographed sky."""
    kit.photographed_world("courtyard", 1)
    kit.primitive("plane", layered(random, "floor"), size=60)
    for index in range(60):
        at = ((index % 10 - 4.5) * 2.3, index // 10 * 2.6, 0.9)
        kit.primitive(
            "monkey" if index % 2 else "uv_sphere",
            layered(random, f"layered {index}"),
            at,
            0.9,
            2 if index % 2 else 1,
        )
    kit.camera((0, -15, 13), (0, 5, 0), 36)


def portrait(random: RandomState) -> None:
    """Skin with random-walk scattering, 60,000 hairs, three softboxes and depth of field."""
    skin, t = kit.material("skin")
    at = t.TexCoord().outputs["Object"]
    tint = t.ramp(
        t.TexNoise(Vector=at, Scale=6, Detail=6), 0.3, 0.7, (0.7, 0.35, 0.25), (0.8, 0.52, 0.4)
    )
    t.OutputMaterial(
        Surface=t.BsdfPrincipled(
            Base_Color=tint,
            Subsurface_Weight=1,
            Subsurface_Scale=0.06,
            Roughness=0.42,
            Normal=t.Bump(Height=t.TexVoronoi(Vector=at, Scale=90), Strength=0.2, Distance=0.004),
        )
    )
    kit.primitive("monkey", skin, levels=3)
    fibre, t = kit.material("hair")
    t.OutputMaterial(
        Surface=t.BsdfHairPrincipled(
            parametrization="MELANIN",
            Melanin=t.MapRange(_0=t.HairInfo().outputs["Intercept"], _3=0.6, _4=0.3),
            Random_Color=0.3,
            Random_Roughness=0.2,
        )
    )
    roots = kit.directions(random, 200_000)
    roots = roots[roots[:, 2] + 0.6 * roots[:, 1] > 0.3][:60_000, None]
    way = np.linspace(0, 1, 8)[None, :, None]
    points = (
        roots * (0.72 + 0.55 * way**0.6)
        + [0, 0.05, 0.22]
        + way**2 * [0, 0.35, -0.7]
        + 0.06 * way * np.sin(9 * roots[..., ::-1] + 7 * way)
    )
    hair = bpy.data.hair_curves.new("hair")
    hair.add_curves([8] * len(roots))
    points = points + 0.02 * way * random.normal(size=roots.shape)
    rounded = (points * 2048).round().astype(np.float32) / 2048
    hair.attributes["position"].data.foreach_set("vector", rounded.ravel())
    radii = np.tile(np.linspace(0.0016, 0.0005, 8), len(roots))
    hair.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", radii)
    kit.place(hair, made=fibre)
    kit.photographed_world("studio", 0.3)
    for at, energy, colour in (
        ((3, -4, 3), 350, (1, 0.95, 0.9)),
        ((-4, -3, 0), 90, (0.8, 0.9, 1)),
        ((-2, 4, 3), 500, (1, 1, 1)),
    ):
        kit.light("AREA", at, energy, colour=colour, size=2)
    kit.camera((1.6, -6.6, 0.7), (0, -0.5, 0.3), 50, 1.4)


def product(random: RandomState) -> None:
    """Tinted glass, brushed metal and wax on a studio sweep."""
    sweep, t = kit.material("sweep")
    t.OutputMaterial(Surface=t.BsdfPrincipled(Base_Color=(0.6, 0.6, 0.62), Roughness=0.35))
    kit.primitive("plane", sweep, size=60)
    for index in range(12):
        made, t = kit.material(f"product {index}")
        at = ((index % 4 - 1.5) * 2.4 + random.uniform(-0.2, 0.2), index // 4 * 2.6, 1.01)
        if index % 3 == 0:
            t.OutputMaterial(
                Surface=t.BsdfPrincipled(
                    Base_Color=(1, 1, 1), Transmission_Weight=1, Roughness=0.15 * (index % 2)
                ),
                Volume=t.VolumeAbsorption(Color=kit.hue(random, 0.7, 1), Density=1.2),
            )
            kit.primitive("monkey", made, at, levels=3)
        elif index % 3 == 1:
            grain = t.TexNoise(
                Vector=t.Mapping(Vector=t.TexCoord().outputs["Object"], Scale=(1, 1, 200)),
                Scale=3,
                Detail=4,
            )
            t.OutputMaterial(
                Surface=t.BsdfPrincipled(
                    Base_Color=kit.hue(random, 0.3, 0.9),
                    Metallic=1,
                    Anisotropic=0.7,
                    Roughness=t.MapRange(_0=grain, _3=0.15, _4=0.4),
                    Normal=t.Bevel(Radius=0.04),
                )
            )
            cylinder = kit.primitive("cylinder", made, at, (0.7, 0.7, 1), vertices=96)
            cylinder.data.set_sharp_from_angle(angle=math.radians(30))
        else:
            t.OutputMaterial(
                Surface=t.BsdfPrincipled(
                    Base_Color=kit.hue(random, 0.5, 0.9),
                    Subsurface_Weight=1,
                    Subsurface_Scale=0.2,
                    Coat_Weight=0.5,
                )
            )
            kit.primitive(
                "torus", made, (*at[:2], 0.41), levels=1, major_radius=0.7, minor_radius=0.4
            )
    kit.photographed_world("studio", 0.5)
    for at, energy in (((6, -3, 7), 700), ((-7, 6, 4), 500)):
        kit.light("AREA", at, energy, shape="RECTANGLE", size=4, size_y=1.5)
    kit.camera((2, -12, 6), (0, 2, 0.6), 50, 2)

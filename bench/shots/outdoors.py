"""The shots in the open air: forest, clouds and street."""

import bpy
import kit
import numpy as np
from layers import layered
from numpy.random import RandomState


def forest(random: RandomState) -> None:
    """Thousands of instanced trees and 60,000 tufts with cut-out leaves, under sun and sky."""
    u, v = np.meshgrid(*[np.linspace(-1, 1, 256)] * 2)
    shade = 1 + 0.15 * kit.clouds(random, 256)
    alpha = (0.85 * (1 - u * u) - abs(v) + 0.04 * np.sin(40 * u)) * 30
    blade = kit.picture("leaf", np.dstack([0.35 * shade, 0.55 * shade, 0.15 * shade, alpha]))
    leaf, t = kit.material("leaf")
    image = t.TexImage(image=blade)
    colour = t.HueSaturation(
        Color=image, Hue=t.MapRange(_0=t.ObjectInfo().outputs["Random"], _3=0.42, _4=0.52)
    )
    both = t.MixShader(
        _0=0.35,
        _1=t.BsdfPrincipled(Base_Color=colour, Roughness=0.4),
        _2=t.BsdfTranslucent(Color=colour),
    )
    t.OutputMaterial(
        Surface=t.MixShader(_0=image.outputs["Alpha"], _1=t.BsdfTransparent(), _2=both)
    )
    bark = layered(random, "bark")

    def foliage(centres: kit.Array, length: float, width: float) -> kit.Array:
        along = kit.directions(random, len(centres))
        across = np.cross(along, kit.directions(random, len(centres))) * width
        return centres[:, None] + np.stack(
            [
                -along * length - across,
                along * length - across,
                along * length + across,
                across - along * length,
            ],
            1,
        )

    for _ in range(4):
        tips = np.array([0, 0, 6]) + kit.directions(random, 60) * [2, 2, 3]
        centres = tips[random.randint(60, size=8000)] + random.normal(size=(8000, 3)) * 0.35
        crown = kit.place(kit.cards("tree", foliage(centres, 0.13, 0.1)), made=leaf)
        trunk = kit.primitive("cone", bark, (0, 0, 4), radius1=0.25, radius2=0.04, depth=8)
        with bpy.context.temp_override(
            active_object=crown, selected_editable_objects=[crown, trunk]
        ):
            bpy.ops.object.join()
        spots = random.uniform([-110, 4, 0], [110, 220, 0], (700, 3))
        kit.scatter(crown, spots[abs(spots[:, 0]) > 3])
    centres = random.normal(size=(30, 3)) * 0.1 + [0, 0, 0.1]
    tuft = kit.place(kit.cards("tuft", foliage(centres, 0.14, 0.04)), made=leaf)
    kit.scatter(tuft, random.uniform([-20, -4, 0], [20, 50, 0], (60_000, 3)))
    kit.primitive("plane", layered(random, "soil"), size=600)
    t = kit.world()
    t.OutputWorld(
        Surface=t.Background(
            Color=t.TexSky(sun_elevation=0.6, sun_rotation=random.uniform(1.5, 2.2)), Strength=0.08
        )
    )
    kit.camera((0, -8, 2), (0, 20, 3.5), 32)


def clouds(random: RandomState) -> None:
    """Procedural clouds that scatter several times, and a fire that glows."""
    bpy.context.scene.cycles.volume_bounces = 4
    vapour, t = kit.material("cloud")
    at = t.TexCoord().outputs["Object"]
    billows = t.TexNoise(
        Vector=t.VectorMath(operation="ADD", _0=at, _1=t.ObjectInfo().outputs["Location"]),
        Scale=2.2,
        Detail=6,
    )
    inside = t.math(
        "SUBTRACT",
        t.math("ADD", billows, 0.15),
        t.VectorMath(operation="LENGTH", _0=at).outputs["Value"],
    )
    t.OutputMaterial(
        Volume=t.VolumePrincipled(
            Color=(0.95, 0.95, 0.95), Anisotropy=0.4, Density=t.MapRange(_0=inside, _2=0.1, _4=2.5)
        )
    )
    for index in range(5):
        kit.primitive(
            "cube",
            vapour,
            ((index - 2) * 6 + random.rand(), 6 + 5 * (index % 2), random.uniform(5, 7)),
            (5.5, 4.5, 3.5),
            smooth=False,
        )
    fire, t = kit.material("fire")
    at = t.TexCoord().outputs["Object"]
    flame = t.MapRange(
        _0=t.math(
            "SUBTRACT",
            t.TexNoise(Vector=at, Scale=3, Detail=4, Distortion=1),
            t.VectorMath(operation="LENGTH", _0=at).outputs["Value"],
        ),
        _1=-0.25,
        _2=0.2,
    )
    t.OutputMaterial(
        Volume=t.VolumePrincipled(
            Color=(0.1, 0.1, 0.1),
            Density=t.math("MULTIPLY", flame, 3),
            Emission_Color=t.Blackbody(Temperature=1700),
            Emission_Strength=t.math("MULTIPLY", t.math("POWER", flame, 3), 6),
        )
    )
    kit.primitive("cube", fire, (1, -3, 1.85), (1.4, 1.4, 1.8), smooth=False)
    ground, t = kit.material("ground")
    t.OutputMaterial(Surface=t.BsdfPrincipled(Base_Color=(0.15, 0.13, 0.1)))
    kit.primitive("plane", ground, size=400)
    kit.photographed_world("sunset", 0.4)
    kit.light("SUN", (-8, -2, 6), 4, colour=(1, 0.85, 0.7))
    kit.camera((0, -16, 2), (0, 6, 4.5), 35)


def street(random: RandomState) -> None:
    """Night: 300 lamps, thousands of lit windows, wet ground, haze and motion-blurred traffic."""
    scene = bpy.context.scene
    scene.render.use_motion_blur = True
    wet, t = kit.material("asphalt")
    at = t.NewGeometry().outputs["Position"]
    dry = t.ramp(t.TexNoise(Vector=at, Scale=0.4, Detail=8), 0.45, 0.55)
    t.OutputMaterial(
        Surface=t.BsdfPrincipled(
            Base_Color=(0.05, 0.05, 0.05),
            Roughness=t.MapRange(_0=dry, _3=0.04, _4=0.55),
            Normal=t.Bump(Height=t.TexNoise(Vector=at, Scale=40), Strength=dry, Distance=0.01),
        )
    )
    kit.primitive("plane", wet, size=800)
    glow, t = kit.material("windows")
    island = t.NewGeometry().outputs["Random Per Island"]
    t.OutputMaterial(
        Surface=t.Emission(
            Color=t.Blackbody(Temperature=t.MapRange(_0=island, _3=2200, _4=7000)),
            Strength=t.math("MULTIPLY", island, 3),
        )
    )
    walls, panes = [layered(random, f"wall {index}") for index in range(4)], []
    for index in range(40):
        side, y, height = index % 2 * 2 - 1, index // 2 * 13, random.uniform(14, 36)
        kit.primitive(
            "cube",
            walls[index % 4 if index % 3 else 0],
            (side * 15, y, height / 2),
            (6, 6, height / 2),
            smooth=False,
        )
        spots = [
            (side * 8.98, y + a, b)
            for a in np.arange(-5, 5.1, 1.25)
            for b in np.arange(2, height - 1, 1.6)
        ]
        panes += [spots[i] for i in random.permutation(len(spots))[:100]]
    corners = np.array([(0, -1, -1), (0, 1, -1), (0, 1, 1), (0, -1, 1)]) * 0.4
    kit.place(kit.cards("windows", np.array(panes)[:, None] + corners), made=glow)
    for index in range(300):
        at = (
            random.choice([-1, 1]) * random.uniform(6, 8.5),
            random.uniform(-5, 250),
            random.uniform(3, 7),
        )
        kit.light(
            "SPOT" if index % 2 else "POINT",
            at,
            250 if index % 2 else 60,
            (*at[:2], 0),
            kit.hue(random, 0.7, 1),
            shadow_soft_size=0.1,
        )
    for index in range(24):
        paint, t = kit.material("paint")
        t.OutputMaterial(
            Surface=t.BsdfPrincipled(
                Base_Color=kit.hue(random, 0.9), Metallic=0.7, Roughness=0.35, Coat_Weight=1
            )
        )
        car = kit.primitive(
            "cube", paint, ((index % 4 - 1.5) * 2.8, random.uniform(0, 70), 0.7), (1.1, 2.6, 0.8), 3
        )
        for frame in (0, 2):
            car.keyframe_insert("location", frame=frame)
            car.location.y += 3
    haze, t = kit.material("haze")
    t.OutputMaterial(Volume=t.VolumeScatter(Density=0.004, Anisotropy=0.3))
    kit.primitive("cube", haze, (0, 120, 19), (30, 150, 20), smooth=False)
    kit.photographed_world("night", 0.1)
    kit.camera((1, -14, 2.4), (0, 30, 5), 28)

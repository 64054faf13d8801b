"""Random procedural materials, built as those of material libraries are."""

import kit
from numpy.random import RandomState


def pattern(t: kit.Tree, random: RandomState, vector: kit.Input) -> kit.Struct:
    """One of six textures, chosen and set at random."""
    scale = random.uniform(2, 9)
    return (
        lambda: t.TexNoise(
            Vector=vector, Scale=scale, Detail=random.randint(4, 12), Distortion=random.rand()
        ),
        lambda: t.TexNoise(
            noise_type="RIDGED_MULTIFRACTAL", Vector=vector, Scale=scale / 2, Detail=5, Offset=0.7
        ),
        lambda: t.TexVoronoi(
            feature=str(random.choice(["F1", "SMOOTH_F1", "DISTANCE_TO_EDGE"])),
            Vector=vector,
            Scale=scale,
        ),
        lambda: t.TexWave(Vector=vector, Scale=scale / 3, Distortion=8, Detail=3).outputs[1],
        lambda: t.TexBrick(Vector=vector, Scale=scale / 3).outputs[1],
        lambda: t.TexMagic(turbulence_depth=4, Vector=vector, Scale=scale / 2).outputs[1],
    )[random.randint(6)]()


def layered(random: RandomState, name: str) -> kit.Struct:
    """Two to four masked layers over warped coordinates, with bump: 20 to 45 nodes."""
    made, t = kit.material(name)
    vector = t.Mapping(
        Vector=t.TexCoord().outputs["Object"],
        Location=random.rand(3),
        Scale=random.uniform(0.6, 1.6, 3),
    )
    warped = t.mix(
        0.12, vector, t.TexNoise(Vector=vector, Scale=2, Detail=3).outputs[1], "LINEAR_LIGHT"
    )
    colour = t.ramp(
        pattern(t, random, warped), 0.2, 0.8, kit.hue(random, 0.7, 0.15), kit.hue(random)
    )
    height: kit.Input = 0.0
    for _ in range(random.randint(2, 5)):
        mask = t.ramp(
            pattern(t, random, warped), random.uniform(0.3, 0.45), random.uniform(0.5, 0.8)
        )
        colour = t.mix(
            t.math("MULTIPLY", mask, 0.6),
            colour,
            kit.hue(random),
            str(random.choice(["MIX", "OVERLAY", "MULTIPLY", "SCREEN"])),
        )
        height = t.math("MULTIPLY_ADD", mask, random.uniform(0.2, 1), height)
    colour = t.HueSaturation(
        Color=t.RGBCurve(Color=colour),
        Value=t.MapRange(_0=t.ObjectInfo().outputs["Random"], _3=0.8, _4=1.2),
    )
    normal = t.Bump(Height=height, Strength=0.4, Distance=0.02)
    rough = t.MapRange(_0=mask, _3=random.uniform(0.1, 0.4), _4=0.7)
    extras: tuple[dict[str, kit.Input], ...] = (
        {},
        {},
        {"Metallic": mask},
        {"Coat_Weight": 1},
        {"Sheen_Weight": 0.6},
        {"Metallic": 1, "Anisotropic": 0.6},
    )
    extra = extras[random.randint(6)]
    shader = t.BsdfPrincipled(Base_Color=colour, Roughness=rough, Normal=normal, **extra)
    if random.rand() < 0.3:
        dust = t.math(
            "MULTIPLY",
            t.SeparateXYZ(_0=t.NewGeometry().outputs["Normal"]).outputs[2],
            pattern(t, random, vector),
        )
        shader = t.MixShader(
            _0=t.ramp(dust, 0.3, 0.7),
            _1=shader,
            _2=t.BsdfDiffuse(Color=(0.4, 0.36, 0.3), Roughness=0.8),
        )
    t.OutputMaterial(Surface=shader)
    return made

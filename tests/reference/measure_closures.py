"""Write closures.txt: Cycles' BSDF x cosine for the materials below. It needs bpy.

The file has a line of view cosines, a line of light directions, and two lines for each material:
its description, as tests/unit/closure/rig.h reads it, and its values by light, cosine and channel.
"""

from pathlib import Path

import numpy as np
from gonio import Floats, Setting, measure

COSINES = np.array([0.99, 0.85, 0.6, 0.3, 0.08])
LIGHTS = np.array(
    [(0.3, 0.1, 1), (1, 0.3, 0.4), (1, -0.2, -0.5), (0.4, 0.15, -1), (-0.3, -0.2, -1), (0, 1, 0.2)]
)
NODES = {
    "diffuse": "Diffuse",
    "translucent": "Translucent",
    "glossy": "Anisotropic",
    "glass": "Glass",
    "refraction": "Refraction",
    "metallic": "Metallic",
    "sheen": "Sheen",
    "toon": "Toon",
    "principled": "Principled",
    "hair": "Hair",
    "principled_hair": "HairPrincipled",
}
TINT = "0.9,0.5,0.2"
BRUSHED = "tangent=1,2,0.3 roughness=0.55"
CONDUCTOR = "metallic fresnel_type=PHYSICAL_CONDUCTOR"
GLASS = f"principled transmission_weight=1 base_color={TINT}"
CHIANG = "principled_hair model=CHIANG"
HUANG = f"principled_hair model=HUANG color={TINT}"
MATERIALS = f"""\
diffuse color={TINT}
diffuse color={TINT} roughness=0.3
diffuse color={TINT} roughness=1
diffuse color={TINT} normal=0.8,0.4,0.5
translucent color={TINT}
translucent color={TINT} normal=0.8,0.4,0.5
glossy color={TINT} distribution=GGX roughness=0.3
glossy color={TINT} distribution=GGX roughness=0.6 normal=0.9,-0.4,0.2
glossy color={TINT} distribution=BECKMANN roughness=0.7
glossy color={TINT} distribution=MULTI_GGX roughness=0.6
glossy color={TINT} distribution=MULTI_GGX roughness=1
glossy color={TINT} distribution=ASHIKHMIN_SHIRLEY roughness=0.6
glossy color={TINT} distribution=MULTI_GGX {BRUSHED} anisotropy=0.6 rotation=0.1
glossy color={TINT} distribution=BECKMANN {BRUSHED} anisotropy=-0.5 rotation=0.8
glossy color={TINT} distribution=ASHIKHMIN_SHIRLEY {BRUSHED} anisotropy=0.5
glass color={TINT} distribution=GGX roughness=0.5 ior=1.45
glass color={TINT} distribution=BECKMANN roughness=0.7 ior=1.33
glass color={TINT} distribution=MULTI_GGX roughness=0.9 ior=1.8
glass color={TINT} distribution=MULTI_GGX roughness=0.7 ior=1.5 inside
glass color={TINT} distribution=GGX roughness=0.6 ior=1.5 thin_film_thickness=400 thin_film_ior=2
glass color={TINT} distribution=GGX roughness=0.6 ior=1.5 thin_film_thickness=250 inside
refraction color={TINT} distribution=GGX roughness=0.6 ior=1.5
refraction color={TINT} distribution=BECKMANN roughness=0.8 ior=1.3 inside
metallic roughness=0.7 base_color={TINT} edge_tint=0.3,0.6,1
metallic distribution=BECKMANN {BRUSHED} anisotropy=0.7 rotation=0.3
metallic base_color={TINT} thin_film_thickness=300 thin_film_ior=1.8
{CONDUCTOR} roughness=0.8 ior=0.18,0.42,1.37 extinction=3.42,2.35,1.77
{CONDUCTOR} thin_film_thickness=120 thin_film_ior=2.4
sheen color={TINT} roughness=0.25
sheen color={TINT} roughness=0.9
sheen color={TINT} distribution=ASHIKHMIN roughness=0.6
toon color={TINT} size=0.4 smooth=0.5
toon color={TINT} component=GLOSSY size=0.3 smooth=0.3
principled base_color={TINT}
principled base_color=0 roughness=0.9
principled base_color=1.5,0.2,0 roughness=0.3 ior=2.5 diffuse_roughness=0.7 distribution=GGX
principled base_color={TINT} specular_ior_level=1 specular_tint=0.2,1,3
principled base_color={TINT} specular_ior_level=0.2 ior=0.7
principled base_color={TINT} specular_ior_level=0
principled base_color={TINT} metallic=0.7 specular_tint=1,0.6,0.3 roughness=0.8
principled base_color={TINT} metallic=0.5 {BRUSHED} anisotropic=0.8 anisotropic_rotation=0.2
principled coat_weight=0.8 coat_roughness=0.6 coat_ior=1.7 coat_tint={TINT}
principled coat_weight=1 coat_roughness=0.4 coat_normal=0.7,0.3,0.6
principled base_color=0.1 sheen_weight=0.8 sheen_roughness=0.6 sheen_tint={TINT}
principled base_color=0.02 ior=1.2 thin_film_ior=2.2 thin_film_thickness=150
principled base_color=0.02 thin_film_thickness=900 specular_tint=1,0.7,0.4
{GLASS} roughness=0.6 specular_tint=0.5,1,2
{GLASS} roughness=0.8 inside
{GLASS} roughness=0.6 thin_wall=1
{GLASS} roughness=0.6 thin_wall=1 thin_film_thickness=350 thin_film_ior=1.9
principled subsurface_weight=0.8 thin_wall=1 subsurface_anisotropy=0.4 diffuse_roughness=0.5
hair color={TINT} tangent=0.3,1,0.2 offset=0.1 roughnessu=0.3 roughnessv=0.7
hair color={TINT} tangent=0.3,1,0.2 component=Transmission roughnessu=0.2 roughnessv=0.4
{CHIANG} color={TINT}
{CHIANG} parametrization=MELANIN melanin=0.3 melanin_redness=0.4 tint=1,0.8,0.9 coat=0.5
{CHIANG} parametrization=ABSORPTION absorption_coefficient=0,0.2,1 roughness=0.7 offset=0.1
{HUANG} aspect_ratio=1
{HUANG} aspect_ratio=0.7 roughness=0.5 offset=0.08
{HUANG} aspect_ratio=1 transmission=0 secondary_reflection=0
{HUANG} aspect_ratio=1 reflection=0 transmission=0 roughness=0.2
"""


def parse_value(text: str) -> Setting:
    if text[0].isalpha():
        return text
    numbers = tuple(float(part) for part in text.split(","))
    return numbers if len(numbers) > 1 else numbers[0]


def measure_material(description: str) -> Floats:
    node, *words = description.split()
    pairs = (word.split("=") for word in words if "=" in word)
    settings = {name: parse_value(text) for name, text in pairs}
    samples = 4096 if "HUANG" in words[0] else 1
    node_type = f"ShaderNodeBsdf{NODES[node]}"
    return measure(node_type, settings, COSINES, LIGHTS, samples, inside="inside" in words)


def row(values: Floats) -> str:
    return " ".join(f"{value:.4g}" for value in values.ravel())


def main() -> None:
    lines = [row(COSINES), row(LIGHTS)]
    for description in MATERIALS.splitlines():
        lines += [description, row(measure_material(description))]
    Path(__file__).with_name("closures.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()

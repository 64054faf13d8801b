"""Shader graphs of twelve kinds, from one node to every node, for the scene `library`."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PICTURE = ROOT / "tests" / "conformance" / "assets" / "chart.png"
PROFILE = ROOT / "tests" / "reference" / "profiles" / "quadrant.ies"


class Graph:
    """Collects a shader's XML. A link is written as a node's name and one of its outputs."""

    def __init__(self) -> None:
        self.nodes: list[str] = []
        self.links: list[str] = []

    def add(self, node: str, output: str, **inputs: str | float) -> str:
        """`node` is a type and any attributes. An input that is a string is a link."""
        name = f"n{len(self.nodes)}"
        for socket, value in inputs.items():
            if isinstance(value, str):
                self.links.append(f'<connect from="{value}" to="{name} {socket}" />')
            else:
                node += f' {socket}="{value:.6g}"'
        self.nodes.append(f'<{node} name="{name}" />')
        return f"{name} {output}"

    def math(self, operation: str, *values: str | float) -> str:
        inputs = {f"value{index + 1}": value for index, value in enumerate(values)}
        return self.add(f'math math_type="{operation}"', "value", **inputs)

    def position(self) -> str:
        return self.add("geometry", "position")

    def tinted(self, mask: str, tint: float) -> str:
        return self.add(f'mix_color a="0.3 0.3 0.3" b="0.8 {tint:.4f} 0.4"', "result", fac=mask)


def plain(graph: Graph, tint: float) -> str:
    return graph.add(f'principled_bsdf base_color="0.8 {tint:.4f} 0.4"', "bsdf")


def mapped(graph: Graph, tint: float, projection: str) -> str:
    node = f'image_texture filename="{PICTURE}" projection="{projection}" projection_blend="0.2"'
    color = graph.add(node, "color", vector=graph.position())
    return graph.add("principled_bsdf", "bsdf", base_color=color, roughness=tint)


def layered(graph: Graph, tint: float, pattern: str, output: str) -> str:
    """A pattern over warped coordinates drives colour and bump, and noise the roughness."""
    at = graph.position()
    warp = graph.add("noise_texture", "color", vector=at, scale=1.5, detail=3)
    node = 'vector_math math_type="multiply_add" vector2="0.4 0.4 0.4"'
    mask = graph.add(pattern, output, vector=graph.add(node, "vector", vector1=warp, vector3=at))
    return graph.add(
        "principled_bsdf",
        "bsdf",
        base_color=graph.tinted(mask, tint),
        roughness=graph.add("noise_texture", "fac", vector=at, scale=9, detail=4),
        normal=graph.add("bump", "normal", height=mask, distance=0.02),
    )


def ornament(graph: Graph, tint: float) -> str:
    """Ellipses drawn with arithmetic, in 250 nodes."""
    at = graph.add('vector_math math_type="fraction"', "vector", vector1=graph.position())
    mask = graph.math("multiply", at, 0.1)
    for index in range(24):
        node = f'mapping location="{-index / 24:.4f} -0.5 0" rotation="0 0 {index / 40}"'
        name = graph.add("separate_xyz", "", vector=graph.add(node, "vector", vector=at))
        x = graph.math("power", graph.math("divide", f"{name}x", 0.03), 2)
        y = graph.math("power", graph.math("divide", f"{name}y", 0.2), 2)
        radius = graph.math("sqrt", graph.math("add", x, y))
        mask = graph.math("maximum", mask, graph.math("less_than", radius, 1))
    return graph.add("principled_bsdf", "bsdf", base_color=graph.tinted(mask, tint))


# What a node needs in order to do any work.
CURVE = '"0 0.1 0  0.7 0.5 0.4  1 1 1"'
NEEDS = {
    "ambient_occlusion": 'samples="2"',
    "bevel": 'samples="2" radius="0.01"',
    "emission": 'strength="0.1"',
    "environment_texture": f'filename="{PICTURE}"',
    "float_curve": f"curve={CURVE}",
    "ies_light": f'filename="{PROFILE}"',
    "image_texture": f'filename="{PICTURE}" interpolation="cubic"',
    "rgb_curves": f"curves={CURVE}",
    "rgb_ramp": f"ramp={CURVE}",
    "sky_texture": 'sky_type="preetham"',
    "vector_curves": f"curves={CURVE}",
}
CLOSURE_OUTPUTS = ("BSDF", "BSSRDF", "emission", "holdout")
NOT_FOR_SURFACES = ("volume", "background", "closure")


def node_types() -> list[tuple[str, list[str], str]]:
    """From the manual, which a test keeps complete: each name, its inputs and its first output."""
    table = (ROOT / "docs" / "nodes.md").read_text().split("## The nodes")[1]
    rows = [line.split("|")[1:5] for line in table.splitlines() if line.startswith("| `")]
    names = [[re.findall(r"`(\w+)`", cell) for cell in row] for row in rows]
    return [(node[0], inputs, outputs[0]) for node, _, inputs, outputs in names if outputs]


def every_node(graph: Graph, tint: float) -> str:
    """The values are averaged into one colour, and each closure gets a small share."""
    at = graph.position()
    varying = graph.math("fraction", at)
    total = varying
    closures = []
    for name, inputs, output in node_types():
        links = {socket: at if socket == "vector" else varying for socket in inputs[:1]}
        if output not in NOT_FOR_SURFACES:
            result = graph.add(f"{name} {NEEDS.get(name, '')}", output, **links)
            if output in CLOSURE_OUTPUTS:
                closures.append(result)
            else:
                total = graph.add("mix_float", "result", fac=0.05, a=total, b=result)
    mixed = graph.add("principled_bsdf", "bsdf", base_color=graph.tinted(total, tint))
    for closure in closures:
        mixed = graph.add("mix_closure", "closure", fac=0.01, closure1=mixed, closure2=closure)
    return mixed


KINDS: dict[str, Callable[[Graph, float], str]] = {
    "plain": plain,
    "image": partial(mapped, projection="flat"),
    "box": partial(mapped, projection="box"),
    "noise": partial(layered, pattern='noise_texture scale="4" detail="8"', output="fac"),
    "cells": partial(layered, pattern="voronoi_texture", output="distance"),
    "blobs": partial(layered, pattern='voronoi_texture feature="smooth_f1"', output="distance"),
    "cracks": partial(
        layered, pattern='voronoi_texture feature="distance_to_edge"', output="distance"
    ),
    "wave": partial(layered, pattern='wave_texture distortion="6" detail_scale="2"', output="fac"),
    "magic": partial(layered, pattern='magic_texture depth="4"', output="fac"),
    "brick": partial(layered, pattern='brick_texture scale="2"', output="fac"),
    "ornament": ornament,
    "every_node": every_node,
}


def material_xml(name: str, kind: str, tint: float) -> str:
    """`tint`, from 0 to 1, tells the materials of one kind apart."""
    graph = Graph()
    surface = f'<connect from="{KINDS[kind](graph, tint)}" to="output surface" />'
    return f'<shader name="{name}">{"".join(graph.nodes + graph.links)}{surface}</shader>\n'

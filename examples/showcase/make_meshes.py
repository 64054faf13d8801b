"""Writes the meshes that scene.xml includes: python3 examples/showcase/make_meshes.py"""

from collections.abc import Iterable
from math import asin, cos, pi, sin, sqrt, tau
from pathlib import Path

Point = tuple[float, float, float]
Ring = list[Point]
Profile = list[tuple[float, float]]  # Radius and height, from the bottom up.
Mesh = tuple[list[Point], list[list[int]]]

SLICE_HEIGHT = 2 / 7  # The unit sphere is cut into seven.


def skin(rings: list[Ring], *, loop: bool = False) -> Mesh:
    """Join anticlockwise rings with quads, and either cap the ends or join those too."""
    size, count = len(rings[0]), len(rings)
    faces = [
        [
            ring * size + i,
            ring * size + (i + 1) % size,
            (ring + 1) % count * size + (i + 1) % size,
            (ring + 1) % count * size + i,
        ]
        for ring in range(count if loop else count - 1)
        for i in range(size)
    ]
    if not loop:
        faces += [list(reversed(range(size))), list(range((count - 1) * size, count * size))]
    return [point for ring in rings for point in ring], faces


def circle(radius: float, height: float, sides: int, phase: float = 0) -> Ring:
    angles = (tau * (i + phase) / sides for i in range(sides))
    return [(radius * cos(angle), radius * sin(angle), height) for angle in angles]


def lathe(profile: Profile, sides: int) -> Mesh:
    return skin([circle(radius, height, sides) for radius, height in profile])


def arc(start: float, end: float, steps: int) -> Profile:
    angles = (start + (end - start) * i / steps for i in range(steps + 1))
    return [(cos(angle), sin(angle)) for angle in angles]


def flat_end(radius: float, height: float, bevel: float) -> Profile:
    """From the rim inwards. The second ring keeps the smooth normals of the face flat."""
    return [(radius - bevel, height), (radius - 2 * bevel, height)]


def sphere_slice(index: int) -> Mesh:
    """Slice 0 is the middle one, and 3 the cap."""
    bevel = 0.012
    low, high = (index - 0.5) * SLICE_HEIGHT, (index + 0.5) * SLICE_HEIGHT
    bottom = flat_end(sqrt(1 - (low + bevel) ** 2), low, bevel)[::-1]
    if index == 3:
        return lathe(bottom + arc(asin(low + bevel), pi / 2 - 0.03, 7), 64)
    top = flat_end(sqrt(1 - (high - bevel) ** 2), high, bevel)
    return lathe(bottom + arc(asin(low + bevel), asin(high - bevel), 4) + top, 64)


def plinth() -> Mesh:
    return lathe([(1, -1), (1, -0.04), (1, -0.02), *flat_end(1, 0, 0.02)], 96)


def gem() -> Mesh:
    """Rings that are turned by half a step from each other, split into triangular facets."""
    sides = 10
    cuts = [(0.002, -0.86), (1, -0.02), (1, 0.02), (0.8, 0.2), (0.55, 0.32)]
    points, faces = skin([circle(r, z, sides, i / 2) for i, (r, z) in enumerate(cuts)])
    return points, [face[1:] + face[:1] for face in faces]


def knot() -> Mesh:
    """A tube along a trefoil that winds about a torus, whose own normal frames it."""
    rings = []
    steps, sides, thickness, minor = 132, 12, 0.2, 0.36
    for step in range(steps):
        around, through = 2 * tau * step / steps, 3 * tau * step / steps
        reach = 0.8 + minor * cos(through)
        # In the frame (outwards, around, up), the curve runs along (2 reach) around + (3 minor) t.
        along, across = 2 * reach, 3 * minor
        length = sqrt(along**2 + across**2)
        ring = []
        for u, v, _ in circle(thickness, 0, sides):
            side, ahead = -v * along / length, v * across / length
            out = reach + u * cos(through) - side * sin(through)
            up = (minor + u) * sin(through) + side * cos(through)
            x, y = out * cos(around) - ahead * sin(around), out * sin(around) + ahead * cos(around)
            ring.append((x, y, up))
        rings.append(ring)
    return skin(rings, loop=True)


def fluted_wall() -> Mesh:
    """Upright ribs of unit width along X, facing -Y."""
    ribs = [
        (rib - 0.5 * cos(pi * i / 6), -0.35 * sin(pi * i / 6))
        for rib in range(-45, 46)
        for i in range(6)
    ]
    outline = [*ribs, (46, 1), (-46, 1)]
    points, faces = skin([[(x, y, z) for x, y in outline] for z in (0, 40)])
    return points, faces[:-2]


def numbers(values: Iterable[float]) -> str:
    return " ".join(f"{round(value, 4) + 0.0:g}" for value in values)


def write(name: str, mesh: Mesh) -> None:
    points, faces = mesh
    path = Path(__file__).parent / "meshes" / f"{name}.xml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        f'<cycles><mesh P="{numbers(value for point in points for value in point)}"\n'
        f'nverts="{numbers(len(face) for face in faces)}"\n'
        f'verts="{numbers(index for face in faces for index in face)}" /></cycles>\n'
    )


def main() -> None:
    for index in range(4):
        write(f"slice-{index}", sphere_slice(index))
    write("ball", lathe(arc(0.02 - pi / 2, pi / 2 - 0.02, 18), 36))
    write("plinth", plinth())
    write("gem", gem())
    write("knot", knot())
    write("wall", fluted_wall())


if __name__ == "__main__":
    main()

"""Renders views of a model from all around it, with depth, normals and cameras, as a data set.

    python views.py model.glb views

For each view it writes NNNN.png, with a transparent background, and NNNN.npz, which holds:

    depth            height x width, along the camera's axis; 0 where there is no surface
    normal           height x width x 3, in world space
    intrinsics       3 x 3, and
    camera_to_world  4 x 4, both as OpenCV has them: X right, Y down, Z forward, and the centre of
                     the first pixel at (0, 0)
"""

import argparse
import math
from pathlib import Path

import numpy as np

import cleave

GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
NO_SURFACE = 1e10  # The depth of the world.

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("model", type=Path)
parser.add_argument("folder", type=Path)
parser.add_argument("--views", type=int, default=1000)
parser.add_argument("--size", type=int, default=256, help="pixels along each side")
parser.add_argument("--samples", type=int, default=32)
arguments = parser.parse_args()
arguments.folder.mkdir(parents=True, exist_ok=True)

scene = cleave.load(arguments.model)
scene.world["transparent"] = True
scene.set_viewpoint(width=arguments.size, height=arguments.size)

# Every view keeps the sphere around the model in the picture.
low, high = scene.info.bounds
centre, radius = (low + high) / 2, np.linalg.norm(high - low) / 2
distance = radius / math.sin(scene.camera["fov"] / 2)
focal = arguments.size / 2 / math.tan(scene.camera["fov"] / 2)
middle = (arguments.size - 1) / 2
intrinsics = np.array([[focal, 0, middle], [0, focal, middle], [0, 0, 1]])

for view in range(arguments.views):
    # A Fibonacci spiral spreads the cameras evenly over the sphere.
    z = 1 - (2 * view + 1) / arguments.views
    ring, angle = math.sqrt(1 - z * z), view * GOLDEN_ANGLE
    direction = np.array([ring * math.cos(angle), ring * math.sin(angle), z])
    scene.camera.look_at(centre + distance * direction, centre)

    # Only the first view builds the BVH and reads the textures.
    picture = cleave.render(scene, samples=arguments.samples, seed=view)

    picture.save(arguments.folder / f"{view:04}.png")
    depth = picture.passes["depth"]
    np.savez(
        arguments.folder / f"{view:04}.npz",
        depth=np.where(depth < NO_SURFACE, depth, 0),
        normal=picture.passes["normal"],
        intrinsics=intrinsics,
        camera_to_world=scene.camera["matrix"] * (1, -1, 1, 1),
    )
    print(f"\r{view + 1} of {arguments.views}", end="", flush=True)
print()

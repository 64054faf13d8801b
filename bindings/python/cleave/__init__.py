"""Cleave, a path tracer for Cycles' scenes and model files, on OpenCL or the CPU.

import cleave
picture = cleave.render("model.glb", samples=64)
picture.pixels            # numpy, height x width x 4
picture.passes["depth"]
picture.save("model.png")
"""

from ._abi import library as _library
from ._devices import Device, devices
from ._errors import (
    ArgumentError,
    CancelledError,
    DeviceError,
    Error,
    FileError,
    InputError,
    OutOfMemoryError,
    SceneWarning,
    UnsupportedError,
)
from ._geometry import Geometry
from ._items import Camera, Item, Light
from ._objects import Object
from ._picture import Passes, Picture, Stats, pass_names
from ._progress import Progress
from ._render_options import RenderOptions
from ._renderer import Renderer, render
from ._scene import Scene, SceneInfo, load
from ._shaders import Material, Node, Output, Shader

__version__: str = _library.cleave_version().decode()

__all__ = [
    "ArgumentError",
    "Camera",
    "CancelledError",
    "Device",
    "DeviceError",
    "Error",
    "FileError",
    "Geometry",
    "InputError",
    "Item",
    "Light",
    "Material",
    "Node",
    "Object",
    "OutOfMemoryError",
    "Output",
    "Passes",
    "Picture",
    "Progress",
    "RenderOptions",
    "Renderer",
    "Scene",
    "SceneInfo",
    "SceneWarning",
    "Shader",
    "Stats",
    "UnsupportedError",
    "devices",
    "load",
    "pass_names",
    "render",
]

# So that tracebacks show the names that users write.
for _exception in (Error, *Error.__subclasses__(), SceneWarning):
    _exception.__module__ = __name__

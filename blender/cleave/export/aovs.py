# SPDX-License-Identifier: GPL-3.0-or-later
"""The names of shader AOVs in the renderer's files.

The renderer refuses an AOV that is named like one of its passes, and takes one node of a shader for
each AOV, where Cycles adds them all. So each further node writes a layer of its own."""

import re

# How the names of the renderer's own layers begin.
RESERVED = re.compile(
    "AOV |Ambient Occlusion|Combined|Crypto|Debug|Denoising|Depth|Diffuse|Emission|Environment"
    "|Glossy|Light Groups|Material Index|Mist|Noisy|Normal|Object Index|Position|Roughness"
    "|Sample Count|Shader AOVs|Shadow|Transmission|UV|Vector|Volume",
    re.IGNORECASE,
)


def aov_layer(name: str, earlier: int = 0) -> str:
    """`earlier` counts the nodes of the same shader that write this AOV too."""
    return f"AOV {earlier + 1} {name}" if earlier or RESERVED.match(name) else name

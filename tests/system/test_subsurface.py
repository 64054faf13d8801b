"""The closures that move a path: subsurface scattering and ray portals."""

import json
import re

import numpy as np
import pytest

from harness import ROOT

CASES = json.loads((ROOT / "tests" / "reference" / "subsurface.json").read_text())

# The camera looks along +Z at a slab of 4 x 4 x 0.4, and the sun shines back at it.
SLAB = """<cycles>
<integrator use_adaptive_sampling="false" sample_clamp_indirect="0" />
<transform translate="0 0 -5"><camera camera_type="orthograph" width="16" height="16" /></transform>
<background>
  <background name="sky" color="0.25 0.25 0.25" />
  <connect from="sky background" to="output surface" />
</background>
<shader name="lamp">
  <emission name="e" color="1 1 1" strength="1" /><connect from="e emission" to="output surface" />
</shader>
<state shader="lamp"><light light_type="sun" strength="3 3 3" /></state>
<shader name="slab">{nodes}</shader>
<transform scale="2 2 0.2"><state shader="slab">
  <mesh P="-1 -1 -1  1 -1 -1  1 1 -1  -1 1 -1  -1 -1 1  1 -1 1  1 1 1  -1 1 1" nverts="4 4 4 4 4 4"
        verts="3 2 1 0  4 5 6 7  0 1 5 4  1 2 6 5  2 3 7 6  3 0 4 7" />
</state></transform>
{more}
</cycles>"""

SUBSURFACE = """
<subsurface_scattering name="s" method="{method}" color="{color}" radius="{radius}" scale="1"
    subsurface_anisotropy="{anisotropy}" subsurface_roughness="{roughness}" />
<connect from="s bssrdf" to="output surface" />"""

# A lamp off to the side, which faces +X.
PANEL = """<state shader="lamp">
  <mesh P="9 -1 -1  9 1 -1  9 1 1  9 -1 1" nverts="4" verts="0 1 2 3" />
</state>"""


def mean_color(cleave, backend, nodes, samples, more=""):
    scene = cleave.write("slab.xml", SLAB.format(nodes=nodes, more=more))
    picture = cleave.render(scene, "--samples", samples, backend=backend)
    return [float(picture.channels[name].mean()) for name in "RGB"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['method']}{case['anisotropy']:+}")
def test_a_backlit_slab_has_the_colour_that_cycles_gives_it(cleave, backend, case):
    words = {name: " ".join(map(str, np.ravel(value))) for name, value in case.items()}
    found = mean_color(cleave, backend, SUBSURFACE.format(**words), 512)
    assert found == pytest.approx(case["mean"], rel=0.025, abs=0.001)


def test_light_leaves_by_the_normal_that_the_shader_gives(cleave, backend):
    """A normal that is linked, but is the surface's own, changes nothing."""
    case = CASES[0]
    words = {name: " ".join(map(str, np.ravel(value))) for name, value in case.items()}
    linked = """<geometry name="g" /><vector_math name="n" math_type="normalize" />
    <connect from="g normal" to="n vector1" /><connect from="n vector" to="s normal" />"""
    found = mean_color(cleave, backend, SUBSURFACE.format(**words) + linked, 512)
    assert found == pytest.approx(case["mean"], rel=0.025, abs=0.001)


@pytest.mark.parametrize("method", ["burley", "random_walk"])
def test_an_instance_scatters_as_a_mesh_in_world_space_does(cleave, backend, method):
    """A moving object is instanced, so its walks run in its own, unevenly scaled space."""
    words = {name: " ".join(map(str, np.ravel(value))) for name, value in CASES[0].items()}
    still = SLAB.format(nodes=SUBSURFACE.format(**{**words, "method": method}), more="")
    keys = "2 0 0 -0.001  0 2 0 0  0 0 0.2 0   2 0 0 0.001  0 2 0 0  0 0 0.2 0"
    moving = still.replace("<integrator ", '<integrator motion_blur="true" ').replace(
        '<transform scale="2 2 0.2"><state ',
        f'<object name="o" motion="{keys}" /><transform scale="2 2 0.2"><state object="o" ',
    )
    pictures = [
        cleave.render(cleave.write("slab.xml", text), "--samples", 128, backend=backend)
        for text in (still, moving)
    ]
    first, second = ([float(p.channels[name].mean()) for name in "RGB"] for p in pictures)
    assert second == pytest.approx(first, rel=0.02)


@pytest.mark.opencl
@pytest.mark.xdist_group("split")
def test_pausing_long_walks_changes_no_bit(cleave):
    """In so dense and white a slab many walks are long. A pool of 16 paths has no room to pause
    one, and a pool of 256 too little."""
    nodes = SUBSURFACE.format(
        method="random_walk", color="1 .95 .9", radius=".02 .01 .01", anisotropy=0.5, roughness=1
    )
    scene = cleave.write("slab.xml", SLAB.format(nodes=nodes, more=""))
    pictures = []
    for tuning in ("capacity=16", "capacity=256", ""):
        cleave.environment["CLEAVE_TUNING"] = tuning
        pictures.append(cleave.render(scene, "--samples", 8, "--profile", backend="split"))
    assert np.array_equal(pictures[0].rgba, pictures[1].rgba)
    assert np.array_equal(pictures[0].rgba, pictures[2].rgba)
    # The default pool holds all the paths, which would take three iterations without pauses.
    report = pictures[2].stdout + pictures[2].stderr
    assert int(re.search(r"^ +subsurface +\S+ +(\d+)", report, re.M)[1]) > 6


def test_a_walk_ignores_other_objects_within_its_own(cleave, backend):
    case = CASES[0]
    words = {name: " ".join(map(str, np.ravel(value))) for name, value in case.items()}
    buried = """<mesh P="-1.9 -1.9 0  1.9 -1.9 0  1.9 1.9 0  -1.9 1.9 0" nverts="4"
        verts="0 1 2 3" />"""
    found = mean_color(cleave, backend, SUBSURFACE.format(**words), 512, buried)
    assert found == pytest.approx(case["mean"], rel=0.025, abs=0.001)


def test_light_scatters_under_a_round_strand(cleave, backend):
    nodes = SUBSURFACE.format(
        method="random_walk", color="0.8 0.8 0.8", radius="0.1 0.1 0.1", anisotropy=0, roughness=1
    )
    strand = """<state shader="slab">
      <curves P="-9 0 -2.5  0 0 -2.5  9 0 -2.5" nverts="3" radius="1.5" shape="round" /></state>"""
    assert mean_color(cleave, backend, nodes, 64, strand) == pytest.approx([0.2] * 3, abs=0.05)


def test_a_ray_portal_shows_another_place(cleave, backend):
    portal = """
    <ray_portal_bsdf name="p" color="0.9 0.5 0.1" direction="-1 0 0" />
    <combine_xyz name="at" x="12" /><connect from="at vector" to="p position" />
    <connect from="p bsdf" to="output surface" />"""
    assert mean_color(cleave, backend, portal, 4, PANEL) == pytest.approx([0.9, 0.5, 0.1], abs=1e-3)


def test_a_ray_portal_that_leads_nowhere_is_transparent(cleave, backend):
    portal = """
    <ray_portal_bsdf name="p" color="1 0.5 0" /><connect from="p bsdf" to="output surface" />"""
    assert mean_color(cleave, backend, portal, 4) == pytest.approx([0.25, 0.0625, 0], abs=1e-3)

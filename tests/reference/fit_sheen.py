"""Fit the microfibre sheen to measurements of Cycles, and write the generator's coefficients.

Run with a Python that has bpy, then format the output:

    python tests/reference/fit_sheen.py src/tables/sheen_fit.h
"""

import sys
from pathlib import Path

import numpy as np
from gonio import Floats, Setting, measure
from numpy.polynomial.chebyshev import chebvander2d

TERMS = 8
LIGHTS = np.array([(0, 0, 1), (1, 0, 0), (1, 1, 1), (1, 0, 1), (0.3, 1, 0.05), (0.3, 0, 1)])
HEADER = """/* The microfibre sheen's parameters as Chebyshev series in the square roots of the
 * cosine (rows) and the roughness (columns). tests/reference/fit_sheen.py fits them to renders. */
#ifndef CLEAVE_TABLES_SHEEN_FIT_H
#define CLEAVE_TABLES_SHEEN_FIT_H

enum {{ SHEEN_TERMS = {terms} }};

/* The scale, the lean and the square root of the albedo. */
static const float sheen_series[3][SHEEN_TERMS * SHEEN_TERMS] = {{{series}}};

#endif
"""


def solve_lobe(values: Floats, cosine: float, lights: Floats) -> tuple[float, float, float]:
    """Scale, lean and albedo. sqrt(z / (pi value)) is a quadratic form of the light's direction."""
    if values.min() <= 0:
        return 0.1, 0.0, 0.0
    sine = np.sqrt(1 - cosine**2)
    x, z = lights @ (-cosine, 0, sine), lights @ (sine, 0, cosine)
    form = np.stack([1 - z * z, 2 * x * z, z * z], 1) * np.sqrt(np.pi * values / z)[:, None]
    p, q, t = np.linalg.lstsq(form, np.ones(len(z)), rcond=None)[0]
    albedo = 1 / (p * t - q * q)
    return p * np.sqrt(albedo), q * np.sqrt(albedo), albedo


def fit(basis: Floats, values: Floats, weights: Floats) -> Floats:
    return np.asarray(np.linalg.lstsq(basis * weights[:, None], values * weights, rcond=None)[0])


def main() -> None:
    steps = np.linspace(0, 1, 32).clip(0.001, 0.9999)
    cosines, roughness = (axis.ravel() for axis in np.meshgrid(steps, steps))
    lights = LIGHTS / np.linalg.norm(LIGHTS, axis=1)[:, None]
    settings: dict[str, Setting] = {"color": 1.0, "roughness": roughness}
    values = measure("ShaderNodeBsdfSheen", settings, cosines, lights)[..., 0]
    lobes = [solve_lobe(values[:, i], cosine, lights) for i, cosine in enumerate(cosines)]
    scale, lean, albedo = np.array(lobes).T
    basis = chebvander2d(2 * np.sqrt(cosines) - 1, 2 * np.sqrt(roughness) - 1, [TERMS - 1] * 2)
    # The shape hardly matters where the lobe is dark.
    visible = np.sqrt(albedo) + 0.002
    series = [
        fit(basis, scale, visible / (scale + 0.1)),
        fit(basis, lean, visible),
        fit(basis, np.sqrt(albedo), visible + 0.1),
    ]
    errors = [
        basis @ series[0] - scale,
        basis @ series[1] - lean,
        (basis @ series[2]) ** 2 - albedo,
    ]
    for name, error in zip(("scale", "lean", "albedo"), errors, strict=True):
        print(f"{name}: RMS error {np.sqrt(np.average(error**2, weights=albedo)):.4f}")
    rows = ", ".join("{" + ", ".join(f"{c:.5f}f" for c in row) + "}" for row in series)
    Path(sys.argv[1]).write_text(HEADER.format(terms=TERMS, series=rows))


if __name__ == "__main__":
    main()

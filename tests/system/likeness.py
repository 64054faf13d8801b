"""How far one picture lies from another."""

import numpy as np

from exr import Pixels

BLOCK = 8


def _perceived(radiance: Pixels) -> Pixels:
    """Reinhard's curve and a gamma of two, lifted so that noise near black does not dominate."""
    lifted = radiance.clip(min=0) + 0.002
    return np.sqrt(lifted / (lifted + 1))


def _block_means(pixels: Pixels) -> Pixels:
    for axis in (0, 1):
        pixels = np.add.reduceat(pixels, range(0, pixels.shape[axis], BLOCK), axis=axis) / BLOCK
    return pixels


def errors(picture: Pixels, reference: Pixels) -> dict[str, float]:
    """Compare two RGBA pictures at three scales: the whole, blocks, and single pixels."""
    assert picture.shape == reference.shape
    assert np.isfinite(picture).all()
    mean, reference_mean = picture.mean(axis=(0, 1)), reference.mean(axis=(0, 1))
    blocks = _perceived(_block_means(picture)) - _perceived(_block_means(reference))
    pixels = _perceived(picture[..., :3]) - _perceived(reference[..., :3])
    return {
        "bias": float(np.max(np.abs(mean - reference_mean) / (reference_mean + 0.01))),
        "block": float(np.max(np.abs(blocks))),
        "pixel": float(np.sqrt(np.mean(np.square(pixels)))),
    }


def share_that_differs(picture: Pixels, reference: Pixels) -> float:
    """Rounding now and then sends a path another way, so a few pixels always do."""
    return float(1 - np.isclose(picture, reference, rtol=0.01, atol=0.001).all(axis=-1).mean())

"""Runs the scripts of tests/blender in CLEAVE_BLENDER, or in the bpy that scripts/test installs."""

import os
import subprocess
from pathlib import Path

import pytest

from harness import PROGRAM, ROOT, TIMEOUT_SECONDS, Cleave

SOURCES = ROOT / "tests" / "blender"
BLENDER = os.environ.get("CLEAVE_BLENDER", str(ROOT / ".venv-blender" / "bin" / "python"))
SKIPPED = 77  # The status of studio.require.

needs_blender = pytest.mark.skipif(
    "CLEAVE_BLENDER" not in os.environ and not Path(BLENDER).exists(),
    reason="there is no bpy: scripts/test installs it where Python 3.13 or micromamba is at hand",
)


def drive(cleave: Cleave, *arguments: str, status: int = 0, script: str = "drive.py") -> str:
    """Build a scene and make the targets of tests/blender/drive.py; give what Blender printed."""
    start = [] if Path(BLENDER).name.startswith("python") else ["-b", "--factory-startup", "-P"]
    done = subprocess.run(
        [BLENDER, *start, SOURCES / script, "--", *arguments],
        cwd=cleave.folder,
        env={
            "CLEAVE_PROGRAM": str(PROGRAM),
            "CLEAVE_TEST_IN_FULL": os.environ.get("CLEAVE_TEST_IN_FULL", ""),
        }
        | cleave.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )
    if done.returncode == SKIPPED:
        pytest.skip("this Blender lacks what the scene is about")
    assert done.returncode == status, done.stdout
    return done.stdout

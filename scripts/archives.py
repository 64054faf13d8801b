"""Packs a folder that holds the program and its libraries as each kind of release file.

Each function makes its file beside that folder."""

import re
import shutil
import sys
from pathlib import Path

from portable import run, say
from toolchains import ROOT

VERSION = re.findall(r"project\(Cleave VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NOT_SOURCE = shutil.ignore_patterns("__pycache__")
BLENDERS_PLATFORMS = {"linux-x86_64": "linux-x64", "linux-aarch64": "linux-arm64"}


def publish(file: Path, folder: Path) -> Path:
    """By rename, so that a file of this name is always whole."""
    draft = folder / f".{file.name}.part"
    shutil.move(file, draft)
    made = draft.replace(folder / file.name)
    say(f"Made {made} ({made.stat().st_size / 1e6:.0f} MB)")
    return made


def tar(root: Path) -> Path:
    file = root.with_name(f"{root.name}.tar.xz")
    run("tar", "--owner=0", "--group=0", "-cJf", file, root.name, cwd=root.parent, XZ_OPT="-1 -T0")
    return file


def zipped(root: Path) -> Path:
    return Path(shutil.make_archive(str(root), "zip", root.parent, root.name))


def addon(root: Path, system: str) -> Path:
    """Blender reads models itself, and has a denoiser that also runs on GPUs."""
    stage = root.with_name("addon")
    shutil.copytree(ROOT / "blender" / "cleave", stage, ignore=NOT_SOURCE)
    unused = shutil.ignore_patterns("examples", "share", "libassimp*", "libOpenImageDenoise*")
    shutil.copytree(root, stage / "renderer", ignore=unused)
    manifest = stage / "blender_manifest.toml"
    lines = f'version = "{VERSION}"\nplatforms = ["{BLENDERS_PLATFORMS.get(system, system)}"]'
    manifest.write_text(re.sub(r"(?m)^version = .*", lines, manifest.read_text()))
    name = root.with_name(f"cleave-blender-{VERSION}-{system}")
    return Path(shutil.make_archive(str(name), "zip", stage))


def wheel(root: Path, platform: str) -> Path:
    """pyproject.toml gives the package without a build, and the folder goes inside it."""
    work = root.with_name(f"wheel-{platform}")
    pip = (sys.executable, "-m", "pip", "wheel", "--quiet", "--disable-pip-version-check")
    settings = ("--config-settings=wheel.cmake=false", "--config-settings=wheel.platlib=true")
    run(*pip, "--no-deps", "--no-build-isolation", *settings, "--wheel-dir", work, ROOT)
    tool = (sys.executable, "-m", "wheel")
    run(*tool, "tags", "--remove", f"--platform-tag={platform}", *work.glob("*.whl"))
    (file,) = work.glob("*.whl")
    run(*tool, "unpack", "--dest", work, file)
    (package,) = work.glob("*/cleave")
    shutil.copytree(
        root,
        package / "renderer",
        ignore=shutil.ignore_patterns("doc", "examples", "include", "*.a"),
    )
    run(*tool, "pack", "--dest-dir", work, package.parent)
    return file

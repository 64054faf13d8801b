"""The devices that can render."""

from __future__ import annotations

from dataclasses import dataclass

from ._abi import ENUMS, library
from ._calls import Handle, checked
from ._values import record


@dataclass(frozen=True)
class Device:
    """`id` is what `device=` takes. For one that is not usable, see `problem` and `advice`."""

    id: str
    name: str
    type: str  # "cpu", "gpu" or "other"; "none" is a driver that offers no device.
    platform: str
    driver: str
    memory_bytes: int
    compute_units: int
    is_default: bool
    usable: bool
    problem: str
    advice: str


def devices() -> list[Device]:
    """The CPU, and then every OpenCL device, usable or not."""
    found = Handle(checked(library.cleave_device_list_create), library.cleave_device_list_destroy)
    types = {number: name for name, number in ENUMS["DEVICE_"].items()}
    count = library.cleave_device_list_count(found)
    entries = (library.cleave_device_list_get(found, index).contents for index in range(count))
    return [record(Device, entry, type=types.get(entry.type, "other")) for entry in entries]

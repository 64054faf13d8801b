"""The exceptions, one for each cleave_status, and the warning."""


class Error(Exception):
    """The base of all that Cleave raises. Its text names the cause, and any file and line."""


class ArgumentError(Error, ValueError):
    """A value was passed that the function forbids."""


class InputError(Error, ValueError):
    """A scene, picture or checkpoint is wrong."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device is out of memory."""


class DeviceError(Error):
    """A device is absent, or its driver failed."""


class UnsupportedError(Error):
    """The input is valid, but Cleave cannot render it."""


class CancelledError(Error):
    """Renderer.cancel ended the render."""


class SceneWarning(UserWarning):
    """The picture may not be what was meant."""

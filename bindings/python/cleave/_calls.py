"""Calling the library: errors, handles, messages, and staying open to Ctrl-C."""

from __future__ import annotations

import ctypes
import logging
import threading
import warnings
import weakref
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from inspect import currentframe
from typing import Any, NoReturn, TypeVar

from . import _abi, _errors

T = TypeVar("T")

POLL_SECONDS = 0.1
STATUS = _abi.ENUMS["ERROR_"]
EXCEPTIONS = {
    STATUS["argument"]: _errors.ArgumentError,
    STATUS["input"]: _errors.InputError,
    STATUS["file"]: _errors.FileError,
    STATUS["memory"]: _errors.OutOfMemoryError,
    STATUS["device"]: _errors.DeviceError,
    STATUS["unsupported"]: _errors.UnsupportedError,
    STATUS["cancelled"]: _errors.CancelledError,
}
LEVEL = _abi.ENUMS["LOG_"]

logger = logging.getLogger("cleave")


def checked(function: Any, *arguments: Any) -> Any:
    """Calls a function whose last parameter is a cleave_error, and raises its failure."""
    error = _abi.Error()
    result = function(*arguments, error)
    if not result:
        raise EXCEPTIONS.get(error.status, _errors.Error)(error.message.decode(errors="replace"))
    return result


class Handle:
    """Owns one thing of the library's, and lets one thread at a time use it."""

    def __init__(self, address: int, destroy: Callable[[int], None]) -> None:
        self._as_parameter_ = ctypes.c_void_p(address)
        self.lock = threading.RLock()
        self.destroy = weakref.finalize(self, destroy, address)

    def call(self, function: Any, *arguments: Any) -> Any:
        with self.lock:
            return checked(function, self, *arguments)

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "Cleave's scenes, renderers and pictures cannot be copied or sent to another process. "
            "Send a scene's path, or a picture's .pixels and .passes"
        )


def depth_of_caller() -> int:
    """The stacklevel, for this function's caller, of the first frame outside the package."""
    frame, depth = currentframe(), 0
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, depth = frame.f_back, depth + 1
    return depth


class Log:
    """Keeps the messages of the library's threads until the user's thread can report them, where
    a filter that makes warnings errors can take effect."""

    def __init__(self) -> None:
        messages: deque[tuple[int, bytes]] = deque()
        self.messages = messages
        self.function = _abi.LogFunction(lambda _, level, text: messages.append((level, text)))

    def report(self) -> None:
        while self.messages:
            level, encoded = self.messages.popleft()
            text = encoded.decode(errors="replace")
            if level == LEVEL["warning"]:
                warnings.warn(text, _errors.SceneWarning, stacklevel=depth_of_caller())
            else:
                logger.log(logging.INFO if level == LEVEL["status"] else logging.DEBUG, text)


def open_with_log(create: Any, destroy: Any, options: Any, log: Log) -> Handle:
    """For what may send messages until it is destroyed."""

    def release(address: int, keeps_alive: Log = log) -> None:
        destroy(address)

    options.log = log.function
    return interruptibly(lambda: Handle(checked(create, options), release), log)


def interruptibly(work: Callable[[], T], log: Log) -> T:
    """Runs a long call on a thread of its own. Python handles Ctrl-C only between the main thread's
    calls, and ctypes would drop it if it came during a callback there. After an interruption the
    work goes on to its end, so it must hold the locks of what it uses."""
    pool = ThreadPoolExecutor(1, "cleave")
    future = pool.submit(work)
    pool.shutdown(wait=False)
    while not wait([future], POLL_SECONDS).done:
        log.report()
    log.report()
    return future.result()

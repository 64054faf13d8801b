"""The Python package's declarations are those of the C headers, by the C compiler's judgement."""

import ctypes as c
import re
import subprocess

from cleave import _abi
from harness import ROOT

C_NAMES = {
    None: "void",
    c.c_bool: "bool",
    c.c_int: "int",
    c.c_uint8: "uint8_t",
    c.c_uint32: "uint32_t",
    c.c_uint64: "uint64_t",
    c.c_float: "float",
    c.c_double: "double",
    c.c_char: "char",
    c.c_char_p: "char *",
    c.c_void_p: "void *",
    _abi.LogFunction: "cleave_log_function",
}

# Plain<T> is T as ctypes sees it: without const, with enums as int and handles as void *.
PRELUDE = """
#include <cleave/cleave.h>
#include <type_traits>
template <class T> struct P { using type = std::conditional_t<std::is_enum_v<T>, int, T>; };
template <class T> using Plain = typename P<std::remove_cv_t<T>>::type;
template <class T> struct P<T *> { using type = Plain<T> *; };
template <class R, class... A> struct P<R(A...)> { using type = Plain<R>(Plain<A>...); };
#define HANDLE(name) template <> struct P<name> { using type = void; };
HANDLE(cleave_denoiser)
HANDLE(cleave_scene) HANDLE(cleave_session) HANDLE(cleave_picture) HANDLE(cleave_device_list)
#define SAME(theirs, ...) static_assert(std::is_same_v<Plain<theirs>, Plain<__VA_ARGS__>>);
"""


def c_name(kind):
    if kind in C_NAMES:
        return C_NAMES[kind]
    if issubclass(kind, c.Structure):
        return kind.__name__
    if issubclass(kind, c.Array):
        return re.sub(r"^\w+", rf"\g<0>[{kind._length_}]", c_name(kind._type_))
    return c_name(kind._type_) + " *"


def assertions():
    for name, struct in _abi.STRUCTS.items():
        # One that says its size may lack appended fields, as in a program built earlier.
        relation = ">=" if hasattr(struct, "size") else "=="
        yield f"static_assert(sizeof({name}) {relation} {c.sizeof(struct)});"
        for field, kind in struct._fields_:
            yield f"static_assert(offsetof({name}, {field}) == {getattr(struct, field).offset});"
            yield f"SAME(decltype({name}::{field}), {c_name(kind)})"
    for name, (result, *parameters) in _abi.FUNCTIONS.items():
        yield f"SAME(decltype({name}), {c_name(result)}({', '.join(map(c_name, parameters))}))"
    for prefix, values in _abi.ENUMS.items():
        for name, value in values.items():
            yield f"static_assert(CLEAVE_{prefix}{name.upper()} == {value});"


def complaints(lines):
    command = ("clang", "-xc++", "-std=c++17", "-fsyntax-only", f"-I{ROOT / 'include'}", "-")
    source = PRELUDE + "\n".join(lines)
    return subprocess.run(command, input=source, capture_output=True, text=True).stderr


def test_structs_functions_and_enums_are_the_headers():
    assert complaints(assertions()) == ""
    headers = "".join(path.read_text() for path in (ROOT / "include" / "cleave").iterdir())
    assert f'CLEAVE_DENOISING_PASSES "{_abi.DENOISING_PASSES}"' in headers


def test_a_wrong_type_of_the_right_size_is_noticed():
    assert "static" in complaints(["SAME(decltype(cleave_region::x), float)"])
    assert "static" in complaints(["SAME(decltype(cleave_pass_name), char *(int))"])

/* A bridge is a module, built by cmake/Bridge.cmake, that holds all our calls to one large C++
 * library. It is opened on first use, so a scene that does not need the library never loads it. */
#ifndef CLEAVE_BASE_BRIDGE_H
#define CLEAVE_BASE_BRIDGE_H

#include "base/error.h"

/* A module defines one table of C functions: BRIDGE_TABLE(Type) = {...}. It cannot call the rest of
 * Cleave, so the table's functions take what they need as arguments. */
#define BRIDGE_TABLE(Type) \
    extern "C" __attribute__((visibility("default"))) const Type cleave_bridge_table

/* The table of the module libcleave-`name`. The error says that `library` is needed, and how to get
 * it. Any thread may call this, and calling it again is cheap. */
const void *bridge_open(const char *name, const char *library, Error *error);

#endif

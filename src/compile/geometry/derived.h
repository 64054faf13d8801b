/* Attributes that are worked out from a geometry when it does not bring them. */
#ifndef CLEAVE_COMPILE_GEOMETRY_DERIVED_H
#define CLEAVE_COMPILE_GEOMETRY_DERIVED_H

#include "compile/geometry/build.h"

/* `name` is the attribute's, which has the number `id`. Leaves `made` without values if there is no
 * such attribute; the caller frees them. */
bool derive_attribute(const Compiler *compiler, const ShapeBuild *build, uint id, const char *name,
                      Attribute *made, Error *error);

#endif

/* Gathering the attributes that shaders read. */
#ifndef CLEAVE_COMPILE_GEOMETRY_ATTRIBUTES_H
#define CLEAVE_COMPILE_GEOMETRY_ATTRIBUTES_H

#include "compile/geometry/build.h"

const char *attribute_name(const Compiler *compiler, uint id);

/* Fills the build's `wanted`. */
bool list_wanted_attributes(const Compiler *compiler, ShapeBuild *build, Error *error);

/* Fills a new shape's entries, and its build's `values`. Shapes can be done in parallel. */
bool gather_attributes(const Compiler *compiler, ShapeBuild *build, Error *error);

/* Appends the shape's list to the scene's, and its values too if it is new. */
bool append_shape_attributes(CompiledScene *out, ShapeBuild *build, Error *error);

/* Those of the objects' own that some shader could read. They go after all the shapes'. */
bool append_object_attributes(const Compiler *compiler, Error *error);

/* What the displacement adds to the normal at each vertex. The caller frees it. */
Vec3 *normal_changes(const ShapeBuild *build, Error *error);

/* Once a shape is displaced, turns its corner normals as those of its vertices have turned. */
bool turn_corner_normals(const Compiler *compiler, const ShapeBuild *build, Error *error);

#endif

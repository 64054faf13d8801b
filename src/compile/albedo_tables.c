/* Copies the closures' precomputed albedo tables into the compiled scene. */
#include "compile/albedo_tables.h"

#include "color/spaces.h"
#include "compile/spectrum.h"
#include "kernel/data/node_tables.h"

/* The program in src/tables writes the list when the library is built. */
static const float tables[] = {
#include "albedo_tables.inc"
};

bool compile_albedo_tables(CompiledScene *compiled, Error *error)
{
    compiled->albedo_tables.count = 0;
    return ARRAY_APPEND(&compiled->albedo_tables, tables, COUNT_OF(tables), error);
}

/* Each of its channels is a spectral response, divided by what that gives for a flat spectrum. */
void convert_thin_film_table(CompiledScene *compiled)
{
    const size_t floats = (size_t)4 * FILM_STEPS;
    const Transform *matrix = &compiled->from_rec709;
    const Vec3 flat = xyz_to_rgb((Vec3){1, 1, 1});
    const Vec3 new_flat = transform_direction(matrix, flat);
    float *red = compiled->albedo_tables.items + compiled->albedo_tables.count - 3 * floats;
    for (size_t i = 0; !matrix_is_identity(matrix) && i < floats; i++) {
        const Vec3 response =
            transform_direction(matrix, (Vec3){red[i] * flat.x, red[floats + i] * flat.y,
                                               red[2 * floats + i] * flat.z});
        for (int channel = 0; channel < 3; channel++) {
            red[(size_t)channel * floats + i] =
                vec3_component(response, channel) / fmaxf(vec3_component(new_flat, channel), 1e-3f);
        }
    }
}

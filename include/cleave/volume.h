/* Volumes of voxel grids: clouds, smoke and fire. A volume is a geometry, which objects place.
 *
 *     cleave_volume cloud = {.size = sizeof cloud, .file = "cloud.vdb"};
 *     cleave_add_object(scene, cleave_add_volume(scene, &cloud, &error), NULL, &error);
 */
#ifndef CLEAVE_VOLUME_H
#define CLEAVE_VOLUME_H

#include <cleave/edit.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cleave_volume {
    size_t size;
    /* Optional: a .vdb file, all of whose grids it gets. Their voxels are read when a render needs
     * them, so the file must stay. */
    const char *file;
    cleave_item shader;  /* With none, it gets a Principled Volume that reads "density". */
    bool full_precision; /* Else a grid of one component takes 16 bits a voxel. */
    bool world_units;    /* Else densities are for a unit of the object's own length. */
    float clipping;      /* Above 0, its box holds only the voxels of a greater magnitude. */
    float step_size;     /* For ray marching; 0 means a voxel. */
    /* With motion blur: how far one unit of the grid "velocity" carries while the shutter is open,
     * and how many shutters after its middle the grids hold. */
    float velocity_scale, velocity_delay;
} cleave_volume;

CLEAVE_API cleave_item cleave_add_volume(cleave_scene *scene, const cleave_volume *volume,
                                         cleave_error *error);

/* Either a grid of a .vdb file, or values. A voxel's value lies at its whole-numbered index. */
typedef struct cleave_grid {
    size_t size;
    const char *file;
    const char *source; /* Its name in the file, if that is another. */
    /* A box of `resolution` voxels from index zero; or else `leaf_count` cubes of 8 x 8 x 8, each
     * at three `origins`, which are multiples of 8. Components are the fastest, then x, y and z. */
    const float *values;
    int components; /* 1, 3, or 4 for a colour and its alpha; 0 means 1. */
    uint32_t resolution[3];
    size_t leaf_count;
    const int32_t *origins;
    float background[4];    /* The value everywhere else. */
    const float *transform; /* Twelve floats, from indices to the object's space; or NULL. */
} cleave_grid;

/* Adds or replaces the grid that shaders read as the attribute `name`. */
CLEAVE_API bool cleave_set_grid(cleave_scene *scene, cleave_item volume, const char *name,
                                const cleave_grid *grid, cleave_error *error);

#ifdef __cplusplus
}
#endif

#endif

/* Volumes, and the grids that bound their density. */
#ifndef CLEAVE_KERNEL_DATA_VOLUME_H
#define CLEAVE_KERNEL_DATA_VOLUME_H

#include "kernel/data/scalars.h"

enum { VOLUME_LIMIT = 0xffff, VOLUME_STACK_SIZE = 8, CONSTANT_LOBE_LIMIT = 2 };

/* Entries of `volumes`, 16 bits each from the low end, and then zeros. Held in two integers, since
 * a GPU cannot index its registers. With FEATURE_VOLUME_SETS they are coded as in volume_set.h. */
typedef struct VolumeStack {
    ulong low, high;
} VolumeStack;

enum {
    VOLUME_CONSTANT = 1 << 0, /* Its coefficients and lobes are in VolumeData, so no shader runs. */
    VOLUME_EMITS = 1 << 1,    /* It was seen to, where it is constant or by probing. */
    VOLUME_DENSE = 1 << 2,    /* Most rays that go through the middle of it collide. */
    VOLUME_READS_RAY = 1 << 3, /* It depends on the ray or its time, so the grid is only a hint. */
    VOLUME_FIXED_PHASE = 1 << 4,  /* Its lobes are in VolumeData, but for a factor that varies. */
    VOLUME_VOXELS = 1 << 5,       /* Its object has voxel grids. */
    VOLUME_VOXELS_ALONE = 1 << 6, /* Its shader reads nothing else. */
    VOLUME_ADVECTED = 1 << 7,     /* A grid of velocities blurs it. */
    VOLUME_PROPORTIONAL = 1 << 8, /* It is dense and grey, and one grid times a constant. */
    VOLUME_CUBIC = 1 << 9         /* That grid's filter. */
};

/* A phase function and its scattering coefficient. */
typedef struct ALIGNED ConstantLobe {
    Stored3 scattering;
    uint type; /* LOBE_ */
    float g, alpha, stretch, power;
} ConstantLobe;

/* A volume shader inside one object, or in the world. The first entry stands for no volume.
 * Coefficients are for a unit of length, and zero unless it is VOLUME_CONSTANT. */
typedef struct ALIGNED VolumeData {
    uint object;
    uint shader;
    uint flags; /* VOLUME_ */
    uint side;  /* Of its grid; 0 if it has none. */
    Stored3 extinction;
    float step; /* Without a grid, the length over which it counts as uniform. */
    Stored3 scattering;
    uint lobe_count;
    Stored3 emission;
    uint cells;     /* Where its side^3 `volume_cells` start, with x the fastest. */
    Stored3 center; /* Of its grid, in the object's space. */
    float ceiling;  /* An extinction that it never exceeds, which may be huge. */
    Stored3 scale;  /* Cells a unit of length. In the world, each cell outwards is twice as long. */
    float cell_density; /* A factor for its cells, which instances of voxel grids share. */
    ConstantLobe lobes[CONSTANT_LOBE_LIMIT];
    /* With VOLUME_PROPORTIONAL: */
    Stored3 albedo;
    float unit_extinction; /* Where the grid is 1. */
    uint voxels;           /* Where the grid is. */
} VolumeData;

/* What probing found of the extinction in and around one cell.
 *
 * The low word is a float, the control: a constant that is close to the extinction. With
 * CELL_UNIFORM it is the extinction, and the high word has four bits for each octant of directions,
 * by their signs with x the lowest: how many cells further that way are all the same as this one.
 * Otherwise the high word is the top halves of two floats: first the majorant, which is not zero
 * where anything emits, and then the residual, how far the extinction strays from the control. */
typedef ulong VolumeCell;

#define CELL_UNIFORM 0x80000000U

enum { CELL_SKIP_BITS = 4, CELL_SKIP_LIMIT = (1 << CELL_SKIP_BITS) - 1 };

#endif

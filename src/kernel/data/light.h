/* Lights, the tree that chooses among them, and the map that samples the world. */
#ifndef CLEAVE_KERNEL_DATA_LIGHT_H
#define CLEAVE_KERNEL_DATA_LIGHT_H

#include "kernel/data/enums.h"
#include "kernel/data/scalars.h"

enum {
    /* The low bits are the RAY_ types that see the light. */
    LIGHT_HITTABLE = 1 << 8, /* Scattered rays find it too, so its samples need MIS. */
    LIGHT_CASTS_SHADOW = 1 << 9,
    LIGHT_SPHERE = 1 << 10, /* A point or spot is a ball; else a disc that faces its viewer. */
    LIGHT_ELLIPSE = 1 << 11,
    LIGHT_RUNS_SHADER = 1 << 12, /* `radiance` is yet to be multiplied by its shader's emission. */
    LIGHT_FRONT = 1 << 13,       /* The sides of a triangle that are sampled. */
    LIGHT_BACK = 1 << 14,
    LIGHT_CAUSTIC = 1 << 15,  /* It casts shadow caustics. */
    LIGHT_INSTANCE = 1 << 17, /* All triangles of one shader, in a mesh that objects share. */
    LIGHT_BY_AREA = 1 << 18,  /* A caustic lamp whose power grows with its size. */
    LIGHT_UNSEEN = 1 << 16    /* Its shader reads the ray's type, and gave the compiler no light. */
};

/* A spot's three axes are
 * the rows of its map from the world, so that a scaled spot has an oval cone. */
typedef struct ALIGNED LightData {
    Stored3 position;
    uint type;
    Stored3 axis_u;
    uint flags;
    Stored3 axis_v;
    uint max_bounces;
    Stored3 radiance;  /* Of a light without size: its intensity, or a sun's irradiance. */
    uint trail;        /* The children that lead to it from the tree's root, two bits each. */
    Stored3 direction; /* The way that it shines. */
    uint object;
    /* Point and spot: radius. Area: half sides. Triangle: the radius of its bounds. Sun: the
     * height of its cap, 1 - cos(radius). */
    float size[2];
    /* Spot: the cosine of its half angle, and the slope of its edge. Area: the tangent of half its
     * spread (0 when it has no limit), and the factor that keeps its power. */
    float falloff[2];
    uint shader;
    uint primitive; /* For an instance, the root of the tree that chooses among its triangles. */
    float shader_estimate; /* About what its shader multiplies `radiance` by. */
    float irradiance;      /* About what a sun or the world gives; 0 if it is not sampled. */
} LightData;

enum {
    LIGHT_TREE_WIDTH = 4,
    LIGHT_TREE_DEPTH = 16, /* A trail fits in a word. */

    /* A link is the index of a node or of a light, and these. */
    LINK_INDEX = (1 << 28) - 1,
    LINK_LIGHT = 1 << 28,
    LINK_GUESSED = 1 << 29 /* Some light below has a power that is only a guess. */
};

/* Four clusters of lights, one to a lane. Each stands for a ball that shines with the intensity
 *     omni + lobe x saturate(1 + slope x (cosine to its axis + blur / distance - 1)).
 * A word with two names holds two bfloat16s, the first in its high half. */
typedef struct ALIGNED LightNode {
    float x[LIGHT_TREE_WIDTH], y[LIGHT_TREE_WIDTH], z[LIGHT_TREE_WIDTH];
    uint axis_x_y[LIGHT_TREE_WIDTH];
    uint radius_axis_z[LIGHT_TREE_WIDTH]; /* The radius is negative if the lobe is two-sided. */
    uint slope_blur[LIGHT_TREE_WIDTH];
    uint omni_lobe[LIGHT_TREE_WIDTH]; /* 0 in a lane that is not used. */
    uint link[LIGHT_TREE_WIDTH];
} LightNode;

/* An object's `lights` is where its part of `light_of_primitive` starts, which has a light or NONE
 * for each triangle. With this bit it has two words: the object's first light, and the start of its
 * mesh's table. That has two for each triangle: its light, counted from the first, or NONE; and its
 * trail in that light's tree. */
#define LIGHTS_INSTANCED 0x80000000U

/* A box of the BVH of the lamps that rays can hit. Nodes are in depth-first order. */
typedef struct ALIGNED LampNode {
    Stored3 low;
    uint next; /* The first node that is not below it. */
    Stored3 high;
    uint light; /* NONE in an inner node. */
} LampNode;

/* The world's map is a quadtree over an equal-area square, stored level after level, in rows.
 * A cell holds the probabilities of its four quarters. */
typedef struct ALIGNED WorldCell {
    float share[4];
} WorldCell;

static inline uint world_cell_index(uint level, uint x, uint y)
{
    return (0x55555555U & ((1U << (2 * level)) - 1)) + (y << level) + x;
}

enum { GUIDE_LEVELS = 4, GUIDE_CELLS = 1 + 4 + 16 + 64, GUIDE_DEPTH_LIMIT = 10 };

/* The shares of the cell that follows a guide's. */
enum {
    REGION_SUN_SHARE, /* Of the world's samples. */
    REGION_OPENNESS   /* How much of the world's light gets there; about 1 in the open. */
};

/* After the map, each region of space has its own version of the first GUIDE_LEVELS, weighted by
 * how well the region sees each cell, and then one cell of REGION_ values. */
static inline uint world_guide_index(uint levels, uint region)
{
    return world_cell_index(levels, 0, 0) + region * (GUIDE_CELLS + 1);
}

/* Regions are the leaves of a complete k-d tree. The root is 1; node i has 2i and 2i + 1. */
typedef struct __attribute__((aligned(8))) RegionSplit {
    uint axis;
    float position;
} RegionSplit;

/* `lights` is the suns, then the world, whether it is sampled or not, and then the rest. */
typedef struct LightParams {
    uint count; /* Of those that are sampled. */
    uint only;  /* The sampled light, when there is just one. */
    uint sun_count;
    uint root; /* The link to the tree's first node. */
    uint lamp_nodes;
    uint lamps_seen_by; /* The rays that can hit some point, spot or area light. */
    uint links_shadows; /* Some emitter is shadowed by only some sets. */
} LightParams;

/* What a sun's or the world's shadow caustic competes with: see integrator/caustic_odds.h. */
typedef struct RivalLights {
    /* The lamps and glowing meshes, as one. */
    Stored3 center;
    float radius;
    Stored3 axis;      /* Zero if it faces every viewer. */
    float axis_spread; /* The angle within which their own axes lie. */
    float cone;        /* The angle from those at which their light ends. */
    float intensity;
    uint lamps;

    float world;     /* Its irradiance as Cycles has it; 0 if that would not sample it. */
    float even_odds; /* Of each light when Cycles' light tree is off; else 0. */
} RivalLights;

typedef struct WorldParams {
    uint shader;
    uint visibility;
    uint volume;       /* Its entry in `volumes`, or 0. */
    uint levels;       /* Of the map, which is 2^levels cells wide; 0 when it is not sampled. */
    uint region_depth; /* Of the tree of regions; 0 when there is none. */
    uint transparent;
    float transparent_roughness; /* Glass up to this alpha shows the film through it; else -1. */
    /* A sky's sun is sampled apart from the map, which leaves it out. */
    Stored3 sun_direction;
    float sun_cap;
    float sun_power; /* As a part of the world's. */
    float sun_share; /* Of the samples, where there are no regions; 0 without a sun. */
} WorldParams;

#endif

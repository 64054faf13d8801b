/* What kind of ray a path is following, and what has happened to it. */
#ifndef CLEAVE_KERNEL_DATA_RAY_FLAGS_H
#define CLEAVE_KERNEL_DATA_RAY_FLAGS_H

enum {
    /* The low bits are those of an object's `visibility`. A transmitted ray is also diffuse or
     * glossy for the Light Path node, but only RAY_TRANSMIT decides what it sees. */
    RAY_CAMERA = 1 << 0,
    RAY_TRANSMIT = 1 << 1,
    RAY_DIFFUSE = 1 << 2,
    RAY_GLOSSY = 1 << 3,
    RAY_VOLUME_SCATTER = 1 << 4,
    RAY_SHADOW = 3 << 5,
    RAY_VISIBILITY = 127,

    RAY_REFLECT = 1 << 7,
    RAY_SINGULAR = 1 << 8,    /* From a perfectly sharp lobe. */
    RAY_TRANSPARENT = 1 << 9, /* Passed through a surface since it last scattered. */
    RAY_EMISSION = 1 << 10,   /* Not traced: a sampled light's shader is being run. */
    RAY_KIND = (1 << 11) - 1, /* What each scattering event replaces. */

    PATH_SKIP_MIS = 1 << 11,         /* No light sample could have chosen this ray. */
    PATH_DIFFUSE_ANCESTOR = 1 << 12, /* It has scattered diffusely, so sharp lobes are caustics. */
    PATH_EMISSION_ONLY = 1 << 13,    /* Out of bounces: it only gathers emission. */
    PATH_TRANSPARENT_BACKGROUND = 1 << 14, /* What it misses is the film's transparency. */
    PATH_MIS_TWO_SIDED = 1 << 15,   /* Where it last scattered, lights counted from every side. */
    PATH_NO_TRANSPARENCY = 1 << 16, /* Out of transparent bounces: the next surface ends it. */
    PATH_SUBSURFACE = 1 << 17,      /* It is under a surface, or just coming out. */
    PATH_FAST_GI = 1 << 18,         /* A short ray, after which the world stands in for bounces. */
    PATH_SHADED_SHADOW = 1 << 19,   /* A shadow ray that needs shaders even if it hits nothing. */
    PATH_HIT_CATCHER = 1 << 20,     /* The camera has seen a shadow catcher along it. */
    PATH_CATCHER_ONLY = 1 << 21, /* A sample's second path: once caught, it sees only catchers. */
    PATH_CATCHER_FLAGS = PATH_HIT_CATCHER | PATH_CATCHER_ONLY,

    PATH_FLAG_BITS = 22, /* The split kernel keeps the path's step above these. */

    /* Only in a ShadePoint: it is on a shadow caustic's way, where no node traces rays. */
    POINT_IN_CAUSTIC = 1 << PATH_FLAG_BITS
};

#endif

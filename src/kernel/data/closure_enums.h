/* The values of the closure nodes' enumerated settings. */
#ifndef CLEAVE_KERNEL_DATA_CLOSURE_ENUMS_H
#define CLEAVE_KERNEL_DATA_CLOSURE_ENUMS_H

enum {
    DISTRIBUTION_BECKMANN,
    DISTRIBUTION_GGX,
    DISTRIBUTION_MULTI_GGX,
    DISTRIBUTION_ASHIKHMIN_SHIRLEY
};

enum { METAL_F82, METAL_CONDUCTOR };

enum { SHEEN_ASHIKHMIN, SHEEN_MICROFIBER };

enum {
    SUBSURFACE_BURLEY,
    SUBSURFACE_RANDOM_WALK,
    SUBSURFACE_RANDOM_WALK_SKIN,
    SUBSURFACE_RANDOM_WALK_LEGACY
};

enum { HAIR_CHIANG, HAIR_HUANG };

enum { HAIR_BY_COLOR, HAIR_BY_MELANIN, HAIR_BY_ABSORPTION };

enum { PHASE_HENYEY_GREENSTEIN, PHASE_FOURNIER_FORAND, PHASE_DRAINE, PHASE_RAYLEIGH, PHASE_MIE };

/* The most lobes that one node adds. Nodes that are not named here add one. */
enum {
    SUBSURFACE_LOBES = 2, /* Channels with no radius become diffuse. */
    MIE_LOBES = 2,
    /* The Principled BSDF adds one lobe for each of sheen, coat, metal, transmission, specular,
     * subsurface and diffuse that is in use, one more for a thin wall's transmission, and one more
     * for subsurface. */
    PRINCIPLED_LOBES = 9
};

#endif

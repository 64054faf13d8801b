/* One scattering lobe. Lobes live in memory, where a GPU pays for each word that is touched and
 * for no other, so builders write only the fields that their type reads.
 *
 * Throughout this folder `wo` points towards the viewer, `wi` towards the light, and `wm` is a
 * microfacet's normal. A delta lobe is perfectly sharp, so it can be sampled but not evaluated. */
#ifndef CLEAVE_KERNEL_CLOSURE_LOBE_H
#define CLEAVE_KERNEL_CLOSURE_LOBE_H

#include "kernel/data/closure_enums.h"
#include "kernel/geometry/shade_point.h"

/* The low bits of a lobe's `kind`. */
enum {
    LOBE_LAMBERT,
    LOBE_GGX,
    LOBE_BECKMANN,
    LOBE_ASHIKHMIN_SHIRLEY,
    LOBE_OREN_NAYAR,
    LOBE_SHEEN,
    LOBE_VELVET,
    LOBE_TOON,
    LOBE_HAIR,
    LOBE_CHIANG_HAIR,
    LOBE_HUANG_HAIR,
    LOBE_SUBSURFACE,
    LOBE_RAY_PORTAL,
    LOBE_DRAINE, /* Henyey-Greenstein and Rayleigh are special cases. */
    LOBE_FOURNIER_FORAND,
    LOBE_TYPE = 15
};

/* The rest of `kind`. */
enum {
    LOBE_NON_DELTA = 1 << 4, /* It has a value in given directions, so light sampling serves it. */
    LOBE_DIFFUSE = 1 << 5,   /* For passes, light visibility and bump shadowing. */
    LOBE_REFLECTS = 1 << 6,
    LOBE_REFRACTS = 1 << 7, /* Also of hair that light passes through. */
    LOBE_FLIPPED = 1 << 8,  /* A reflection, mirrored to the far side of the surface. */
    LOBE_BUMPED = 1 << 9,   /* Its normal is not the point's. */
    LOBE_ANISOTROPIC = 1 << 10,
    LOBE_MULTISCATTER = 1 << 11, /* Its weight includes the light that microfacets scatter again. */

    /* The microfacets' Fresnel term. With none of the first three, they take no light away. */
    LOBE_DIELECTRIC = 1 << 12,
    LOBE_F82 = 1 << 13,
    LOBE_CONDUCTOR = 1 << 14,
    LOBE_THIN_FILM = 1 << 15
};

typedef struct Microfacet {
    Stored3 f0; /* Reflectance at normal incidence; a conductor's real index. */
    float alpha_x;
    /* What refraction lets through; the F82 model's dip; a conductor's imaginary index. */
    Stored3 tint;
    float eta; /* The far side's index over the near side's. */
    Stored3 tangent;
    float alpha_y; /* This and the tangent only with LOBE_ANISOTROPIC. */
    float film_thickness, film_eta;
} Microfacet;

typedef struct OrenNayar {
    Stored3 multiple; /* The multiple-scattering term, but for the light's own factor. */
    float roughness;
} OrenNayar;

typedef struct Sheen {
    Stored3 tangent;   /* Towards the viewer. */
    float scale, lean; /* Of the linearly transformed cosine. */
} Sheen;

typedef struct Toon {
    float size, smooth; /* Radians. */
} Toon;

/* The lobe's normal is that of the surface for LOBE_HAIR, and an axis across the fibre for the
 * other two. */
typedef struct Hair {
    Stored3 tangent;
    float tilt;         /* Of the cuticle's scales, in radians. */
    Stored3 absorption; /* For each radius of the fibre. */
    float eta;
    float along, around; /* Roughness; Chiang's are a variance and a logistic scale. */
    float offset;        /* Of the hit from the fibre's axis, -1 to 1. */
    float primary;       /* Chiang: `along` for the first reflection. Huang: minor axis. */
    Stored3 gains;       /* Huang: of the R, TT and TRT paths. */
    float half_pixel;    /* Huang: a pixel's half width, on the scale of `offset`. */
} Hair;

typedef struct Subsurface {
    Stored3 radius; /* 0 in a channel whose weight is 0. */
    uint method;    /* SUBSURFACE_ */
    Stored3 albedo;
    float anisotropy;
    float eta, alpha; /* Of the refraction by which a walk enters. */
} Subsurface;

typedef struct RayPortal {
    Stored3 position, direction;
} RayPortal;

typedef struct Phase {
    float g, alpha;       /* Draine's. */
    float stretch, power; /* Fournier-Forand's. */
} Phase;

typedef struct ALIGNED Lobe {
    Stored3 weight;
    float sample_weight; /* Its chance of being sampled, before normalising: about its albedo. */
    Stored3 normal;
    uint kind;
    union {
        Microfacet microfacet;
        OrenNayar oren_nayar;
        Sheen sheen;
        float velvet_sigma;
        Toon toon;
        Hair hair;
        Subsurface subsurface;
        RayPortal portal;
        Phase phase;
    } as;
} Lobe;

/* BSDF x cosine, without the lobe's weight, and the pdf of the lobe's own samples. */
typedef struct LobeValue {
    float3 value;
    float pdf;
} LobeValue;

typedef struct LobeSample {
    float3 direction;
    uint ray_flags; /* 0 when sampling failed. */
    LobeValue own;  /* Only where evaluation cannot give it: for delta lobes, and for hair. */
} LobeSample;

INLINE uint lobe_type(uint kind)
{
    return kind & LOBE_TYPE;
}

INLINE LobeValue lobe_value(float3 value, float pdf)
{
    const LobeValue result = {value, pdf};
    return result;
}

INLINE LobeValue no_lobe_value(void)
{
    return lobe_value(splat3(0), 0.0f);
}

INLINE LobeSample lobe_sample_towards(float3 direction, uint ray_flags)
{
    const LobeSample sample = {direction, ray_flags, no_lobe_value()};
    return sample;
}

#endif

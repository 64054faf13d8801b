/* What a scene asks of a device's programs, so that each is built with no more than it runs. */
#ifndef CLEAVE_COMPILED_REQUIREMENTS_H
#define CLEAVE_COMPILED_REQUIREMENTS_H

#include "kernel/data/features.h"

#include <stdbool.h>
#include <stdint.h>

enum { OP_SET_WORDS = 2 };

/* Some shader programs, as far as an interpreter must be built for them. */
typedef struct OpSet {
    uint64_t opcodes[OP_SET_WORDS]; /* A bit for each. */
    uint32_t stack_slots;
} OpSet;

/* Shader programs by where the split kernel runs them. */
typedef enum OpSetKind {
    /* Closures, and the values of simple materials, for each class of surface. */
    OPS_BASIC_SURFACE = SURFACE_BASIC,
    OPS_LAYERED_SURFACE = SURFACE_LAYERED,
    OPS_RARE_SURFACE = SURFACE_RARE,
    OPS_NODES,     /* The values of other materials. */
    OPS_RAY_NODES, /* The same, for those that trace rays. */
    OPS_OPACITY,   /* Emission and opacity, AOVs and displacement. */
    OPS_VOLUME,
    /* Two parts of OPS_OPACITY. */
    OPS_LIGHTS, /* Of lamps and the world. */
    OPS_TRANSPARENCY,
    OPS_CASTERS, /* Whole surface programs, of the objects that cast shadow caustics. */
    OP_SET_KINDS
} OpSetKind;

/* The materials of one class of surface. */
typedef struct SurfaceNeeds {
    uint64_t features; /* Of FEATURE_MATERIALS. */
    uint32_t lobes;
} SurfaceNeeds;

typedef struct Requirements {
    uint64_t features;
    uint32_t lobes;       /* At one point, at most; at least 1. */
    uint32_t node_values; /* The most floats that a node stage hands to the surface stage. */
    OpSet op_sets[OP_SET_KINDS];
    SurfaceNeeds surfaces[SURFACE_CLASSES];
    SurfaceNeeds casters;
    bool links_shadows;
} Requirements;

bool op_set_has(const OpSet *set, uint32_t opcode);
void op_set_insert(OpSet *set, uint32_t opcode);
uint32_t op_set_size(const OpSet *set);

/* Makes `set` cover `added` too. */
void op_set_add(OpSet *set, const OpSet *added);
void surface_needs_add(SurfaceNeeds *needs, SurfaceNeeds added);
void requirements_add(Requirements *needs, const Requirements *added);

/* Whether the instruction is usually found in sets of this kind. Only a surface program that is too
 * large to be split brings any other, into OPS_RARE_SURFACE. */
bool op_belongs_in(OpSetKind kind, uint32_t opcode);

/* The most that a material of a class may need. */
SurfaceNeeds surface_class_limits(uint32_t surface_class);

#endif

/* The 4-wide bounding volume hierarchy that every device traces. */
#ifndef CLEAVE_KERNEL_DATA_BVH_H
#define CLEAVE_KERNEL_DATA_BVH_H

#include "kernel/data/scalars.h"

/* A child is a node's index, or BVH_LEAF with the index of the leaf's first primitive. */
#define BVH_LEAF 0x80000000U

enum { BVH_WIDTH = 4, BVH_STACK_SIZE = 128 };

/* Child boxes are bytes on a grid: origin + byte x step. Each word holds one side of all four
 * children. An unused child has an inside-out box, and repeats the first
 * in case rounding lets a ray in. */
typedef struct ALIGNED BvhNode {
    Stored3 origin;
    float step_x;
    uint low_x, high_x, low_y, high_y;
    uint low_z, high_z;
    float step_y, step_z;
    uint child[BVH_WIDTH];
} BvhNode;

enum {
    PRIM_PIECE = 1 << 7,   /* Of a curve: one straight piece, and not a whole segment. */
    PRIM_KIND_SHIFT = 8,   /* A PRIMITIVE_ type, above the visibility bits. */
    PRIM_MOTION = 1 << 10, /* Its vertices depend on the time. */
    PRIM_LAST = 1 << 11,   /* Of its leaf. */
    PRIM_TRANSPARENT_SHADOW = 1 << 12,      /* Its shader decides what shadow it casts. */
    PRIM_EMISSIVE_OR_TRANSPARENT = 1 << 13, /* Its shader may emit, or let a path through. */
    PRIM_SHADER_SHIFT = 16 /* The low bits of its shader's index, to sort hits by. */
};

enum {
    CURVE_UNITS = 127,
    MAX_PIECES = 32,  /* Of a segment. */
    SHORT_CURVE = 32, /* The most segments of a curve that is not long. */
    PIECE_TAPER = 2047,
    PIECE_NUMBER_SHIFT = 24
};

/* In a piece's c.y, and then in its c.z. Bit 30 stays clear, so that neither is a NaN. */
#define PIECE_GROWS 0x20000000U
#define PIECE_OF_LONG_CURVE 0x80000000U
#define PIECE_RIBBON 0x20000000U
#define PIECE_STRAIGHT 0x80000000U

/* What a leaf holds: a triangle with its corners, or another kind of primitive. An instance has
 * its BVH's root as `primitive`.
 *
 * A curve's segment has its chord in a and b, and in c.x how far the curve strays from that. The
 * rest is in CURVE_UNITS of c.x: its low byte is the radius, and the low bytes of c.y and c.z are
 * the offsets of the two Bezier handles from the chord, plus CURVE_UNITS.
 *
 * A piece has its ends in a and b, and the larger radius in c.x, whose PIECE_TAPER bits are the
 * smaller one's share of it. The low bytes of c.y and c.z are the curve's directions at the ends,
 * plus CURVE_UNITS. Above them are its number in the segment and that of the last, and flags. */
typedef struct ALIGNED BvhPrimitive {
    Stored3 a;
    uint primitive;
    Stored3 b;
    uint flags;
    Stored3 c;
    uint object;
} BvhPrimitive;

#endif

/* The compiled scene as the kernel sees it. */
#ifndef CLEAVE_KERNEL_SCENE_H
#define CLEAVE_KERNEL_SCENE_H

#include "kernel/data/arrays.h"
#include "kernel/data/params.h"
#include "kernel/platform/platform.h"

/* FETCH(scene, array, index) is one element of a paged array; its neighbours may be in another
 * buffer. The host defines PAGE_SHIFT, the log2 of the bytes in a page, only when it pages. A page
 * holds as many elements as it would if their size were rounded up to a power of two. */
#ifdef PAGE_SHIFT
#define PAGES MAX_PAGES
#define PAGE_ITEMS(size) ((uint)(((ulong)1 << PAGE_SHIFT) >> (32 - clz((uint)(size)-1))))
#define FETCH(scene, array, index)                                       \
    ((scene)->array[(uint)(index) / PAGE_ITEMS(sizeof **(scene)->array)] \
                   [(uint)(index) % PAGE_ITEMS(sizeof **(scene)->array)])
#else
#define PAGES 1
#define FETCH(scene, array, index) ((scene)->array[0][index])
#endif

#define WHOLE_MEMBER(type, name) GLOBAL const type *name;
#define PAGED_MEMBER(type, name) GLOBAL const type *name[PAGES];

typedef struct KernelScene {
    CONSTANT const Params *params;
    SCENE_ARRAYS(WHOLE_MEMBER, PAGED_MEMBER)
    GLOBAL FilmSum *film;
    Tile tile;
    GLOBAL uint *tile_cache; /* Of paged textures. */
#if IS_NATIVE
    TileLoader tile_loader;
#endif
} KernelScene;

#endif

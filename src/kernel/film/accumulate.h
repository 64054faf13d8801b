/* Finding a pixel's sums in the film, and adding to them. */
#ifndef CLEAVE_KERNEL_FILM_ACCUMULATE_H
#define CLEAVE_KERNEL_FILM_ACCUMULATE_H

#include "kernel/math/vector.h"
#include "kernel/scene.h"

INLINE GLOBAL FilmSum *film_pixel(const KernelScene *scene, uint pixel)
{
    const uint x = (pixel & 0xffffU) - scene->tile.x;
    const uint y = (pixel >> 16) - scene->tile.y;
    return scene->film + (ulong)(y * scene->tile.width + x) * scene->params->film.stride;
}

/* Here and below, a value must not be a NaN. */
INLINE FilmSum film_fixed_point(float value)
{
    return (FilmSum)(clamp(value, -FILM_LARGEST, FILM_LARGEST) * FILM_ONE + copysign(0.5f, value));
}

INLINE void film_add(GLOBAL FilmSum *sum, float value)
{
    if (value != 0.0f) {
        accumulate(sum, film_fixed_point(value));
    }
}

INLINE void film_add3(GLOBAL FilmSum *sums, float3 color)
{
    if (!is_zero3(color)) {
        accumulate(sums, film_fixed_point(color.x));
        accumulate(sums + 1, film_fixed_point(color.y));
        accumulate(sums + 2, film_fixed_point(color.z));
    }
}

INLINE bool film_has(const KernelScene *scene, uint pass)
{
    return scene->params->film.offset[pass] != NONE;
}

/* The film must have the pass. */
INLINE GLOBAL FilmSum *film_pass(const KernelScene *scene, uint pixel, uint pass)
{
    return film_pixel(scene, pixel) + scene->params->film.offset[pass];
}

/* These two do nothing if the film lacks the pass, or the value is not finite. */
INLINE void film_add_number(const KernelScene *scene, uint pixel, uint pass, float value)
{
    if (film_has(scene, pass) && is_finite(value)) {
        film_add(film_pass(scene, pixel, pass), value);
    }
}

MAYBE_INLINE void film_add_vector(const KernelScene *scene, uint pixel, uint pass, float3 value)
{
    if (film_has(scene, pass) && is_finite(sum3(value))) {
        film_add3(film_pass(scene, pixel, pass), value);
    }
}

#endif

/* Rectangular and elliptical lights, whose spread may be narrowed as by a honeycomb grid. */
#ifndef CLEAVE_KERNEL_LIGHT_AREA_H
#define CLEAVE_KERNEL_LIGHT_AREA_H

#include "kernel/light/sample.h"
#include "kernel/light/spherical_triangle.h"

/* The rectangle that holds all of the light that can reach a point. It is in `frame`, with the
 * point at the origin and the light in the plane z = height. */
typedef struct AreaView {
    Frame frame;
    float2 center, low, high;
    float height;       /* Not positive when no light reaches the point. */
    float2 halves;      /* The solid angles of its two triangles, or zeros to sample by area. */
    bool whole_ellipse; /* Sample the ellipse itself. */
} AreaView;

INLINE Corners area_half(const AreaView *view, bool second)
{
    const float3 far_corner = normalize3(vec3(view->high.x, view->high.y, view->height));
    const float3 side = normalize3(vec3(second ? view->low.x : view->high.x,
                                        second ? view->high.y : view->low.y, view->height));
    Corners seen = {normalize3(vec3(view->low.x, view->low.y, view->height)), side, far_corner};
    if (second) {
        seen.b = far_corner;
        seen.c = side;
    }
    return seen;
}

INLINE AreaView area_view(GLOBAL const LightData *light, float3 from)
{
    const Frame frame = {LOAD3(light->axis_u), LOAD3(light->axis_v), -LOAD3(light->direction)};
    const float3 center = frame_to_local(frame, LOAD3(light->position) - from);
    const float2 size = vec2(light->size[0], light->size[1]);
    const float reach = light->falloff[0] > 0.0f ? center.z * light->falloff[0] : FLT_MAX;
    AreaView view = {frame,
                     center.xy,
                     fmax(center.xy - size, vec2(-reach, -reach)),
                     fmin(center.xy + size, vec2(reach, reach)),
                     center.z,
                     vec2(0, 0),
                     false};
    const float2 extent = view.high - view.low;
    if (extent.x <= 0.0f || extent.y <= 0.0f || view.height <= 0.0f) {
        view.height = 0;
        return view;
    }
    view.whole_ellipse = (light->flags & LIGHT_ELLIPSE) &&
                         extent.x * extent.y > PI_F * size.x * size.y &&
                         dot(center, center) > 4.0f * dot(size, size);
    if (!view.whole_ellipse) {
        const float2 halves =
            vec2(solid_angle(area_half(&view, false)), solid_angle(area_half(&view, true)));
        if (halves.x > 0.0f && halves.y > 0.0f && halves.x + halves.y > MIN_SOLID_ANGLE) {
            view.halves = halves;
        }
    }
    return view;
}

/* The light from `place` on its plane, which is within the view's rectangle. */
INLINE LightSample area_light_from(GLOBAL const LightData *light, const AreaView *view,
                                   float2 place)
{
    const float2 size = vec2(light->size[0], light->size[1]);
    const float2 relative = (place - view->center) / size;
    if ((light->flags & LIGHT_ELLIPSE) && dot(relative, relative) > 1.0f) {
        return no_light();
    }
    float3 radiance = LOAD3(light->radiance);
    if (light->falloff[0] > 0.0f) {
        radiance *=
            fmax(light->falloff[0] - length(place) / view->height, 0.0f) * light->falloff[1];
    }
    const float3 offset = vec3(place.x, place.y, view->height);
    const float distance = sqrt(dot(offset, offset));
    const float2 extent = view->high - view->low;
    const float area = view->whole_ellipse ? PI_F * size.x * size.y : extent.x * extent.y;
    const float pdf = view->halves.x > 0.0f ? fast_divide(1.0f, view->halves.x + view->halves.y)
                                            : fast_divide(square(distance), area) *
                                                  fast_divide(distance, view->height);
    return light_sample_of(frame_to_world(view->frame, offset / distance), radiance, distance, pdf);
}

INLINE LightSample area_light_sample(GLOBAL const LightData *light, float3 from, float2 random)
{
    const AreaView view = area_view(light, from);
    if (view.height <= 0.0f) {
        return no_light();
    }
    float2 place = mix(view.low, view.high, random);
    if (view.whole_ellipse) {
        place = view.center + warp_disk(random) * vec2(light->size[0], light->size[1]);
    } else if (view.halves.x > 0.0f) {
        const float swept = random.x * (view.halves.x + view.halves.y);
        const bool second = swept > view.halves.x;
        const float3 seen = sample_spherical_triangle(
            area_half(&view, second), second ? swept - view.halves.x : swept, random.y);
        place = fmin(fmax(seen.xy * safe_divide(view.height, seen.z), view.low), view.high);
    }
    return area_light_from(light, &view, place);
}

INLINE LightSample area_light_intersect(GLOBAL const LightData *light, float3 from,
                                        float3 direction)
{
    const Frame frame = {LOAD3(light->axis_u), LOAD3(light->axis_v), -LOAD3(light->direction)};
    const float3 center = frame_to_local(frame, LOAD3(light->position) - from);
    const float3 seen = frame_to_local(frame, direction);
    const float2 place = seen.xy * safe_divide(center.z, seen.z);
    if (seen.z <= 0.0f || fabs(place.x - center.x) > light->size[0] ||
        fabs(place.y - center.y) > light->size[1]) {
        return no_light();
    }
    const AreaView view = area_view(light, from);
    const float2 inside = fmin(place - view.low, view.high - place);
    return view.height > 0.0f && fmin(inside.x, inside.y) >= 0.0f
               ? area_light_from(light, &view, place)
               : no_light();
}

#endif

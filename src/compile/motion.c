/* Decomposes moving transforms into keys that interpolate well, and bounds what they sweep. */
#include "compile/motion.h"

#include "compiled/stored.h"

enum { TRANSFORM_FLOATS = 12, TIMES_PER_STEP = 32 };

bool motion_blurs(const Scene *scene, const FloatArray *motion)
{
    for (size_t i = TRANSFORM_FLOATS; scene->integrator.motion_blur && i < motion->count; i++) {
        if (motion->items[i] != motion->items[i % TRANSFORM_FLOATS]) {
            return true;
        }
    }
    return false;
}

/* The rotation nearest to a map: averaging with its inverse transpose converges to the orthogonal
 * factor of its polar decomposition (Shoemake and Duff 1992). A mirror is left to the stretch. */
static Transform nearest_rotation(Transform map)
{
    for (int step = 0; step < 64; step++) {
        const Transform inverse = transform_inverse(&map);
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++) {
                map.m[row][column] = 0.5f * (map.m[row][column] + inverse.m[column][row]);
            }
            map.m[row][3] = 0;
        }
    }
    const float side = transform_determinant(&map) < 0 ? -1.0f : 1.0f;
    const Transform flip = transform_scaling((Vec3){side, side, side});
    return transform_multiply(&map, &flip);
}

/* Shepperd 1978: each row is the quaternion times one of its parts; take the longest. */
static void quaternion_of(const Transform *rotation, float quaternion[4])
{
    const float(*m)[4] = rotation->m;
    const float rows[4][4] = {
        {1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0], m[2][1] - m[1][2]},
        {m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1], m[0][2] - m[2][0]},
        {m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2], m[1][0] - m[0][1]},
        {m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1], 1 + m[0][0] + m[1][1] + m[2][2]}};
    int best = 0;
    for (int i = 1; i < 4; i++) {
        best = rows[i][i] > rows[best][best] ? i : best;
    }
    for (int i = 0; i < 4; i++) {
        quaternion[i] = rows[best][i] / (2 * sqrtf(rows[best][best]));
    }
}

static MotionKey decompose(Transform map)
{
    const Transform rotation = nearest_rotation(map);
    const Transform back = transform_inverse(&rotation);
    Transform stretch = transform_multiply(&back, &map);
    for (int row = 0; row < 3; row++) {
        stretch.m[row][3] = map.m[row][3];
    }
    MotionKey key = {.stretch = store_transform(stretch)};
    quaternion_of(&rotation, key.rotation);
    return key;
}

/* A quaternion and its negative are one rotation; the nearer of them turns the short way. */
static void align_quaternion(MotionKey *key, const MotionKey *previous)
{
    float cosine = 0;
    for (int i = 0; i < 4; i++) {
        cosine += key->rotation[i] * previous->rotation[i];
    }
    for (int i = 0; i < 4 && cosine < 0; i++) {
        key->rotation[i] = -key->rotation[i];
    }
}

bool motion_append(CompiledScene *compiled, const FloatArray *motion, uint *first, uint *steps,
                   Error *error)
{
    *first = (uint)compiled->motion_keys.count;
    *steps = (uint)(motion->count / TRANSFORM_FLOATS);
    for (size_t step = 0; step < *steps; step++) {
        Transform map;
        memcpy(map.m, motion->items + step * TRANSFORM_FLOATS, sizeof map.m);
        MotionKey key = decompose(map);
        if (step) {
            align_quaternion(&key, &ARRAY_LAST(&compiled->motion_keys));
        }
        if (!ARRAY_PUSH(&compiled->motion_keys, key, error)) {
            return false;
        }
    }
    return true;
}

/* Close to the kernel's motion_at: the same rotations, though not at quite the same times. */
static Transform interpolate_keys(const MotionKey *keys, float t)
{
    float q[4];
    Transform stretch;
    for (int i = 0; i < 4; i++) {
        q[i] = keys[0].rotation[i] + (keys[1].rotation[i] - keys[0].rotation[i]) * t;
        for (int row = 0; row < 3; row++) {
            stretch.m[row][i] = keys[0].stretch.m[row][i] * (1 - t) + keys[1].stretch.m[row][i] * t;
        }
    }
    const Vec3 axis = {q[0], q[1], q[2]};
    const Transform rotation = transform_rotation(2 * atan2f(vec3_length(axis), q[3]), axis);
    Transform map = transform_multiply(&rotation, &stretch);
    for (int row = 0; row < 3; row++) {
        map.m[row][3] = stretch.m[row][3];
    }
    return map;
}

Bounds motion_bounds(const MotionKey *keys, uint steps, Bounds bounds)
{
    Bounds swept = bounds_empty();
    float margin = 0; /* Covers the arcs between moments, and the difference in timing. */
    const float reach = vec3_length(vec3_max(bounds.high, vec3_scale(bounds.low, -1)));
    for (uint step = 0; step + 1 < steps; step++) {
        float cosine = 0;
        for (int i = 0; i < 4; i++) {
            cosine += keys[step].rotation[i] * keys[step + 1].rotation[i];
        }
        for (int sample = 0; sample <= TIMES_PER_STEP; sample++) {
            const Transform map = interpolate_keys(keys + step, (float)sample / TIMES_PER_STEP);
            swept = bounds_merge(swept, transform_bounds(&map, bounds));
            for (int axis = 0; axis < 3; axis++) {
                margin = fmaxf(margin, vec3_length(transform_column(&map, axis)) * reach * 0.2f *
                                           (1.0001f - cosine));
            }
        }
    }
    return bounds_widen(swept, margin);
}

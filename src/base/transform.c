/* Builds, composes, inverts and applies affine transforms. */
#include "base/transform.h"

Transform transform_identity(void)
{
    return transform_scaling((Vec3){1, 1, 1});
}

Transform transform_translation(Vec3 offset)
{
    return (Transform){{{1, 0, 0, offset.x}, {0, 1, 0, offset.y}, {0, 0, 1, offset.z}}};
}

Transform transform_scaling(Vec3 factors)
{
    return (Transform){{{factors.x, 0, 0, 0}, {0, factors.y, 0, 0}, {0, 0, factors.z, 0}}};
}

/* Rodrigues' formula. */
Transform transform_rotation(float radians, Vec3 axis)
{
    const Vec3 a = vec3_normalize(axis);
    const float s = sinf(radians);
    const float c = cosf(radians);
    const float t = 1 - c;
    return (Transform){{{a.x * a.x * t + c, a.x * a.y * t - s * a.z, a.x * a.z * t + s * a.y, 0},
                        {a.y * a.x * t + s * a.z, a.y * a.y * t + c, a.y * a.z * t - s * a.x, 0},
                        {a.z * a.x * t - s * a.y, a.z * a.y * t + s * a.x, a.z * a.z * t + c, 0}}};
}

Transform transform_multiply(const Transform *outer, const Transform *inner)
{
    Transform product;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            double sum = column == 3 ? outer->m[row][3] : 0;
            for (int i = 0; i < 3; i++) {
                sum += (double)outer->m[row][i] * inner->m[i][column];
            }
            product.m[row][column] = (float)sum;
        }
    }
    return product;
}

static double cofactor(const Transform *transform, int row, int column)
{
    const float *a = transform->m[(row + 1) % 3];
    const float *b = transform->m[(row + 2) % 3];
    const int i = (column + 1) % 3;
    const int j = (column + 2) % 3;
    return (double)a[i] * b[j] - (double)a[j] * b[i];
}

double transform_determinant(const Transform *transform)
{
    double sum = 0;
    for (int column = 0; column < 3; column++) {
        sum += transform->m[0][column] * cofactor(transform, 0, column);
    }
    return sum;
}

/* Gives each axis of zero length a short one across the other two. */
static Transform thicken(const Transform *flat)
{
    Transform thick = *flat;
    for (int axis = 0; axis < 3; axis++) {
        if (vec3_length(transform_column(flat, axis)) == 0) {
            const Vec3 across = vec3_normalize(vec3_cross(transform_column(flat, (axis + 1) % 3),
                                                          transform_column(flat, (axis + 2) % 3)));
            for (int row = 0; row < 3; row++) {
                thick.m[row][axis] = vec3_component(across, row) * 1e-8f;
            }
        }
    }
    return transform_determinant(&thick) != 0 ? thick : transform_identity();
}

Transform transform_inverse(const Transform *transform)
{
    const Transform solid = transform_determinant(transform) != 0 ? *transform : thicken(transform);
    const double determinant = transform_determinant(&solid);
    Transform inverse;
    for (int row = 0; row < 3; row++) {
        double offset = 0;
        for (int column = 0; column < 3; column++) {
            const double entry = cofactor(&solid, column, row) / determinant;
            inverse.m[row][column] = (float)entry;
            offset -= entry * transform->m[column][3];
        }
        inverse.m[row][3] = (float)offset;
    }
    return inverse;
}

static float row_dot(const float *row, Vec3 v)
{
    return row[0] * v.x + row[1] * v.y + row[2] * v.z;
}

Vec3 transform_direction(const Transform *transform, Vec3 direction)
{
    return (Vec3){row_dot(transform->m[0], direction), row_dot(transform->m[1], direction),
                  row_dot(transform->m[2], direction)};
}

Vec3 transform_point(const Transform *transform, Vec3 point)
{
    return vec3_add(transform_direction(transform, point), transform_column(transform, 3));
}

Vec3 transform_normal(const Transform *inverse, Vec3 normal)
{
    return (Vec3){vec3_dot(transform_column(inverse, 0), normal),
                  vec3_dot(transform_column(inverse, 1), normal),
                  vec3_dot(transform_column(inverse, 2), normal)};
}

Vec3 transform_column(const Transform *transform, int column)
{
    return (Vec3){transform->m[0][column], transform->m[1][column], transform->m[2][column]};
}

Bounds transform_bounds(const Transform *transform, Bounds bounds)
{
    Bounds moved = bounds_empty();
    for (int corner = 0; corner < 8 && bounds.low.x <= bounds.high.x; corner++) {
        const Vec3 point = {corner & 1 ? bounds.high.x : bounds.low.x,
                            corner & 2 ? bounds.high.y : bounds.low.y,
                            corner & 4 ? bounds.high.z : bounds.low.z};
        moved = bounds_grow(moved, transform_point(transform, point));
    }
    return moved;
}

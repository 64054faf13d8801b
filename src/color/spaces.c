/* The names and primaries of the usual colour spaces. White points are adapted as in ACES, by
 * Bradford's method. */
#include "color/spaces.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>

/* Configurations round their matrices differently, by about this much. */
#define MATRIX_ROUNDING 5e-4f

static const Transform REC709 = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
static const Transform AP1 = {{{0.6130974f, 0.3395232f, 0.0473795f},
                               {0.0701937f, 0.9163539f, 0.0134524f},
                               {0.0206156f, 0.1095698f, 0.8698146f}}};
static const Transform AP0 = {{{0.4396330f, 0.3829887f, 0.1773783f},
                               {0.0897764f, 0.8134394f, 0.0967841f},
                               {0.0175412f, 0.1115466f, 0.8709123f}}};
static const Transform REC2020 = {{{0.6274039f, 0.3292831f, 0.0433131f},
                                   {0.0690973f, 0.9195403f, 0.0113622f},
                                   {0.0163915f, 0.0880134f, 0.8955953f}}};
static const Transform P3 = {{{0.8224620f, 0.1775381f, 0},
                              {0.0331942f, 0.9668058f, 0},
                              {0.0170826f, 0.0723974f, 0.9105199f}}};
static const Transform XYZ = {{{0.4123908f, 0.3575844f, 0.1804808f},
                               {0.2126390f, 0.7151687f, 0.0721923f},
                               {0.0193308f, 0.1191948f, 0.9505321f}}};

static const KnownSpace SPACES[] = {
    {"data|Non-Color|Raw|__builtin_raw|Generic Data", COLOR_DATA, NULL},
    {"scene_linear|Working Space|Linear", COLOR_LINEAR, NULL},
    {"scene_linear_srgb", COLOR_SRGB, NULL},
    {"srgb_rec709_scene|sRGB|__builtin_srgb|srgb_rec709_display|srgb_texture", COLOR_SRGB, &REC709},
    {"srgb_p3d65_scene|Display P3|srgb_p3d65_display", COLOR_SRGB, &P3},
    {"lin_rec709_scene|Linear Rec.709|lin_rec709", COLOR_LINEAR, &REC709},
    {"lin_ap1_scene|ACEScg|lin_ap1", COLOR_LINEAR, &AP1},
    {"lin_ap0_scene|ACES2065-1|lin_ap0", COLOR_LINEAR, &AP0},
    {"lin_rec2020_scene|Linear Rec.2020|lin_rec2020", COLOR_LINEAR, &REC2020},
    {"lin_p3d65_scene|Linear DCI-P3 D65|lin_p3d65", COLOR_LINEAR, &P3},
    {"lin_ciexyzd65_scene|Linear CIE-XYZ D65", COLOR_LINEAR, &XYZ}};

static bool is_listed(const char *list, const char *name)
{
    for (const char *word = list; *word;) {
        const size_t length = strcspn(word, "|");
        size_t same = 0;
        while (same < length && tolower(word[same]) == tolower((unsigned char)name[same])) {
            same++;
        }
        if (same == length && !name[same]) {
            return true;
        }
        word += length + (word[length] == '|');
    }
    return false;
}

const KnownSpace *known_space(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(SPACES); i++) {
        if (is_listed(SPACES[i].names, name)) {
            return &SPACES[i];
        }
    }
    return NULL;
}

static bool are_near(const Transform *a, const Transform *b, float tolerance)
{
    bool are = true;
    for (int i = 0; i < 9; i++) {
        are &= fabsf(a->m[i / 3][i % 3] - b->m[i / 3][i % 3]) <= tolerance;
    }
    return are;
}

const KnownSpace *known_space_with(const Transform *from_rec709)
{
    for (size_t i = 0; i < COUNT_OF(SPACES); i++) {
        if (SPACES[i].encoding == COLOR_LINEAR && SPACES[i].from_rec709 &&
            are_near(SPACES[i].from_rec709, from_rec709, MATRIX_ROUNDING)) {
            return &SPACES[i];
        }
    }
    return NULL;
}

static Transform snapped(Transform matrix)
{
    return are_near(&matrix, &REC709, MATRIX_ROUNDING) ? REC709 : matrix;
}

Transform matrix_of_columns(const Vec3 columns[3])
{
    Transform matrix = {0};
    for (int i = 0; i < 9; i++) {
        matrix.m[i / 3][i % 3] = vec3_component(columns[i % 3], i / 3);
    }
    return snapped(matrix);
}

Transform matrix_product(const Transform *outer, const Transform *inner)
{
    return snapped(transform_multiply(outer, inner));
}

Transform matrix_between(const Transform *from_rec709, const Transform *rec709_to_target)
{
    const Transform back = transform_inverse(from_rec709);
    return matrix_product(rec709_to_target, &back);
}

bool matrix_is_identity(const Transform *matrix)
{
    return are_near(matrix, &REC709, 0);
}

Vec3 luminance_weights(const Transform *from_rec709)
{
    const Transform back = matrix_between(from_rec709, &REC709);
    return transform_normal(&back, (Vec3){0.2126729f, 0.7151522f, 0.0721750f});
}

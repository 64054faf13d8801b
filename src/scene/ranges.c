/* Checks of settings against their ranges, and of the camera's settings against each other. */
#include "scene/ranges.h"

static bool check_number(const Field *field, double value, Error *error)
{
    const SettingRange range = setting_range(field);
    if (value > range.high) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%.10g is above the limit of %.10g", value,
                    range.high);
    }
    const bool is_open = range.low > 0 && range.low < 1; /* The range is POSITIVE. */
    return value >= range.low ||
           FAIL(error, CLEAVE_ERROR_INPUT, "%.7g is too small; it must be %s %g", value,
                is_open ? "above" : "at least", is_open ? 0 : range.low);
}

bool setting_check(const Field *field, const void *owner, Error *error)
{
    const void *value = (const char *)owner + field->offset;
    switch (field->type) {
    case FIELD_INT:
        return check_number(field, *(const FieldINT *)value, error);
    case FIELD_UINT:
        return check_number(field, *(const FieldUINT *)value, error);
    case FIELD_FLOAT:
        return check_number(field, *(const FieldFLOAT *)value, error);
    case FIELD_TRANSFORMS:
        return ((const FloatArray *)value)->count <= (size_t)MAX_MOTION_STEPS * 12 ||
               FAIL(error, CLEAVE_ERROR_INPUT, "the limit is %d steps", MAX_MOTION_STEPS);
    default:
        return true;
    }
}

static bool dicing_camera_check(const Camera *camera, Error *error)
{
    const FloatArray *matrix = &camera->dicing_matrix;
    if (matrix->count &&
        (matrix->count != 12 || transform_determinant((const Transform *)matrix->items) == 0)) {
        return FAIL(error, CLEAVE_ERROR_INPUT,
                    "dicing_matrix: it must be one transform, whose scale is not zero");
    }
    const size_t count = camera->dicing_viewplane.count;
    const float *sides = camera->dicing_viewplane.items;
    return !count || (count == 4 && sides[0] != sides[1] && sides[2] != sides[3]) ||
           FAIL(error, CLEAVE_ERROR_INPUT,
                "dicing_viewplane: it must be the left, right, bottom and top of a rectangle");
}

bool camera_check(const Camera *camera, Error *error)
{
    if (camera->camera_type == CAMERA_PERSPECTIVE && !(camera->fov > 0 && camera->fov < PI)) {
        return FAIL(error, CLEAVE_ERROR_INPUT,
                    "fov: %g is not between 0 and pi; it is in radians, not degrees", camera->fov);
    }
    if (camera->nearclip >= camera->farclip) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "nearclip %g is not less than farclip %g",
                    camera->nearclip, camera->farclip);
    }
    if (transform_determinant(&camera->matrix) == 0) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "the camera's transform has a scale of zero");
    }
    return dicing_camera_check(camera, error);
}

#include "scene/ranges.h"

#include <string.h>

typedef struct Range {
    const char *name;
    double low, high;
} Range;

#define NOT_NEGATIVE 0, INFINITY
#define POSITIVE 1e-30, INFINITY

static const Range RANGES[] = {
    {"aa_samples", 0, 1 << 24},
    {"min_bounce", NOT_NEGATIVE},
    {"max_bounce", NOT_NEGATIVE},
    {"max_diffuse_bounce", NOT_NEGATIVE},
    {"max_glossy_bounce", NOT_NEGATIVE},
    {"max_transmission_bounce", NOT_NEGATIVE},
    {"max_volume_bounce", NOT_NEGATIVE},
    {"transparent_min_bounce", NOT_NEGATIVE},
    {"transparent_max_bounce", NOT_NEGATIVE},
    {"ao_bounces", NOT_NEGATIVE},
    {"ao_distance", NOT_NEGATIVE},
    {"volume_max_steps", 1, INFINITY},
    {"volume_step_rate", POSITIVE},
    {"filter_glossy", NOT_NEGATIVE},
    {"sample_clamp_direct", NOT_NEGATIVE},
    {"sample_clamp_indirect", NOT_NEGATIVE},
    {"sample_subset_offset", NOT_NEGATIVE},
    {"sample_subset_length", NOT_NEGATIVE},
    {"adaptive_threshold", NOT_NEGATIVE},
    {"adaptive_min_samples", NOT_NEGATIVE},
    {"light_sampling_threshold", NOT_NEGATIVE},
    {"exposure", NOT_NEGATIVE},
    {"filter_width", 0, 1000},
    {"mist_depth", NOT_NEGATIVE},
    {"cryptomatte_depth", 0, 16},
    {"width", 1, PICTURE_SIDE_LIMIT},
    {"height", 1, PICTURE_SIDE_LIMIT},
    {"nearclip", NOT_NEGATIVE},
    {"farclip", POSITIVE},
    {"aperturesize", NOT_NEGATIVE},
    {"focaldistance", NOT_NEGATIVE},
    {"blades", 0, 1024},
    {"aperture_ratio", POSITIVE},
    {"rolling_shutter_duration", 0, 1},
    {"fisheye_fov", POSITIVE},
    {"fisheye_lens", POSITIVE},
    {"sensorwidth", POSITIVE},
    {"sensorheight", POSITIVE},
    {"max_bounces", NOT_NEGATIVE},
    {"radius", NOT_NEGATIVE},
    {"angle", NOT_NEGATIVE},
    {"smooth", NOT_NEGATIVE},
    {"sizeu", NOT_NEGATIVE},
    {"sizev", NOT_NEGATIVE},
    {"spread", NOT_NEGATIVE},
    {"map_resolution", 0, PICTURE_SIDE_LIMIT},
    {"receiver_light_set", 0, 63},
    {"blocker_shadow_set", 0, 63},
};

static bool check_number(const char *name, double value, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(RANGES); i++) {
        const Range *range = &RANGES[i];
        if ((value >= range->low && value <= range->high) || strcmp(range->name, name) != 0) {
            continue;
        }
        if (value > range->high) {
            return FAIL(error, CLEAVE_ERROR_INPUT, "%.10g is above the limit of %.10g", value,
                        range->high);
        }
        const bool is_open = range->low > 0 && range->low < 1;
        return FAIL(error, CLEAVE_ERROR_INPUT, "%.7g is too small; it must be %s %g", value,
                    is_open ? "above" : "at least", is_open ? 0 : range->low);
    }
    return true;
}

bool setting_check(const Field *field, const void *owner, Error *error)
{
    const void *value = (const char *)owner + field->offset;
    switch (field->type) {
    case FIELD_INT:
        return check_number(field->name, *(const FieldINT *)value, error);
    case FIELD_UINT:
        return check_number(field->name, *(const FieldUINT *)value, error);
    case FIELD_FLOAT:
        return check_number(field->name, *(const FieldFLOAT *)value, error);
    case FIELD_TRANSFORMS:
        return ((const FloatArray *)value)->count <= (size_t)MOTION_STEP_LIMIT * 12 ||
               FAIL(error, CLEAVE_ERROR_INPUT, "the limit is %d steps", MOTION_STEP_LIMIT);
    default:
        return true;
    }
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
    return transform_determinant(&camera->matrix) != 0 ||
           FAIL(error, CLEAVE_ERROR_INPUT, "the camera's transform has a scale of zero");
}

/* Chooses and applies a view, and records which working space a picture is in. */
#include "film/view.h"

#include "color/spaces.h"
#include "film/view_transform.h"
#include "scene/number.h"

#include <stdio.h>
#include <string.h>

/* Nine whole numbers, which no locale writes differently: the matrix from Rec. 709, in this unit.
 */
#define MATRIX_ATTRIBUTE "cleave/working_matrix"
#define MATRIX_UNIT 1e-7

/* For each cleave_view, its own name and the one that Blender's configuration gives it. */
static const char *const VIEW_NAMES[][2] = {
    {"standard", "Standard"}, {"agx", "AgX"}, {"neutral", "Khronos PBR Neutral"}};

bool picture_set_working_space(Picture *picture, const Transform *from_rec709, Error *error)
{
    if (matrix_is_identity(from_rec709)) {
        return true;
    }
    char text[9 * 64] = "";
    for (int i = 0; i < 9; i++) {
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%.0f", i ? " " : "",
                 from_rec709->m[i / 3][i % 3] / MATRIX_UNIT);
    }
    if (!picture_set_attribute(picture, MATRIX_ATTRIBUTE, text, error)) {
        return false;
    }
    const KnownSpace *known = known_space_with(from_rec709);
    if (known) {
        snprintf(text, sizeof text, "%.*s", (int)strcspn(known->names, "|"), known->names);
    }
    return !known || picture_set_attribute(picture, "colorInteropID", text, error);
}

static bool read_working_space(const Picture *picture, Transform *from_rec709, Error *error)
{
    const char *text = picture ? picture_attribute(picture, MATRIX_ATTRIBUTE) : NULL;
    float numbers[9];
    *from_rec709 = transform_identity();
    if (text && !parse_numbers(text, numbers, 9, error)) {
        error_prefix(error, MATRIX_ATTRIBUTE ": ");
        return false;
    }
    for (int i = 0; text && i < 9; i++) {
        from_rec709->m[i / 3][i % 3] = (float)(numbers[i] * MATRIX_UNIT);
    }
    return true;
}

/* Whether the options name a built-in view, or none. */
static bool find_built_in(const cleave_output_options *options, cleave_view *found)
{
    const char *name = options->view_name;
    *found = options->view;
    for (size_t i = 0; name && i < COUNT_OF(VIEW_NAMES); i++) {
        if (pass_names_match(name, VIEW_NAMES[i][0]) || pass_names_match(name, VIEW_NAMES[i][1])) {
            *found = (cleave_view)i;
            return true;
        }
    }
    return !name || !*name;
}

static bool open_processor(View *view, const cleave_output_options *options, Error *error)
{
    const ColorConfig *config = &view->config;
    const bool has_look =
        options->look && *options->look && !pass_names_match(options->look, "none");
    OcioView wanted = {options->display, options->view_name, has_look ? options->look : NULL};
    const bool may_be_built_in =
        find_built_in(options, &view->built_in) && !wanted.display && !has_look;
    if (!config->opened) {
        return may_be_built_in ||
               FAIL(error, CLEAVE_ERROR_ARGUMENT,
                    "without an OpenColorIO configuration there are no displays or looks, and the "
                    "views are standard, agx and neutral");
    }
    if (wanted.view && !*wanted.view) {
        wanted.view = NULL;
    } else if (find_built_in(options, &view->built_in) &&
               !(wanted.view && config->ocio->has_view(config->opened, wanted))) {
        wanted.view = VIEW_NAMES[view->built_in][1];
    }
    if (may_be_built_in && !config->ocio->has_view(config->opened, wanted)) {
        return true;
    }
    view->is_raw = config->ocio->is_raw_view(config->opened, wanted);
    OcioProblem problem;
    view->processor = config->ocio->view(config->opened, wanted, &problem);
    return view->processor ||
           FAIL(error, CLEAVE_ERROR_ARGUMENT, "%s: %s", config->path, problem.text);
}

bool view_open(View *view, const Picture *picture, const cleave_output_options *options,
               const Log *log, Error *error)
{
    *view = (View){.config = {.path = options->ocio_config, .log = log}};
    /* Plain sRGB is the same everywhere, and a viewer that asks for it often must not wait. */
    const bool needs_config = options->ocio_config || options->view_name || options->display ||
                              options->look || options->view == CLEAVE_VIEW_AGX;
    Transform working;
    if (!read_working_space(picture, &working, error) ||
        (needs_config && !color_config_open(&view->config, error)) ||
        !open_processor(view, options, error)) {
        return false;
    }
    const Transform target = view->processor ? view->config.from_rec709 : transform_identity();
    view->matrix = matrix_between(&working, view->is_raw ? &working : &target);
    return true;
}

bool view_apply(const View *view, Vec3 *colors, size_t count, Error *error)
{
    const bool has_matrix = !matrix_is_identity(&view->matrix);
    for (size_t i = 0; i < count; i++) {
        colors[i] = has_matrix ? transform_direction(&view->matrix, colors[i]) : colors[i];
        colors[i] = view->processor ? colors[i] : view_transform_apply(view->built_in, colors[i]);
    }
    return !view->processor || view->config.ocio->apply(view->processor, &colors->x, count) ||
           FAIL(error, CLEAVE_ERROR_MEMORY, "there is not enough memory to apply a view");
}

void view_close(View *view)
{
    if (view->processor) {
        view->config.ocio->release(view->processor);
    }
    color_config_close(&view->config);
}

/* Resolves the names of colour spaces. A scene that names its working space and uses only known
 * spaces never waits for OpenColorIO. */
#include "compile/texture/scene_colors.h"

#include <ctype.h>
#include <string.h>

#define REFUSE(error, ...) FAIL(error, CLEAVE_ERROR_INPUT, __VA_ARGS__)

static bool read_matrix(const FloatArray *numbers, Transform *matrix)
{
    Vec3 columns[3] = {0};
    for (size_t i = 0; numbers->count == 9 && i < 3; i++) {
        columns[i] = (Vec3){numbers->items[i], numbers->items[3 + i], numbers->items[6 + i]};
    }
    *matrix = matrix_of_columns(columns);
    return numbers->count == 9;
}

static bool find_working_space(SceneColors *colors, const FilmSettings *film, Error *error)
{
    ColorConfig *config = &colors->config;
    colors->from_rec709 = transform_identity();
    if (config->path && !color_config_open(config, error)) {
        return false;
    }
    if (film->working_matrix.count) {
        return (read_matrix(&film->working_matrix, &colors->from_rec709) &&
                fabs(transform_determinant(&colors->from_rec709)) > 1e-6) ||
               REFUSE(error, "working_matrix must be nine numbers, and have an inverse");
    }
    const char *name = film->working_space ? film->working_space : ROLE_SCENE_LINEAR;
    const KnownSpace *known = known_space(name);
    if (known && known->encoding != COLOR_LINEAR) {
        return REFUSE(error, "the working space \"%s\" is not linear", name);
    }
    if (known && known->from_rec709) {
        colors->from_rec709 = *known->from_rec709;
        return true;
    }
    if (!color_config_open(config, error)) {
        return false;
    }
    if (!known && !config->opened) {
        return REFUSE(error, "the working space \"%s\" needs an OpenColorIO configuration", name);
    }
    Transform onwards = transform_identity();
    const bool ok = known || color_config_matrix(config, ROLE_SCENE_LINEAR, name, &onwards, error);
    colors->from_rec709 = matrix_product(&onwards, &config->from_rec709);
    return ok;
}

bool scene_colors_open(SceneColors *colors, const FilmSettings *film, Error *error)
{
    const bool ok = find_working_space(colors, film, error);
    colors->prefers_config = colors->config.opened != NULL;
    return ok;
}

/* A studio's "Linear" or "sRGB" need not be ours. Only the working space is the scene's. */
static const KnownSpace *own_space(const SceneColors *colors, const char *name)
{
    const ColorConfig *config = &colors->config;
    const bool is_configured = colors->prefers_config && strcmp(name, ROLE_SCENE_LINEAR) != 0 &&
                               strcmp(name, "Working Space") != 0 &&
                               config->ocio->space_kind(config->opened, name) != OCIO_ABSENT;
    return is_configured ? NULL : known_space(name);
}

void scene_colors_release(SceneColors *colors)
{
    for (size_t i = 0; i < colors->spaces.count; i++) {
        memory_free(colors->spaces.items[i].name);
        color_decoding_release(&colors->spaces.items[i].decoding);
    }
    ARRAY_FREE(&colors->spaces);
    color_config_close(&colors->config);
}

static const char *text_of(const ShaderNode *node, const char *socket)
{
    const char *text = node_value(node, socket)->text;
    return text ? text : "";
}

static bool ends_with(const char *text, const char *lower_end)
{
    const size_t length = strlen(lower_end);
    bool ends = strlen(text) >= length;
    for (size_t i = 0; ends && i < length; i++) {
        ends = tolower((unsigned char)text[strlen(text) - length + i]) == lower_end[i];
    }
    return ends;
}

/* NULL if it is left to the file's type. */
static const char *space_name(const SceneColors *colors, const ShaderNode *node)
{
    const char *name = text_of(node, "colorspace");
    if (*name && !(strlen(name) == strlen("auto") && ends_with(name, "auto"))) {
        return name;
    }
    const ColorConfig *config = &colors->config;
    return config->opened ? config->ocio->space_of_file(config->opened, text_of(node, "filename"))
                          : NULL;
}

static const FittedSpace *find_fitted(const SceneColors *colors, const char *name)
{
    for (size_t i = 0; name && i < colors->spaces.count; i++) {
        if (strcmp(colors->spaces.items[i].name, name) == 0) {
            return &colors->spaces.items[i];
        }
    }
    return NULL;
}

static bool fit_space(SceneColors *colors, const char *name, const ShaderNode *node,
                      ColorDecoding *decoding, Error *error)
{
    const ColorConfig *config = &colors->config;
    const OcioSpaceKind kind =
        config->opened ? config->ocio->space_kind(config->opened, name) : OCIO_ABSENT;
    if (kind == OCIO_COLOR) {
        const Transform onwards = matrix_between(&config->from_rec709, &colors->from_rec709);
        const bool ok = color_decoding_fit(config, name, decoding, error);
        decoding->matrix = matrix_product(&onwards, &decoding->matrix);
        return ok;
    }
    decoding->encoding = kind == OCIO_DATA ? COLOR_DATA : COLOR_AUTO;
    decoding->matrix = kind == OCIO_DATA ? transform_identity() : colors->from_rec709;
    return kind == OCIO_DATA ||
           log_warning(config->log, error,
                       "the colour space \"%s\" of %s is %s: integers are read as sRGB and floats "
                       "as linear",
                       name, text_of(node, "filename"),
                       config->opened ? "not in the OpenColorIO configuration"
                                      : "not known without an OpenColorIO configuration");
}

static bool check_tables(const ShaderNode *node, Error *error)
{
    const size_t matrix = node_value(node, "color_matrix")->floats.count;
    const size_t curve = node_value(node, "color_curve")->floats.count / 3;
    const size_t cube = node_value(node, "color_cube")->floats.count / 3;
    const size_t side = (size_t)(cbrt((double)cube) + 0.5);
    return ((!matrix || matrix == 9) && curve != 1 && side != 1 && side * side * side == cube &&
            !(curve && cube)) ||
           REFUSE(error, "color_matrix takes nine numbers, and either color_curve two or more "
                         "colours or color_cube a cubic number of them");
}

bool scene_colors_request(SceneColors *colors, const ShaderNode *node, Error *error)
{
    if (!check_tables(node, error) ||
        (!known_space(text_of(node, "colorspace")) && !color_config_open(&colors->config, error))) {
        return false;
    }
    const char *name = space_name(colors, node);
    if (!name || own_space(colors, name) || find_fitted(colors, name)) {
        return true;
    }
    const FittedSpace fitted = {.name = string_copy(name, error)};
    if (!fitted.name || !ARRAY_PUSH(&colors->spaces, fitted, error)) {
        memory_free(fitted.name);
        return false;
    }
    return fit_space(colors, name, node, &ARRAY_LAST(&colors->spaces).decoding, error);
}

static ColorDecoding named_decoding(const SceneColors *colors, const ShaderNode *node)
{
    const char *name = space_name(colors, node);
    const KnownSpace *known = name ? own_space(colors, name) : NULL;
    if (known) {
        return (ColorDecoding){
            .encoding = known->encoding,
            .matrix = known->from_rec709 ? matrix_between(known->from_rec709, &colors->from_rec709)
                                         : transform_identity()};
    }
    const FittedSpace *fitted = find_fitted(colors, name);
    if (fitted) {
        return fitted->decoding;
    }
    /* OpenEXR files come from the same pipeline as the render; all others are of Rec. 709. */
    const bool is_rendered = ends_with(text_of(node, "filename"), ".exr");
    return (ColorDecoding){.matrix = is_rendered ? transform_identity() : colors->from_rec709};
}

ColorDecoding scene_colors_decoding(const SceneColors *colors, const ShaderNode *node)
{
    ColorDecoding decoding = named_decoding(colors, node);
    const FloatArray curve = node_value(node, "color_curve")->floats;
    const FloatArray cube = node_value(node, "color_cube")->floats;
    if (curve.count || cube.count) {
        decoding.curve = curve;
        decoding.cube = cube;
    }
    Transform given;
    if (read_matrix(&node_value(node, "color_matrix")->floats, &given)) {
        decoding.matrix = given;
    }
    return decoding;
}

/* Opens an OpenColorIO configuration, and finds how its working space relates to Rec. 709. */
#include "color/config.h"

#include "base/bridge.h"
#include "base/environment.h"
#include "color/spaces.h"

#include <string.h>

bool color_config_convert(const ColorConfig *config, const char *from, const char *to, Vec3 *colors,
                          size_t count, Error *error)
{
    OcioProblem problem;
    OcioProcessor *processor = config->ocio->conversion(config->opened, from, to, &problem);
    if (!processor) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s: \"%s\" cannot be converted to \"%s\": %s",
                    config->path, from, to, problem.text);
    }
    const bool ok = config->ocio->apply(processor, &colors->x, count);
    config->ocio->release(processor);
    return ok || FAIL(error, CLEAVE_ERROR_MEMORY, "there is not enough memory to convert colours");
}

bool color_config_matrix(const ColorConfig *config, const char *from, const char *to,
                         Transform *matrix, Error *error)
{
    const Vec3 probe = {0.2f, 0.5f, 0.3f};
    Vec3 colors[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, probe};
    if (!color_config_convert(config, from, to, colors, 4, error)) {
        return false;
    }
    *matrix = matrix_of_columns(colors);
    const float miss = vec3_length(vec3_subtract(transform_direction(matrix, probe), colors[3]));
    return miss < 1e-3f ||
           FAIL(error, CLEAVE_ERROR_INPUT, "%s: \"%s\" is not a linear space", config->path, to);
}

/* The ACES configurations of OpenColorIO 1 have neither role, but have the last space. Any other
 * does not say what its colours are, and Rec. 709 is assumed. */
static bool find_primaries(ColorConfig *config, Error *error)
{
    static const char *const links[][2] = {{"aces_interchange", "lin_ap0_scene"},
                                           {"cie_xyz_d65_interchange", "lin_ciexyzd65_scene"},
                                           {"ACES - ACES2065-1", "lin_ap0_scene"}};
    config->from_rec709 = transform_identity();
    for (size_t i = 0; i < sizeof links / sizeof *links; i++) {
        if (config->ocio->space_kind(config->opened, links[i][0]) == OCIO_COLOR) {
            Transform onwards;
            if (!color_config_matrix(config, links[i][0], ROLE_SCENE_LINEAR, &onwards, error)) {
                return false;
            }
            config->from_rec709 = matrix_product(&onwards, known_space(links[i][1])->from_rec709);
            break;
        }
    }
    return true;
}

static bool read_config(ColorConfig *config, Error *error)
{
    config->ocio = bridge_open("ocio", "OpenColorIO", error);
    if (!config->ocio) {
        error_prefix(error, "%s: ", config->path);
        return false;
    }
    OcioProblem problem;
    config->opened = config->ocio->open(config->path, &problem);
    if (!config->opened && strstr(problem.text, "version")) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                    "%s: OpenColorIO %s may be too old for it: use Cleave's release bundle, or "
                    "build Cleave with a newer OpenColorIO (%s)",
                    config->path, config->ocio->version(), problem.text);
    }
    if (!config->opened) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s: %s", config->path, problem.text);
    }
    return find_primaries(config, error);
}

bool color_config_open(ColorConfig *config, Error *error)
{
    if (config->is_tried) {
        return true;
    }
    config->is_tried = true;
    config->from_rec709 = transform_identity();
    if (config->path) {
        return read_config(config, error);
    }
    config->path = environment_text("OCIO");
    Error problem = {0};
    if (!config->path || read_config(config, &problem)) {
        return true;
    }
    color_config_close(config);
    return log_warning(config->log, error, "$OCIO is not used: %s", problem.message);
}

void color_config_close(ColorConfig *config)
{
    if (config->opened) {
        config->ocio->close(config->opened);
        config->opened = NULL;
    }
}

/* Finds a grid's peaks, and the box of its voxels that are over a threshold. */
#include "voxel/survey.h"

#include <string.h>

typedef struct Survey {
    float threshold;
    int components;
    float peaks[GRID_MAX_COMPONENTS];
    int32_t low[3], high[3];
} Survey;

static bool begin_survey(void *context, const GridHeader *header)
{
    ((Survey *)context)->components = header->components;
    return true;
}

static bool survey_tile(void *context, const int32_t origin[3], int32_t side, const float *value)
{
    Survey *survey = context;
    bool is_over = false;
    for (int i = 0; i < survey->components; i++) {
        const float magnitude = isfinite(value[i]) ? fabsf(value[i]) : 0;
        survey->peaks[i] = MAX(survey->peaks[i], magnitude);
        is_over |= magnitude > survey->threshold;
    }
    for (int axis = 0; is_over && axis < 3; axis++) {
        survey->low[axis] = MIN(survey->low[axis], origin[axis]);
        survey->high[axis] = MAX(survey->high[axis], origin[axis] | (side - 1));
    }
    return true;
}

static bool survey_leaf(void *context, const int32_t origin[3], const float *values)
{
    for (int32_t i = 0; i < GRID_LEAF_VOXELS; i++) {
        const int32_t voxel[3] = {origin[0] | (i & 7), origin[1] | (i >> 3 & 7),
                                  origin[2] | i >> 6};
        survey_tile(context, voxel, 1, values);
        values += ((Survey *)context)->components;
    }
    return true;
}

static bool survey_grid(const Grid *grid, float threshold, Survey *survey, Error *error)
{
    *survey = (Survey){.threshold = threshold,
                       .low = {INT32_MAX, INT32_MAX, INT32_MAX},
                       .high = {INT32_MIN, INT32_MIN, INT32_MIN}};
    return grid_visit(grid, &(GridVisitor){survey, begin_survey, survey_leaf, survey_tile}, error);
}

bool grid_peaks(const Grid *grid, float peaks[GRID_MAX_COMPONENTS], Error *error)
{
    Survey survey;
    const bool ok = survey_grid(grid, INFINITY, &survey, error);
    memcpy(peaks, survey.peaks, sizeof survey.peaks);
    return ok;
}

bool grid_clip(Grid *grid, float threshold, Error *error)
{
    Survey survey;
    if (!survey_grid(grid, threshold, &survey, error)) {
        return false;
    }
    GridHeader *header = &grid->header;
    for (int axis = 0; axis < 3; axis++) {
        header->low[axis] = MAX(header->low[axis], survey.low[axis]);
        header->high[axis] = MIN(header->high[axis], survey.high[axis]);
    }
    return true;
}

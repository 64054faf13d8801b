/* Our closures against values that tests/reference/measure_closures.py took from Cycles. */
#include "closure/rig.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_LENGTH = 4096, MOST_NUMBERS = 256 };

typedef struct Row {
    float items[MOST_NUMBERS];
    size_t count;
} Row;

static Row read_row(FILE *file)
{
    char line[LINE_LENGTH];
    assert_non_null(fgets(line, sizeof line, file));
    Row row = {{0}, 0};
    for (char *at = line; *at != '\n'; row.count++) {
        assert_true(row.count < MOST_NUMBERS);
        row.items[row.count] = strtof(at, &at);
    }
    return row;
}

static float3 row_vector(const Row *row, size_t index)
{
    return vec3(row->items[3 * index], row->items[3 * index + 1], row->items[3 * index + 2]);
}

/* The sheen is a fit, and the film's colours come from a fit of the eye's response. Huang's model
 * is integrated by another rule. Everything else differs only by the noise in the tables. */
static float tolerance_of(const char *material)
{
    return strstr(material, "HUANG")       ? 0.04f
           : strstr(material, "sheen")     ? 0.02f
           : strstr(material, "thin_film") ? 0.02f
                                           : 0.003f;
}

/* The error of all the values together, with each measured against its own size. */
static float relative_error(const char *material, const Row *cosines, const Row *lights,
                            const Row *values)
{
    float error = 0;
    float size = 0;
    size_t index = 0;
    for (size_t light = 0; light < lights->count / 3; light++) {
        for (size_t i = 0; i < cosines->count; i++) {
            Rig rig;
            rig_build(&rig, material, cosines->items[i]);
            const float3 direction = normalize3(row_vector(lights, light));
            const float3 ours = strstr(material, "HUANG") ? rig_mean_value(&rig, direction)
                                                          : rig_evaluate(&rig, direction).value;
            const float3 theirs = row_vector(values, index++);
            error += sum3(fabs(ours - theirs) / (theirs + 0.02f));
            size += sum3(theirs / (theirs + 0.02f));
        }
    }
    assert_int_equal(3 * index, values->count);
    return error / size;
}

TEST(every_material_has_the_values_of_cycles)
{
    FILE *file = fopen(TESTS_DIR "/reference/closures.txt", "r");
    assert_non_null(file);
    const Row cosines = read_row(file);
    const Row lights = read_row(file);
    int materials = 0;
    int failures = 0;
    for (char material[LINE_LENGTH]; fgets(material, sizeof material, file); materials++) {
        material[strcspn(material, "\n")] = 0;
        const Row values = read_row(file);
        const float error = relative_error(material, &cosines, &lights, &values);
        if (!(error <= tolerance_of(material))) {
            print_error("%s: off by %.2f%%\n", material, 100.0 * error);
            failures++;
        }
    }
    assert_int_equal(fclose(file), 0);
    assert_true(materials > 40);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_material_has_the_values_of_cycles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

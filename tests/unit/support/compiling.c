#include "support/compiling.h"

#include "base/file.h"
#include "device/device.h"
#include "support/test.h"

#include <cleave/cleave.h>

static bool evaluate(void *user, const CompiledScene *compiled, const ShaderQuery *queries,
                     size_t count, float *results, Error *error)
{
    Device *device = user;
    return device->functions->evaluate(device, compiled, queries, count, results, error);
}

void compile_again(const Scene *scene, CompileOptions options, CompiledScene *compiled)
{
    Error error;
    Device *cpu = cpu_device_create(&(DeviceOptions){0}, &error);
    assert_ok(cpu, &error);
    options.evaluator = (ShaderEvaluator){evaluate, cpu};
    options.film.stride = 4;
    for (size_t pass = 1; pass < PASS_COUNT; pass++) {
        options.film.offset[pass] = NONE;
    }
    assert_ok(compile_scene(scene, &options, compiled, &error), &error);
    cpu->functions->destroy(cpu);
}

void compile_file(const char *path, CompileOptions options, CompiledScene *compiled)
{
    Error error;
    cleave_scene *scene = cleave_scene_load(path, NULL, &error);
    assert_ok(scene, &error);
    *compiled = (CompiledScene){0};
    compile_again(scene, options, compiled);
    cleave_scene_destroy(scene);
}

void compile_text(CompiledScene *compiled, const char *format, ...)
{
    Error error;
    OutputFile file;
    const char *path = scratch_path("scene.xml");
    assert_ok(output_open(&file, path, &error), &error);
    va_list arguments;
    va_start(arguments, format);
    fputs("<cycles cleave=\"1\">", file.stream);
    vfprintf(file.stream, format, arguments);
    fputs("</cycles>", file.stream);
    va_end(arguments);
    assert_ok(output_commit(&file, &error), &error);
    compile_file(path, (CompileOptions){.width = 64, .height = 64, .expected_seconds = 100},
                 compiled);
}

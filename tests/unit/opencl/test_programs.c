/* Building, caching and sharing programs, with the film's: it is the quickest to build. */
#include "base/environment.h"
#include "base/file.h"
#include "opencl/faulty.h"
#include "opencl/rig.h"
#include "support/test.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static _Atomic int builds;

static void count_builds(void *user, cleave_log_level level, const char *message)
{
    (void)user;
    builds += level == CLEAVE_LOG_STATUS && strstr(message, "Building the film program");
}

static const Log counting = {count_builds, NULL, false};
static const DeviceOptions options = {.log = &counting};

/* Two samples that add up to a light of (0.5, 0.25, 4) and an alpha of 0.5. */
static bool convert_on(Device *device, Error *error)
{
    const int64_t one = (int64_t)FILM_ONE;
    const int64_t sums[4] = {one, one / 2, 8 * one, one};
    const uint32_t samples = 2;
    uint16_t halves[4] = {0};
    const uint16_t expected[4] = {0x3800, 0x3400, 0x4400, 0x3800};
    if (!device->functions->convert(device, (Conversion){1, 4, 1, true}, sums, &samples, halves,
                                    error)) {
        return false;
    }
    assert_memory_equal(halves, expected, sizeof expected);
    return true;
}

static bool convert(Error *error)
{
    DeviceArray devices = {0};
    const bool ok =
        devices_open("opencl", &options, &devices, error) && convert_on(devices.items[0], error);
    devices_close(&devices);
    return ok;
}

static void assert_builds(int expected)
{
    Error error;
    builds = 0;
    assert_ok(convert(&error), &error);
    assert_int_equal(builds, expected);
}

/* The path of the cache's only file, or "". The note that a device has programs does not count. */
static const char *cache_entry(void)
{
    const FileList *files = list_folder(scratch_path("cache"));
    const char *entry = "";
    for (size_t i = 0; i < files->count; i++) {
        const char *name = files->paths[i] + path_folder_length(files->paths[i]);
        if (name[0] != '.' && !strstr(name, ".built")) {
            assert_string_equal(entry, "");
            entry = files->paths[i];
        }
    }
    return entry;
}

static int start_afresh(void **state)
{
    file_remove(cache_entry());
    faults_set((Faults){0});
    return rig_reset(state);
}

TEST(a_damaged_entry_is_built_again_and_mended)
{
    assert_builds(1);
    assert_builds(0);
    ByteArray good = {0};
    assert_true(file_read(cache_entry(), &good, NULL));
    const size_t places[] = {0, 8, 20, 36, good.count - 1};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        good.items[places[i]] ^= 1;
        assert_true(file_write(cache_entry(), good.items, good.count, NULL));
        good.items[places[i]] ^= 1;
        assert_builds(1);
    }
    const size_t lengths[] = {0, 40, good.count / 2};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        assert_true(file_write(cache_entry(), good.items, lengths[i], NULL));
        assert_builds(1);
    }
    assert_builds(0);
    ARRAY_FREE(&good);
}

TEST(a_cache_that_cannot_be_written_only_costs_time)
{
    /* Permissions would not stop root. */
    scratch_file("plain-file", "");
    environment_set("CLEAVE_CACHE_DIR", scratch_path("plain-file/cache"));
    assert_builds(1);
    assert_builds(1);
}

TEST(other_options_are_another_entry_and_unused_entries_go)
{
    assert_builds(1);
    char old[4096];
    snprintf(old, sizeof old, "%s", cache_entry());
    assert_true(file_set_modified(old, 0));
    const char *foreign = scratch_file("cache/notes.clbin", "");
    assert_true(file_set_modified(foreign, 0));
    environment_set("CLEAVE_OPENCL_OPTIONS", "-DSOMETHING");
    assert_builds(1);
    assert_true(file_remove(foreign));
    assert_string_not_equal(cache_entry(), old);
}

TEST(open_devices_share_their_context_and_programs)
{
    DeviceArray devices = {0};
    Error error;
    assert_ok(devices_open("opencl", &options, &devices, &error), &error);
    assert_ok(convert_on(devices.items[0], &error), &error);
    file_remove(cache_entry());
    faults_set((Faults){.code = CL_INVALID_VALUE, .among = "clCreateContext"});
    assert_builds(0);
    devices_close(&devices);
    assert_int_equal(driver_holdings().objects, 0);
}

static void *convert_on_thread(void *error)
{
    return convert(error) ? NULL : error;
}

TEST(several_may_fill_one_cache_at_once)
{
    pthread_t threads[3];
    Error errors[COUNT_OF(threads)];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, convert_on_thread, &errors[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *failed = NULL;
        pthread_join(threads[i], &failed);
        assert_ok(!failed, &errors[i]);
    }
    assert_string_not_equal(cache_entry(), "");
    assert_builds(0);
}

TEST(a_failed_build_shows_its_log_and_the_source_can_be_dumped)
{
    environment_set("CLEAVE_OPENCL_OPTIONS", "-Dencode_srgb=42");
    environment_set("CLEAVE_DUMP_KERNELS", scratch_path("dump"));
    Error error;
    assert_false(convert(&error));
    assert_contains(error.message, "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE");
    assert_contains(error.message, "kernel/opencl/film.cl:");
    assert_string_equal(cache_entry(), "");

    ByteArray dumped = {0};
    assert_ok(file_read(scratch_path("dump/film.cl"), &dumped, &error), &error);
    assert_contains((char *)dumped.items, "-Dencode_srgb=42\n");
    assert_contains((char *)dumped.items, "#line 1 \"kernel/data/film.h\"");
    ARRAY_FREE(&dumped);
}

typedef struct Sweep {
    int errors, recoveries;
} Sweep;

/* Fails each call about a program in turn, or with `host` each allocation. */
static Sweep sweep(bool cached, bool host)
{
    Sweep counts = {0};
    for (int64_t successes = 0;; successes++) {
        faults_set((Faults){0});
        if (!cached) {
            file_remove(cache_entry());
        } else if (!*cache_entry()) {
            assert_builds(1);
        }
        faults_set((Faults){host ? CL_SUCCESS : CL_INVALID_OPERATION, successes, "Program", 0});
        memory_fail_after(host ? successes : -1);
        Error error = {0};
        const bool ok = convert(&error);
        const Holdings held = driver_holdings();
        const bool struck = host ? !memory_failure_pending() : held.failed_call != NULL;
        memory_fail_after(-1);
        assert_int_equal(held.objects, 0);
        assert_int_equal(memory_live_blocks(), 0);
        if (!struck) {
            assert_ok(ok, &error);
            return counts;
        }
        if (!ok) {
            assert_contains(error.message, host ? "out of memory" : held.failed_call);
        }
        counts.errors += !ok;
        counts.recoveries += ok;
    }
}

TEST(every_failure_of_a_build_is_an_error_or_is_survived)
{
    const Sweep from_source = sweep(false, false);
    assert_int_equal(from_source.errors, 0);
    assert_true(from_source.recoveries >= 8);
    const Sweep from_disk = sweep(true, false);
    assert_int_equal(from_disk.errors, 0);
    assert_true(from_disk.recoveries >= 5);
    const Sweep host = sweep(false, true);
    assert_true(host.errors >= 10 && host.recoveries >= 3);
}

#define AFRESH(test) cmocka_unit_test_setup(test, start_afresh)

int main(void)
{
    const struct CMUnitTest tests[] = {
        AFRESH(a_damaged_entry_is_built_again_and_mended),
        AFRESH(a_cache_that_cannot_be_written_only_costs_time),
        AFRESH(other_options_are_another_entry_and_unused_entries_go),
        AFRESH(open_devices_share_their_context_and_programs),
        AFRESH(several_may_fill_one_cache_at_once),
        AFRESH(a_failed_build_shows_its_log_and_the_source_can_be_dumped),
        AFRESH(every_failure_of_a_build_is_an_error_or_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

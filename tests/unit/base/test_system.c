#include "base/encoding.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/heap.h"
#include "base/machine.h"
#include "base/process.h"
#include "support/test.h"

#define ODD_NAME "s\xc3\xbc\xc3\x9f \xe6\x97\xa5\xe6\x9c\xac \xf0\x9f\x8c\xb2"

static void assert_holds(const char *path, const char *text)
{
    Error error;
    ByteArray contents = {0};
    assert_ok(file_read(path, &contents, &error), &error);
    assert_string_equal((char *)contents.items, text);
    ARRAY_FREE(&contents);
}

TEST(a_long_path_in_any_script_is_written_listed_and_removed)
{
    char path[PATH_BYTES];
    size_t length = (size_t)snprintf(path, sizeof path, "%s", scratch_path("deep"));
    for (int depth = 0; depth < 12; depth++) {
        assert_true(folder_create(path));
        length += (size_t)snprintf(path + length, sizeof path - length, "/a folder of " ODD_NAME);
    }
    assert_true(file_write(path, "first", 5, NULL));
    assert_true(file_write(path, "line\r\n\x1a\n", 8, NULL));
    assert_holds(path, "line\r\n\x1a\n");
    char real[PATH_BYTES];
    assert_true(path_real(path, real));
    assert_string_equal(real + path_folder_length(real), "a folder of " ODD_NAME);
    real[path_folder_length(real) - 1] = 0;
    assert_int_equal(list_folder(real)->count, 1);
    assert_contains(list_folder(real)->paths[0] + strlen(real), ODD_NAME);
    folder_remove(scratch_path("deep"));
    assert_false(file_exists(scratch_path("deep")));
}

TEST(a_file_is_the_same_however_it_is_spelled)
{
    FileStatus one;
    FileStatus again;
    FileStatus other;
    assert_true(folder_create(scratch_path("aside")));
    assert_true(file_status(scratch_file("one", "abc"), &one));
    assert_true(file_set_modified(scratch_path("one"), 1000000000));
    assert_true(file_status(scratch_path("aside/../one"), &again));
    assert_true(file_status(scratch_path("aside"), &other));
    assert_true(is_same_file(&one, &again) && !is_same_file(&one, &other));
    assert_true(one.is_regular && other.is_folder && !other.is_regular);
    assert_int_equal(one.size, 3);
    assert_int_equal(again.modified, 1000000000000000000);
}

TEST(an_abandoned_draft_is_removed_and_an_open_one_is_not)
{
    OutputFile output;
    assert_true(output_open(&output, scratch_path("out"), NULL));
    scratch_file("out.1-2.tmp", "abandoned");
    assert_true(file_check_writable(scratch_path("out"), NULL));
    assert_false(file_exists(scratch_path("out.1-2.tmp")));
    fputs("kept", output.stream);
    assert_true(output_commit(&output, NULL));
    assert_holds(scratch_path("out"), "kept");
}

TEST(a_lock_has_one_holder)
{
    ProcessLock first;
    ProcessLock second;
    assert_true(process_try_lock(&first, scratch_path("lock")));
    assert_false(process_try_lock(&second, scratch_path("lock")));
    process_unlock(&first);
    assert_true(process_try_lock(&second, scratch_path("lock")));
    process_unlock(&second);
}

TEST(a_variable_keeps_its_letters)
{
    assert_true(environment_set("CLEAVE_TEST_VALUE", ODD_NAME));
    assert_string_equal(environment_text("CLEAVE_TEST_VALUE"), ODD_NAME);
    assert_true(environment_set("CLEAVE_TEST_VALUE", NULL));
    assert_null(environment_text("CLEAVE_TEST_VALUE"));
}

TEST(utf16_is_read_up_to_its_first_fault)
{
    static const uint8_t wide[] = {0xfe, 0xff, 0, 0xfc, 0xd8, 0x3c, 0xdf, 0x32, 0xdc, 0, 0, 'a'};
    char text[sizeof wide / 2 * 3] = "";
    size_t length = 0;
    assert_int_equal(utf8_from_utf16(wide, sizeof wide, text, &length), 8);
    assert_int_equal(length, 6);
    assert_memory_equal(text, "\xc3\xbc\xf0\x9f\x8c\xb2", 6);
    int points[256];
    assert_true(encoding_code_points("ISO-8859-15", points));
    assert_int_equal(points[0xa4], 0x20ac);
    assert_false(encoding_code_points("no-such-encoding", points));
}

TEST(a_growing_block_keeps_its_bytes_and_starts_a_cache_line)
{
    uint8_t *block = NULL;
    for (size_t size = 1 << 14, earlier = 0; size < 1 << 22; earlier = size, size += size / 3) {
        block = heap_resize(block, size);
        assert_int_equal((uintptr_t)block % CACHE_LINE, 0);
        for (size_t i = 0; i < earlier; i += 101) {
            assert_int_equal(block[i], i % 251);
        }
        for (size_t i = 0; i < size; i += 101) {
            block[i] = (uint8_t)(i % 251);
        }
    }
    heap_free(block);
}

static void *use_four_megabytes(void *sum)
{
    volatile uint8_t bytes[4 << 20];
    for (size_t i = sizeof bytes; i; i -= 1024) {
        bytes[i - 1] = 1;
        *(int *)sum += bytes[i - 1];
    }
    return NULL;
}

TEST(a_thread_has_a_deep_stack)
{
    pthread_t thread;
    int sum = 0;
    assert_int_equal(thread_start(&thread, use_four_megabytes, &sum), 0);
    pthread_join(thread, NULL);
    assert_int_equal(sum, 4096);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_path_in_any_script_is_written_listed_and_removed),
        cmocka_unit_test(a_file_is_the_same_however_it_is_spelled),
        cmocka_unit_test(an_abandoned_draft_is_removed_and_an_open_one_is_not),
        cmocka_unit_test(a_lock_has_one_holder),
        cmocka_unit_test(a_variable_keeps_its_letters),
        cmocka_unit_test(utf16_is_read_up_to_its_first_fault),
        cmocka_unit_test(a_growing_block_keeps_its_bytes_and_starts_a_cache_line),
        cmocka_unit_test(a_thread_has_a_deep_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

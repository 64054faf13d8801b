/* Bad files, limits, and failures of memory. */
#include "xml/loading.h"

#include <stdio.h>
#include <string.h>

static void check_refused(const char *path, const char *place, const char *cause)
{
    const int64_t live = memory_live_blocks();
    Error error;
    assert_null(xml_try_path(path, false, &error));
    assert_contains(error.message, place);
    assert_contains(error.message, cause);
    assert_int_equal(memory_live_blocks(), live);
}

TEST(bad_values_name_the_line_and_the_value)
{
    static const char *const cases[][2] = {
        {"<mesh P='0 0 0 1 0 0 0 1 0' nverts='3' verts='0 1 7'/>", "vertex index 7"},
        {"<mesh P='0 0 0' nverts='3' verts='0 -1 0'/>", "verts: \"-1\" is negative"},
        {"<mesh P='0 0 0' nverts='4' verts='0 0 0'/>", "add up to 4, but 3"},
        {"<mesh P='0 0 0' nverts='2' verts='0 0'/>", "polygon 0 has 2 vertices"},
        {"<mesh P='0 0 0 1'/>", "P: it holds 4 numbers"},
        {"<mesh P='0 nan 0'/>", "P: \"nan\" is not a number"},
        {"<mesh " TRIANGLE " UV='0 0 1 1'/>", "UV: 4 numbers are given, but 6"},
        {"<mesh " TRIANGLE " tangent='1 0 0'/>", "1 tangents and 0 signs are given for 3"},
        {"<mesh " TRIANGLE " face_shaders='1'/>", "shader index 1"},
        {"<mesh " TRIANGLE " motion='0 0 0'/>", "two or more copies"},
        {"<mesh " TRIANGLE "><attribute name='a' values='1'/></mesh>", "a: 1 numbers are given"},
        {"<mesh P='@scene.xml[0:9999]'/>", "bytes 0 to 9999 are not in"},
        {"<mesh P='@scene.xml[0:8]'/>", "12-byte items"},
        {"<mesh P='@absent.bin'/>", "absent.bin: cannot read"},
        {"<curves P='0 0 0 1 1 1' nverts='2' radius='-1'/>", "radius 0 is negative"},
        {"<points P='0 0 0'/>", "needs the attribute \"radius\""},
        {"<instances geometry='g' transforms=''/>", "no geometry named \"g\""},
        {"<light transforms=''/>", "needs at least one"},
        {"<light random_ids='1'/>", "1 numbers are given, but 0"},
        {"<mesh " TRIANGLE " subdivision_levels='1'/>", "needs subdivision="},
        {"<mesh " TRIANGLE " dicing_length='-1'/>", "dicing_length: -1 is negative"},
        {"<camera dicing_matrix='0 0 0 0 0 0 0 0 0 0 0 0'/>", "dicing_matrix: it must be one"},
        {"<camera dicing_viewplane='0 1 0'/>", "dicing_viewplane: it must be the left"},
        {"<camera dicing_viewplane='0 1 2 2'/>", "dicing_viewplane: it must be the left"},
        {"<camera dicing_width='-1'/>", "dicing_width: -1"},
        {"<image name='i' width='2' height='2' pixels='AAAA'/>", "3 bytes are given, but 64"},
        {"<camera fov='0,62'/>",
         "fov: \"0,62\" holds 2 numbers, not 1; write decimals with a point"},
        {"<camera fov='45'/>", "radians"},
        {"<camera width='100000'/>", "width: 100000 is above the limit of 65536"},
        {"<camera nearclip='5' farclip='1'/>", "nearclip 5"},
        {"<integrator max_bounce='-1'/>", "max_bounce: -1 is too small"},
        {"<integrator motion_blur='yes'/>", "\"yes\" is not true or false"},
        {"<film filter_type='tent'/>", "\"tent\" is not one of box, gaussian, blackman_harris"},
        {"<transform scale='0 0 0'><camera/></transform>", "scale of zero"},
        {"<transform scale='1e30 1 1'><transform scale='1e30 1 1'/></transform>", "too large"},
        {"<shader name='wood'/><state shader='Wod'/>", "did you mean \"wood\"?"},
        {"<shader name='s'><difuse_bsdf/></shader>", "did you mean \"diffuse_bsdf\"?"},
        {"<shader name='s'><osl_shader/></shader>", "Open Shading Language"},
        {"<shader name='s'><connect from='a b' to='output surface'/></shader>",
         "no node named \"a\""},
        {"<shader name='s'><connect from='output' to='output surface'/></shader>", "a socket's"},
        {"<include src='absent.xml'/>", "absent.xml: cannot read"},
        {"<include src='.'/>", "not a regular file"},
        {"<include src='./scene.xml'/>", "loop"},
        {"<film></camera>", "bad XML at column"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_refused(xml_write(cases[i][0]), "scene.xml:2: ", cases[i][1]);
    }
}

TEST(bad_files)
{
    check_refused(scratch_file("a.xml", ""), "a.xml:1", "empty");
    check_refused(scratch_file("a.xml", "<cycles>\n<mesh P='0 0"), "a.xml:2", "cut off");
    check_refused(scratch_file("a.xml", "<scene/>"), "a.xml:1", "its root is <scene>");
    check_refused(scratch_file("a.xml", "<cycles cleave='2'/>"), "a.xml:1", "version 2");
    check_refused(scratch_file("a.xml", "<!DOCTYPE cycles [<!ENTITY a 'b'>]><cycles/>"), "a.xml:1",
                  "DOCTYPE");
    scratch_file("inner.xml", "<cycles>\n\n<include src='scene.xml'/></cycles>");
    Error error;
    assert_null(xml_try_path(xml_write("<include src='inner.xml'/>"), false, &error));
    assert_ptr_equal(strstr(error.message, scratch_path("inner.xml:3: the includes form a loop")),
                     error.message);
}

static void write_chain(int length, int includes_each)
{
    for (int i = 0; i <= length; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "%d.xml", i);
        FILE *file = fopen(scratch_path(name), "w");
        assert_non_null(file);
        fputs("<cycles>", file);
        for (int j = 0; i < length && j < includes_each; j++) {
            fprintf(file, "<include src='%d.xml'/>", i + 1);
        }
        fputs("</cycles>", file);
        assert_int_equal(fclose(file), 0);
    }
}

TEST(limits)
{
    write_chain(64, 1);
    scene_destroy(xml_load_path(scratch_path("0.xml")));
    write_chain(65, 1);
    check_refused(scratch_path("0.xml"), "64.xml:1", "more than 64 deep");
    write_chain(30, 2);
    check_refused(scratch_path("0.xml"), ".xml:1", "more than 100000 includes");

    static char nested[1024 * 7 + 1];
    for (size_t i = 0; i < 1024; i++) {
        memcpy(nested + 7 * i, "<state>", 8);
    }
    check_refused(xml_write(nested), "scene.xml:2", "nested more than 1024 deep");
}

/* The fuzzer's corpus covers every element. A file whose name starts with "bad" must be refused. */
TEST(the_corpus_loads_and_survives_each_failed_allocation)
{
    const FileList *files = list_folder(TESTS_DIR "/fuzz/xml");
    assert_true(files->count > 0);
    const int64_t live = memory_live_blocks();
    for (size_t i = 0; i < files->count; i++) {
        /* An update is no scene by itself. */
        const bool is_good =
            !strstr(files->paths[i], "/xml/bad") && !strstr(files->paths[i], "/xml/update");
        for (int64_t successes = 0;; successes++) {
            Error error;
            memory_fail_after(successes);
            Scene *scene = xml_try_path(files->paths[i], false, &error);
            const bool had_enough = memory_failure_pending();
            memory_fail_after(-1);
            if (had_enough) {
                assert_ok(!scene == !is_good, &error);
            } else if (!scene && is_good) {
                assert_ok(error.status == CLEAVE_ERROR_MEMORY, &error);
            }
            scene_destroy(scene);
            assert_int_equal(memory_live_blocks(), live);
            if (had_enough) {
                break;
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_values_name_the_line_and_the_value),
        cmocka_unit_test(bad_files),
        cmocka_unit_test(limits),
        cmocka_unit_test(the_corpus_loads_and_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

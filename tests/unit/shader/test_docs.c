/* The table in docs/nodes.md is made from the list of nodes. Run with --write to renew it. */
#include "base/file.h"
#include "scene/graph.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

#define PAGE TESTS_DIR "/../docs/nodes.md"
#define TABLE_HEAD "| Node | Settings | Inputs | Outputs |\n|---|---|---|---|\n"

static void print_choices(FILE *out, const char *choices)
{
    for (const char *choice = choices; *choice;) {
        const bool usual = *choice == '*';
        const int length = (int)strcspn(choice, "|");
        (void)fprintf(out, usual ? "%s**%.*s**" : "%s%.*s", choice == choices ? ": " : " / ",
                      length - usual, choice + usual);
        choice += length + (choice[length] == '|');
    }
}

static void print_sockets(FILE *out, const NodeType *type, size_t begin, size_t end)
{
    static const char *const sources[] = {
        [FROM_NORMAL] = "normal",       [FROM_TANGENT] = "tangent",   [FROM_UV] = "UV",
        [FROM_GENERATED] = "generated", [FROM_POSITION] = "position", [FROM_INCOMING] = "incoming"};
    const char *separator = " ";
    for (size_t i = begin; i < end; i++) {
        const Field *field = &type->sockets.fields[i];
        if (strncmp(field->name, "tex_mapping", strlen("tex_mapping")) == 0) {
            continue;
        }
        (void)fprintf(out, "%s`%s`", separator, field->name);
        separator = "; ";
        if (field->type == FIELD_ENUM) {
            print_choices(out, field->default_text);
        } else if (sources[type->roles[i]]) {
            (void)fprintf(out, " = (%s)", sources[type->roles[i]]);
        } else if (field->default_text[0]) {
            (void)fprintf(out, " = %s", field->default_text);
        }
    }
    (void)fputs(" |", out);
}

/* A node is marked when the page's own text gives it a row among the differences. */
static void print_node(FILE *out, const NodeType *type, const char *prose)
{
    char quoted[64];
    (void)snprintf(quoted, sizeof quoted, "\n| `%s` |", type->name);
    (void)fprintf(out, "| `%s`%s |", type->name,
                  strstr(prose, quoted) ? " [†](#differences-from-cycles)" : "");
    print_sockets(out, type, 0, type->first_input);
    print_sockets(out, type, type->first_input, type->sockets.count);
    for (size_t i = 0; i < type->outputs.count; i++) {
        (void)fprintf(out, "%s`%s`", i ? ", " : " ", type->outputs.fields[i].name);
    }
    (void)fputs(" |\n", out);
}

/* The node whose name comes next after `after`, or NULL. */
static const NodeType *next_by_name(const char *after)
{
    const NodeType *next = NULL;
    for (size_t id = 0; id < node_type_count(); id++) {
        const NodeType *type = node_type_at(id);
        if (strcmp(type->name, after) > 0 && (!next || strcmp(type->name, next->name) < 0)) {
            next = type;
        }
    }
    return next;
}

static void the_table_is_current(void **state)
{
    Error error;
    ByteArray page = {0};
    assert_ok(file_read(PAGE, &page, &error), &error);
    char *prose = (char *)page.items;
    char *table = strstr(prose, TABLE_HEAD);
    assert_non_null(table);
    *table = 0;
    FILE *out = stream_open(scratch_path("nodes.md"), OPEN_WRITE);
    assert_non_null(out);
    (void)fprintf(out, "%s" TABLE_HEAD, prose);
    for (const NodeType *type = next_by_name(""); type; type = next_by_name(type->name)) {
        print_node(out, type, prose);
    }
    assert_int_equal(fclose(out), 0);
    *table = '|';
    ByteArray renewed = {0};
    assert_ok(file_read(scratch_path("nodes.md"), &renewed, &error), &error);
    if (*state) {
        assert_ok(file_write(PAGE, renewed.items, renewed.count, &error), &error);
    } else if (strcmp((char *)renewed.items, prose) != 0) {
        fail_msg("docs/nodes.md is out of date: run %s", "build/tests/test_shader_docs --write");
    }
    ARRAY_FREE(&renewed);
    ARRAY_FREE(&page);
}

int main(int argc, char **argv)
{
    char *write = argc > 1 && strcmp(argv[1], "--write") == 0 ? argv[1] : NULL;
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(the_table_is_current, write)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The attributes of one element: taking the known ones, and warning of the rest. */
#include "formats/xml/legacy.h"
#include "formats/xml/reader.h"
#include "scene/number.h"
#include "scene/ranges.h"

#include <string.h>

static size_t index_of(const XmlElement *element, const char *name)
{
    size_t index = 0;
    while (index < element->count && !name_equals(element->attributes[2 * index], name)) {
        index++;
    }
    return index;
}

const char *element_peek(const XmlElement *element, const char *name)
{
    const size_t index = index_of(element, name);
    return index < element->count ? element->attributes[2 * index + 1] : NULL;
}

const char *element_take(XmlElement *element, const char *name)
{
    if (element->asked_count < COUNT_OF(element->asked)) {
        element->asked[element->asked_count++] = name;
    }
    const size_t index = index_of(element, name);
    if (index == element->count) {
        return NULL;
    }
    element->taken[index] = true;
    return element->attributes[2 * index + 1];
}

const char *element_require(XmlReader *reader, XmlElement *element, const char *name)
{
    const char *text = element_take(element, name);
    if (!text) {
        error_set(reader->error, CLEAVE_ERROR_INPUT, "<%s> needs the attribute \"%s\"",
                  element->name, name);
    }
    return text;
}

bool prefix_attribute_error(XmlReader *reader, const char *name, bool ok)
{
    if (!ok) {
        error_prefix(reader->error, "%s: ", name);
    }
    return ok;
}

bool element_numbers(XmlReader *reader, XmlElement *element, const char *name, float *numbers,
                     size_t count)
{
    const char *text = element_take(element, name);
    return !text ||
           prefix_attribute_error(reader, name, parse_numbers(text, numbers, count, reader->error));
}

bool element_integer(XmlReader *reader, XmlElement *element, const char *name, int low, int high,
                     int *integer)
{
    const char *text = element_take(element, name);
    int64_t value = *integer;
    const bool ok = !text || parse_integer(text, low, high, &value, reader->error);
    *integer = (int)value;
    return prefix_attribute_error(reader, name, ok);
}

static bool element_field(XmlReader *reader, XmlElement *element, Field field, void *value)
{
    const char *text = element_take(element, field.name);
    return !text || prefix_attribute_error(reader, field.name,
                                           field_parse(&field, value, text, reader->error));
}

bool element_flag(XmlReader *reader, XmlElement *element, const char *name, bool *flag)
{
    return element_field(reader, element, (Field){name, FIELD_BOOL, "", 0, false}, flag);
}

bool element_choice(XmlReader *reader, XmlElement *element, const char *name, const char *choices,
                    int32_t *choice)
{
    return element_field(reader, element, (Field){name, FIELD_ENUM, choices, 0, false}, choice);
}

static bool apply_table(XmlReader *reader, XmlElement *element, const char *kind, FieldTable table,
                        void *owner, bool has_ranges)
{
    element->tables[element->table_count++] = table;
    for (size_t i = 0; i < element->count; i++) {
        const char *name = element->attributes[2 * i];
        const Field *field = element->taken[i] ? NULL : legacy_field(kind, table, name);
        if (!field) {
            continue;
        }
        element->taken[i] = true;
        const char *text = legacy_value(field->name, element->attributes[2 * i + 1]);
        const bool ok = field_parse(field, owner, text, reader->error) &&
                        (!has_ranges || setting_check(field, owner, reader->error));
        if (!prefix_attribute_error(reader, name, ok)) {
            return false;
        }
    }
    return true;
}

bool element_settings(XmlReader *reader, XmlElement *element, const char *kind, FieldTable table,
                      void *owner)
{
    return apply_table(reader, element, kind, table, owner, true) &&
           take_unused_settings(reader, element, kind);
}

bool element_sockets(XmlReader *reader, XmlElement *element, const char *kind, ShaderNode *node)
{
    return apply_table(reader, element, kind, node->type->sockets, node->values, false);
}

bool element_warn_of_rest(XmlReader *reader, const XmlElement *element)
{
    for (size_t i = 0; i < element->count; i++) {
        const char *name = element->attributes[2 * i];
        /* Any element may carry a name, and XML's own attributes mean nothing to a scene. */
        if (element->taken[i] || strcmp(name, "name") == 0 || strncmp(name, "xml", 3) == 0) {
            continue;
        }
        Spelling spelling = {.wrong = name};
        for (size_t j = 0; j < element->asked_count; j++) {
            spelling_offer(&spelling, element->asked[j]);
        }
        for (size_t j = 0; j < element->table_count; j++) {
            fields_offer_names(element->tables[j], &spelling);
        }
        if (!reader_warn(reader, "the unknown attribute \"%s\" of <%s> is ignored%s", name,
                         element->name, spelling_advice(&spelling))) {
            return false;
        }
    }
    return true;
}

bool reader_look_up(XmlReader *reader, const NameMap *map, const char *kind, const char *name,
                    size_t *index)
{
    if (name_map_find(map, name, index)) {
        return true;
    }
    Spelling spelling = {.wrong = name};
    for (size_t i = 0; i < map->slot_count; i++) {
        if (map->slots[i].name) {
            spelling_offer(&spelling, map->slots[i].name);
        }
    }
    return REFUSE(reader, "no %s named \"%s\" is declared before this line%s", kind, name,
                  spelling_advice(&spelling));
}

/* Names from older versions of Cycles, and settings of Cycles that Cleave has no field for. */
#ifndef CLEAVE_FORMATS_XML_LEGACY_H
#define CLEAVE_FORMATS_XML_LEGACY_H

#include "formats/xml/reader.h"

/* The field of today's name or an older one, or NULL. `kind` is an element's name. */
const Field *legacy_field(const char *kind, FieldTable table, const char *name);

/* Today's spelling of a field's value; mostly the text itself. */
const char *legacy_value(const char *field, const char *text);

/* A node type that was merged into another, of which it is the case where `socket` is `value`. */
typedef struct LegacyNode {
    const char *former, *name;
    const char *socket, *value;
} LegacyNode;

const LegacyNode *legacy_node(const char *former); /* NULL when there is none. */

/* Takes the settings that cannot change the converged picture, and warns of those that could. */
bool take_unused_settings(XmlReader *reader, XmlElement *element, const char *kind);

#endif

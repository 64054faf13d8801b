/* Loads scenes from text, keeping their warnings. */
#ifndef CLEAVE_TESTS_XML_LOADING_H
#define CLEAVE_TESTS_XML_LOADING_H

#include "scene/scene.h"
#include "support/test.h"

#define TRIANGLE "P='0 0 0 1 0 0 0 1 0' nverts='3' verts='0 1 2'"

/* Of the last load, one a line. */
extern char xml_warnings[4096];

/* NULL on failure. */
Scene *xml_try_path(const char *path, bool strict, Error *error);

/* Writes scene.xml, with `body` inside the root and starting on line 2. */
const char *xml_write(const char *body);

/* Each fails the test unless the scene loads without a warning. */
Scene *xml_load_path(const char *path);
Scene *xml_load(const char *body);

const FieldValue *xml_socket(const Scene *scene, size_t node,
                             const char *name); /* In the last shader. */

#endif

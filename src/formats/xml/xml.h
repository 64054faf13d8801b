/* Cycles' XML scenes, with Cleave's own elements. docs/scene-format.md describes the format. */
#ifndef CLEAVE_FORMATS_XML_XML_H
#define CLEAVE_FORMATS_XML_XML_H

#include "base/log.h"
#include "scene/scene.h"

/* Fills a new scene. After a failure the scene is only fit to be destroyed. */
bool xml_read(const char *path, Scene *scene, const Log *log, Error *error);

/* Makes `scene` what the file describes, which may keep parts of it. A failure changes nothing. */
bool xml_update(const char *path, Scene *scene, const Log *log, Error *error);

#endif

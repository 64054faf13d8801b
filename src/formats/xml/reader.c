/* Where the XML reader is in its file, and the warnings that cite that place. */
#include "formats/xml/reader.h"

#include <expat.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

uint64_t reader_line(const XmlReader *reader)
{
    return XML_GetCurrentLineNumber(reader->parser);
}

bool reader_is_at_top(const XmlReader *reader)
{
    return reader->scopes.count == 2;
}

bool reader_warn(XmlReader *reader, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (reader->log && reader->log->strict) {
        return REFUSE(reader, "%s", text);
    }
    return name_map_find(&reader->warnings, text, NULL) ||
           (name_map_set(&reader->warnings, text, 0, reader->error) &&
            log_warning(reader->log, reader->error, "%s:%" PRIu64 ": %s", reader->path,
                        reader_line(reader), text));
}

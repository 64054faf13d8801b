/* Images that a scene carries, as the bytes of an image file or as bare pixels. */
#include "formats/xml/reader.h"
#include "scene/ranges.h"

static bool read_pixels(XmlReader *reader, XmlElement *element, Image *image)
{
    int width = 0;
    int height = 0;
    int32_t type = SAMPLE_FLOAT;
    image->channels = 4;
    ByteArray bytes = {0};
    const bool ok = element_require(reader, element, "width") &&
                    element_require(reader, element, "height") &&
                    element_integer(reader, element, "width", 1, MAX_IMAGE_SIDE, &width) &&
                    element_integer(reader, element, "height", 1, MAX_IMAGE_SIDE, &height) &&
                    element_integer(reader, element, "channels", 1, 4, &image->channels) &&
                    element_choice(reader, element, "type", "uint8|uint16|float", &type) &&
                    element_flag(reader, element, "premultiplied", &image->premultiplied) &&
                    element_bytes(reader, element, "pixels", &bytes);
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
    image->type = (SampleType)type;
    image->pixels = bytes.items;
    const size_t wanted = (size_t)width * (size_t)height * (size_t)image->channels << type;
    return ok &&
           (bytes.count == wanted ||
            REFUSE(reader, "pixels: %zu bytes are given, but %zu are needed", bytes.count, wanted));
}

bool declare_image(XmlReader *reader, const char *name)
{
    return name_map_find(&reader->images, name, NULL)
               ? REFUSE(reader, "an image named \"%s\" is declared already", name)
               : name_map_set(&reader->images, name, 0, reader->error);
}

bool read_image(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    (void)scope;
    const char *name = element_require(reader, element, "name");
    if (!name || !declare_image(reader, name)) {
        return false;
    }
    EmbeddedImage *image = scene_add_image(reader->scene, name, reader->error);
    if (!image) {
        return false;
    }
    if (element_peek(element, "pixels")) {
        return read_pixels(reader, element, &image->pixels);
    }
    return element_bytes(reader, element, "data", &image->encoded) &&
           (image->encoded.count || REFUSE(reader, "<image> needs \"data\" or \"pixels\""));
}

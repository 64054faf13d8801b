/* Decodes one picture with OpenImageIO, from a file or from memory. */
#include "image/oiio_bridge.h"

extern "C" {
#include "base/bridge.h"
}

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <cstdio>
#include <stdexcept>

namespace {

struct Reader {
    std::unique_ptr<OIIO::Filesystem::IOMemReader> memory; /* Outlives `input`. */
    OIIO::ImageInput::unique_ptr input;
};

struct Unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/* A message that nobody fetches is printed when the program ends. */
std::string take_messages(const Reader *reader)
{
    const std::string general = OIIO::geterror();
    const std::string own = reader && reader->input ? reader->input->geterror() : "";
    const std::string all = own.empty() ? general : own;
    return all.substr(0, all.find('\n'));
}

void check(bool succeeded, const Reader &reader)
{
    const std::string message = take_messages(&reader);
    if (!succeeded) {
        throw std::runtime_error(message.empty() ? "OpenImageIO does not say where" : message);
    }
}

template <typename Step> bool guarded(OiioFile *file, Step step)
{
    const auto fail = [file](cleave_status status, const char *problem) {
        file->status = status;
        snprintf(file->problem, sizeof file->problem, "%s", problem);
        return false;
    };
    try {
        step();
        return true;
    } catch (const std::bad_alloc &) {
        return fail(CLEAVE_ERROR_MEMORY, "out of memory");
    } catch (const Unsupported &failure) {
        return fail(CLEAVE_ERROR_UNSUPPORTED, failure.what());
    } catch (const std::exception &failure) {
        return fail(CLEAVE_ERROR_INPUT, failure.what());
    } catch (...) {
        return fail(CLEAVE_ERROR_INPUT, "its decoder has failed");
    }
}

/* Integers of any other width or sign are still fractions of their range, not linear light. */
SampleType sample_type(const OIIO::TypeDesc &stored)
{
    if (stored.is_floating_point()) {
        return stored == OIIO::TypeDesc::HALF ? SAMPLE_HALF : SAMPLE_FLOAT;
    }
    return stored.basesize() == 1 ? SAMPLE_UINT8 : SAMPLE_UINT16;
}

/* The readers of three formats do not report straight alpha, though their files have it. */
bool is_premultiplied(const OIIO::ImageSpec &spec, const std::string &format)
{
    const int tga_premultiplied = 4;
    if (format == "targa") {
        return spec.get_int_attribute("targa:alpha_type") == tga_premultiplied;
    }
    return format != "dds" && format != "psd" && !spec.get_int_attribute("oiio:UnassociatedAlpha");
}

void open_input(const OiioFile &file, Reader &reader, OIIO::ImageSpec &spec)
{
    reader.input = OIIO::ImageInput::create(file.format);
    if (!reader.input) {
        take_messages(&reader);
        throw Unsupported("OpenImageIO " OIIO_VERSION_STRING " was built without this format");
    }
    reader.input->threads(1); /* Its own threads would outlive the module's users. */
    if (file.bytes) {
        reader.memory = std::make_unique<OIIO::Filesystem::IOMemReader>(
            const_cast<uint8_t *>(file.bytes), file.size);
        if (!reader.input->supports("ioproxy") || !reader.input->set_ioproxy(reader.memory.get())) {
            throw Unsupported("OpenImageIO " OIIO_VERSION_STRING
                              " reads this format only from a file of its own");
        }
    }
    OIIO::ImageSpec hints;
    hints.attribute("oiio:UnassociatedAlpha", 1);
    hints.attribute("oiio:reorient", 0);
    check(reader.input->open(file.path, spec, hints), reader);
}

bool open_file(OiioFile *file, Image *header)
{
    return guarded(file, [=] {
        auto *reader = new Reader;
        file->reader = reader;
        OIIO::ImageSpec spec;
        open_input(*file, *reader, spec);
        check(spec.nchannels > 0, *reader);
        if (spec.deep || spec.depth > 1) {
            throw Unsupported("it is a deep picture or a volume");
        }
        header->width = uint32_t(spec.width);
        header->height = uint32_t(spec.height);
        header->channels = std::min(spec.nchannels, 4);
        header->type = sample_type(spec.format);
        header->premultiplied = is_premultiplied(spec, file->format);
    });
}

bool decode_file(OiioFile *file, const Image *target)
{
    return guarded(file, [=] {
        /* In the order of SampleType. */
        const OIIO::TypeDesc types[] = {OIIO::TypeDesc::UINT8, OIIO::TypeDesc::UINT16,
                                        OIIO::TypeDesc::FLOAT, OIIO::TypeDesc::HALF};
        const Reader &reader = *static_cast<Reader *>(file->reader);
        check(reader.input->read_image(0, 0, 0, target->channels, types[target->type],
                                       target->pixels, OIIO::AutoStride,
                                       OIIO::stride_t(image_row_bytes(target))),
              reader);
    });
}

void close_file(OiioFile *file)
{
    const std::unique_ptr<Reader> reader(static_cast<Reader *>(file->reader));
    OiioFile ignored = {};
    guarded(&ignored, [&] {
        if (reader && reader->input) {
            reader->input->close();
        }
        take_messages(reader.get());
    });
}

} // namespace

BRIDGE_TABLE(OiioBridge) = {open_file, decode_file, close_file};

/* Decodes a picture with OpenImageIO: all of it from a file or from memory, or a part by tiles. */
#include "image/oiio_bridge.h"

extern "C" {
#include "base/bridge.h"
}

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imagecache.h>
#include <OpenImageIO/imageio.h>
#include <cstdio>
#include <stdexcept>
#include <vector>

namespace {

/* In the order of SampleType. */
constexpr OIIO::TypeDesc::BASETYPE SAMPLE_TYPES[] = {OIIO::TypeDesc::UINT8, OIIO::TypeDesc::UINT16,
                                                     OIIO::TypeDesc::FLOAT, OIIO::TypeDesc::HALF};

struct Reader {
    std::vector<uint8_t> mended;                           /* What `memory` reads, if not empty. */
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

/* A TIFF that does not give its BitsPerSample has one, but OpenImageIO 2.4 takes eight. Gives a
 * copy of such a file with a first directory that says so, and nothing for any other. */
std::vector<uint8_t> with_bits_per_sample(OIIO::Filesystem::IOProxy &source)
{
    const size_t entry_bytes = 12;
    const size_t tag = 258;
    uint8_t head[8];
    if (source.size() < sizeof head || source.pread(head, sizeof head, 0) != sizeof head ||
        (head[2] | head[3]) != '*') {
        return {};
    }
    const auto shift = [&](size_t byte, size_t size) {
        return 8 * (head[0] == 'I' ? byte : size - 1 - byte);
    };
    const auto get = [&](const uint8_t *at, size_t size) {
        size_t value = 0;
        for (size_t i = 0; i < size; i++) {
            value |= size_t(at[i]) << shift(i, size);
        }
        return value;
    };
    const auto put = [&](uint8_t *at, size_t size, size_t value) {
        for (size_t i = 0; i < size; i++) {
            at[i] = uint8_t(value >> shift(i, size));
        }
    };
    const size_t first = get(head + 4, 4);
    uint8_t counted[2] = {};
    if (first + 2 > source.size() || source.pread(counted, 2, int64_t(first)) != 2) {
        return {};
    }
    std::vector<uint8_t> entries(get(counted, 2) * entry_bytes);
    if (entries.empty() ||
        source.pread(entries.data(), entries.size(), int64_t(first + 2)) != entries.size()) {
        return {};
    }
    size_t place = 0;
    for (size_t at = 0; at < entries.size(); at += entry_bytes) {
        if (get(&entries[at], 2) == tag) {
            return {};
        }
        place += get(&entries[at], 2) < tag ? entry_bytes : 0;
    }
    uint8_t *entry = &*entries.insert(entries.begin() + ptrdiff_t(place), entry_bytes, 0);
    put(entry, 2, tag);
    put(entry + 2, 2, 3); /* A short, */
    put(entry + 4, 4, 1); /* and only one. */
    put(entry + 8, 2, 1);
    const size_t end = (source.size() + 1) & ~size_t(1);
    std::vector<uint8_t> copy(end + 2 + entries.size() + 4);
    source.pread(copy.data(), source.size(), 0);
    put(&copy[4], 4, end);
    put(&copy[end], 2, entries.size() / entry_bytes);
    std::copy(entries.begin(), entries.end(), &copy[end + 2]);
    return copy;
}

std::vector<uint8_t> mended_tiff(const OiioFile &file)
{
    if (file.bytes) {
        OIIO::Filesystem::IOMemReader memory(const_cast<uint8_t *>(file.bytes), file.size);
        return with_bits_per_sample(memory);
    }
    OIIO::Filesystem::IOFile stored(file.path, OIIO::Filesystem::IOProxy::Read);
    return with_bits_per_sample(stored);
}

void open_input(const OiioFile &file, Reader &reader, OIIO::ImageSpec &spec)
{
    reader.input = OIIO::ImageInput::create(file.format);
    if (!reader.input) {
        take_messages(&reader);
        throw Unsupported("OpenImageIO " OIIO_VERSION_STRING " was built without this format");
    }
    reader.input->threads(1); /* Its own threads would outlive the module's users. */
    if (std::string(file.format) == "tiff") {
        reader.mended = mended_tiff(file);
    }
    if (const bool is_mended = !reader.mended.empty(); is_mended || file.bytes) {
        reader.memory = std::make_unique<OIIO::Filesystem::IOMemReader>(
            is_mended ? reader.mended.data() : const_cast<uint8_t *>(file.bytes),
            is_mended ? reader.mended.size() : file.size);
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
        const Reader &reader = *static_cast<Reader *>(file->reader);
        check(reader.input->read_image(0, 0, 0, target->channels, SAMPLE_TYPES[target->type],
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

/* One for the process, and apart from any that the host has. Devices keep the tiles that they use,
 * so it need hold only those that neighbours are about to share. */
OIIO::ImageCache &tile_cache()
{
    static const auto *const cache = [] {
        const auto *made = new auto(OIIO::ImageCache::create(false));
        (*made)->attribute("max_memory_MB", 10.0f);
        (*made)->attribute("unassociatedalpha", 1);
        (*made)->attribute("deduplicate", 0);
        return made;
    }();
    return **cache;
}

void check_cache(bool succeeded)
{
    const std::string message = tile_cache().geterror();
    take_messages(nullptr);
    if (!succeeded) {
        throw std::runtime_error(message.substr(0, message.find('\n')));
    }
}

template <bool is_exr> OIIO::ImageInput *create_input()
{
    OIIO::ImageInput::unique_ptr input = OIIO::ImageInput::create(is_exr ? "openexr" : "tiff");
    if (input) {
        input->threads(1);
    }
    return input.release();
}

bool is_level(const OIIO::ImageSpec &spec, const OIIO::ImageSpec &first, int level)
{
    const int largest_tile = 1024;
    return spec.width == std::max(first.width >> level, 1) &&
           spec.height == std::max(first.height >> level, 1) && !spec.x && !spec.y &&
           spec.tile_width > 0 && std::max(spec.tile_width, spec.tile_height) <= largest_tile;
}

bool open_levels(OiioFile *file, MipLevels *levels)
{
    return guarded(file, [=] {
        const Reader &reader = *static_cast<Reader *>(file->reader);
        const OIIO::ImageSpec first = reader.input->spec();
        int count = 0;
        while (count < 31 && is_level(reader.input->spec_dimensions(0, count), first, count)) {
            count++;
        }
        check(count > 0, reader);
        levels->count = uint32_t(count);
        snprintf(levels->fingerprint, sizeof levels->fingerprint, "%s",
                 std::string(first.get_string_attribute("oiio:SHA-1")).c_str());
        const bool is_exr = std::string(file->format) == "openexr";
        check_cache(tile_cache().add_file(OIIO::ustring(file->path),
                                          is_exr ? create_input<true> : create_input<false>,
                                          nullptr, true));
    });
}

bool read_part(OiioFile *file, MipPlace corner, const Image *target)
{
    return guarded(file, [=] {
        const int x = int(corner.x);
        const int y = int(corner.y);
        check_cache(tile_cache().get_pixels(
            OIIO::ustring(file->path), 0, int(corner.level), x, x + int(target->width), y,
            y + int(target->height), 0, 1, 0, target->channels, SAMPLE_TYPES[target->type],
            target->pixels, OIIO::AutoStride, OIIO::stride_t(image_row_bytes(target))));
    });
}

void close_levels(OiioFile *file)
{
    guarded(file, [=] {
        tile_cache().invalidate(OIIO::ustring(file->path));
        check_cache(true);
    });
}

} // namespace

BRIDGE_TABLE(OiioBridge) = {open_file,   decode_file, close_file,
                            open_levels, read_part,   close_levels};

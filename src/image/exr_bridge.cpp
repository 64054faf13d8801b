/* Decodes an OpenEXR file in memory with the C++ library. */
#include "image/exr_bridge.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <vector>

namespace {

class MemoryStream : public Imf::IStream {
  public:
    explicit MemoryStream(const ExrBridgeFile *source) : Imf::IStream(""), file(source) {}

    bool read(char *target, int count) override
    {
        if (count < 0 || position > file->size || size_t(count) > file->size - position) {
            throw std::runtime_error("it ends early");
        }
        memcpy(target, file->bytes + position, size_t(count));
        position += size_t(count);
        return position < file->size;
    }

    uint64_t tellg() override
    {
        return position;
    }
    void seekg(uint64_t place) override
    {
        position = place;
    }

  private:
    const ExrBridgeFile *file;
    uint64_t position = 0;
};

/* The core library read the same header, but a damaged one may mean something else to this one. */
Imath::Box2i checked_window(const ExrBridgeFile *file, const Imf::Header &header)
{
    const Imath::Box2i &window = header.dataWindow();
    if (int64_t(window.max.x) - window.min.x + 1 != file->width ||
        int64_t(window.max.y) - window.min.y + 1 != file->height) {
        throw std::runtime_error("its size is ambiguous");
    }
    return window;
}

template <typename Decode> bool guarded(ExrBridgeFile *file, Decode decode)
{
    try {
        MemoryStream stream(file);
        decode(stream);
        return true;
    } catch (const std::bad_alloc &) {
        file->problem[0] = 0;
    } catch (const std::exception &failure) {
        snprintf(file->problem, sizeof file->problem, "%s", failure.what());
    }
    return false;
}

} // namespace

bool exr_bridge_read(ExrBridgeFile *file, const ExrTargets *targets, size_t count)
{
    return guarded(file, [=](MemoryStream &stream) {
        Imf::InputFile input(stream);
        const Imath::Box2i window = checked_window(file, input.header());
        const Imf::ChannelList &channels = input.header().channels();
        const Imf::PixelType type = targets->is_half ? Imf::HALF : Imf::FLOAT;
        Imf::FrameBuffer buffer;
        size_t index = 0;
        for (auto at = channels.begin(); at != channels.end() && index < count; ++at, index++) {
            if (targets->channels[index]) {
                buffer.insert(at.name(),
                              Imf::Slice::Make(type, targets->channels[index], window,
                                               targets->pixel_bytes, targets->row_bytes));
            }
        }
        input.setFrameBuffer(buffer);
        input.readPixels(window.min.y, window.max.y);
    });
}

bool exr_bridge_read_colors(ExrBridgeFile *file, const Image *image)
{
    return guarded(file, [=](MemoryStream &stream) {
        Imf::RgbaInputFile input(stream);
        const Imath::Box2i window = checked_window(file, input.header());
        std::vector<Imf::Rgba> row(size_t(file->width));
        /* The library wants the address that column 0 would have, which may be outside. */
        const uintptr_t origin = uintptr_t(row.data()) - uintptr_t(window.min.x) * sizeof row[0];
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        input.setFrameBuffer(reinterpret_cast<Imf::Rgba *>(origin), 1, 0);
        for (int64_t y = window.min.y; y <= window.max.y; y++) {
            input.readPixels(int(y));
            for (size_t x = 0; x < row.size(); x++) {
                memcpy(image_pixel(image, x, size_t(y - window.min.y)), &row[x],
                       image_pixel_bytes(image));
            }
        }
    });
}

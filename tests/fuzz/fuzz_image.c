#include "base/memory.h"
#include "fuzz.h"
#include "image/io.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Image image;
    Error error = {0};
    const bool ok = image_read(&(ImageSource){"input", data, size}, &image, &error);
    if (ok ? !image.pixels || !image.width || !image.height : !error.status) {
        abort();
    }
    memory_free(image.pixels);
    if (memory_live_blocks()) {
        abort();
    }
    return 0;
}

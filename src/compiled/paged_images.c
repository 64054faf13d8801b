/* Finds the image that a page belongs to. */
#include "compiled/paged_images.h"

bool paged_images_read(const PagedImages *paged, uint32_t page, void *texels, Error *error)
{
    size_t low = 0, high = paged->images.count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(paged->images.items[middle].first_page <= page ? &low : &high) = middle;
    }
    const PagedImage image = paged->images.items[low];
    return image.source->read(image.source, page - image.first_page, texels, error);
}

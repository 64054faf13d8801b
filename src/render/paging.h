/* Renders a scene whose textures are paged, on any device, to the bits that whole ones would give.
 *
 * A path that wants an absent tile marks the tile and its own pixel, and goes on with a stand-in.
 * The tiles are loaded after each piece of work. The sums of marked pixels are thrown away and
 * traced again, once they are many or the film is collected. Work that wants more tiles than the
 * device holds is done in parts. */
#ifndef CLEAVE_RENDER_PAGING_H
#define CLEAVE_RENDER_PAGING_H

#include "device/device.h"

/* Loads the scene onto `device`. `*front` is then what must be asked to begin tiles, submit,
 * collect and refresh: the device itself, unless textures are paged. It is NULL after a failure,
 * and whatever it was before is released. */
bool paging_load(Device **front, Device *device, const CompiledScene *compiled, Error *error);
void paging_release(Device **front, const Device *device);

/* As the device's `evaluate`. If textures are paged, it must be the CPU. */
bool paging_evaluate(Device *device, const CompiledScene *compiled, const ShaderQuery *queries,
                     size_t count, float *results, Error *error);

#endif

/* A compiled scene as the kernel sees it on the CPU. For code that is compiled with the kernel. */
#ifndef CLEAVE_COMPILED_KERNEL_VIEW_H
#define CLEAVE_COMPILED_KERNEL_VIEW_H

#include "compiled/scene.h"
#include "kernel/scene.h"

#define VIEW_WHOLE(type, name) .name = compiled->name.items,
#define VIEW_PAGED(type, name) .name = {compiled->name.items},

INLINE KernelScene kernel_view(const CompiledScene *compiled)
{
    return (KernelScene){.params = &compiled->params,
                         .tile_cache = compiled->paged.cache,
                         .tile_loader = compiled->paged.loader,
                         SCENE_ARRAYS(VIEW_WHOLE, VIEW_PAGED)};
}

#endif

/* Fits one emitter to many, and packs emitters into the light tree's nodes. */
#ifndef CLEAVE_COMPILE_LIGHT_CLUSTER_H
#define CLEAVE_COMPILE_LIGHT_CLUSTER_H

#include "compile/light/emitters.h"

/* All the light that it gives off. */
float emitter_flux(const Emitter *emitter);

/* One emitter with the flux of them all. Its link has only LINK_GUESSED, if any of theirs has. */
Emitter cluster_of(const Emitter *emitters, size_t count);

void light_node_set_lane(LightNode *node, uint lane, const Emitter *emitter);

#endif

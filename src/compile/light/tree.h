/* The trees that choose among lights, and among the triangles of a shared mesh. */
#ifndef CLEAVE_COMPILE_LIGHT_TREE_H
#define CLEAVE_COMPILE_LIGHT_TREE_H

#include "compile/light/emitters.h"

/* Comes before the other two, as the scene's tree starts at node 0. */
bool reserve_light_tree_root(CompiledScene *out, Error *error);

/* Appends a tree of one or more emitters, which it reorders and gives their trails. `cluster` gets
 * what stands for them all, with a link to the root. */
bool append_light_subtree(CompiledScene *out, Emitters *emitters, Emitter *cluster, Error *error);

/* Builds the scene's tree, and gives each light its trail. It reorders the emitters. */
bool compile_light_tree(CompiledScene *out, Emitters *emitters, Error *error);

#endif

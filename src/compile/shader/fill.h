/* The first step of lowering a node: its sockets become its instruction's operands. */
#ifndef CLEAVE_COMPILE_SHADER_FILL_H
#define CLEAVE_COMPILE_SHADER_FILL_H

#include "compile/shader/lowering.h"

/* The instruction of a node whose linked inputs are lowered. */
Op fill_node(const NodeSite *site);

#endif

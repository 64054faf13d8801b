/* The builders: a closure_add_ function for each closure node, which takes the node's inputs as the
 * user gave them and does its own clamping. `weight` is the product of the mix factors above the
 * node. A normal need not be of unit length, and a zero one stands for the point's.
 *
 * A builder adds nothing once the closures are full, and with a capacity of 0 its scattering code
 * compiles away. data/closure_choices.h has the enumerations and the most lobes that each adds.
 * The scene must have the FEATURE_ bit of every part that a shader uses; a thin-walled Principled
 * BSDF with transmission can be transparent. */
#ifndef CLEAVE_KERNEL_CLOSURE_BUILD_H
#define CLEAVE_KERNEL_CLOSURE_BUILD_H

#include "kernel/closure/build_diffuse.h"
#include "kernel/closure/build_hair.h"
#include "kernel/closure/build_microfacet.h"
#include "kernel/closure/build_phase.h"
#include "kernel/closure/build_principled.h"
#include "kernel/closure/build_subsurface.h"

#endif

/* Cleave: a path tracer that renders Cycles' scenes on any OpenCL 1.2 device or the CPU.
 * Include this header alone. The headers that it names are the manual, in reading order. */
#ifndef CLEAVE_CLEAVE_H
#define CLEAVE_CLEAVE_H

#include <cleave/common.h>
#include <cleave/device.h>
#include <cleave/edit.h>
#include <cleave/scene.h>
#include <cleave/staging.h>
#include <cleave/volume.h>

#include <cleave/picture.h>
#include <cleave/render.h>

#include <cleave/cluster.h>
#include <cleave/denoiser.h>

#endif

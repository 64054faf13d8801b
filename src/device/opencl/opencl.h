/* An OpenCL device behind the Device interface. */
#ifndef CLEAVE_DEVICE_OPENCL_OPENCL_H
#define CLEAVE_DEVICE_OPENCL_OPENCL_H

#include "device/device.h"
#include "device/opencl/discovery.h"

/* `hardware`, which is copied, must be usable. Its context is made in the background. */
Device *opencl_device_create(const Hardware *hardware, const DeviceOptions *options, Error *error);

#endif

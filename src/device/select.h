/* Opens the devices that a string names; <cleave/device.h> gives its form. */
#ifndef CLEAVE_DEVICE_SELECT_H
#define CLEAVE_DEVICE_SELECT_H

#include "base/array.h"
#include "device/device.h"

typedef ARRAY(Device *) DeviceArray;

/* Fills `devices`, which must be empty, with at least one device, in the order named and each
 * once. A string that is not well formed is CLEAVE_ERROR_ARGUMENT, and a device that is absent or
 * unusable is CLEAVE_ERROR_DEVICE.
 *
 * Asking a GPU's driver for its devices can take some tenths of a second, so this is worth running
 * beside other work. Contexts are made in the background, and waited for at first use. */
bool devices_open(const char *names, const DeviceOptions *options, DeviceArray *devices,
                  Error *error);

/* Whether neither `names` nor the environment names a device. */
bool devices_are_unnamed(const char *names);

/* Destroys every device and leaves the array empty. */
void devices_close(DeviceArray *devices);

#endif

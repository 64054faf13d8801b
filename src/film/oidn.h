/* The part of Open Image Denoise 2 that we call. It is opened at run time, so that neither
 * building nor rendering needs it. */
#ifndef CLEAVE_FILM_OIDN_H
#define CLEAVE_FILM_OIDN_H

#include "base/error.h"

enum { OIDN_DEVICE_DEFAULT = 0, OIDN_DEVICE_CPU = 1, OIDN_FORMAT_FLOAT3 = 3 };
enum { OIDN_QUALITY_FAST = 4, OIDN_QUALITY_BALANCED = 5, OIDN_QUALITY_HIGH = 6 };

/* X(result, name after "oidn", parameters) */
#define OIDN_FUNCTIONS(X)                                                                     \
    X(void *, NewDevice, (int type))                                                          \
    X(int, GetDeviceInt, (void *device, const char *name))                                    \
    X(void, SetDeviceInt, (void *device, const char *name, int value))                        \
    X(void, SetDeviceBool, (void *device, const char *name, bool value))                      \
    X(void, CommitDevice, (void *device))                                                     \
    X(int, GetDeviceError, (void *device, const char **message))                              \
    X(void, ReleaseDevice, (void *device))                                                    \
    X(void *, NewBuffer, (void *device, size_t bytes))                                        \
    X(void *, GetBufferData, (void *buffer))                                                  \
    X(void, ReleaseBuffer, (void *buffer))                                                    \
    X(void *, NewFilter, (void *device, const char *type))                                    \
    X(void, SetFilterImage,                                                                   \
      (void *filter, const char *name, void *buffer, int format, size_t width, size_t height, \
       size_t offset, size_t pixel_bytes, size_t row_bytes))                                  \
    X(void, SetFilterBool, (void *filter, const char *name, bool value))                      \
    X(void, SetFilterInt, (void *filter, const char *name, int value))                        \
    X(void, CommitFilter, (void *filter))                                                     \
    X(void, ExecuteFilter, (void *filter))                                                    \
    X(void, ReleaseFilter, (void *filter))

#define DECLARE_OIDN_FUNCTION(result, name, parameters) result(*name) parameters;

typedef struct Oidn {
    OIDN_FUNCTIONS(DECLARE_OIDN_FUNCTION)
} Oidn;

/* The error says how to get the library. It stays loaded, since its threads outlive a filter. */
bool oidn_open(Oidn *oidn, Error *error);

#endif

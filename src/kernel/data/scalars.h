/* The headers in this folder are plain data, shared by the host's ISO C and by the kernel. Their
 * structs hold only 4-byte scalars, so that every compiler lays them out alike. */
#ifndef CLEAVE_KERNEL_DATA_SCALARS_H
#define CLEAVE_KERNEL_DATA_SCALARS_H

/* OpenCL's long has 64 bits, but C's has 32 on Windows, so shared code never names it. */
#ifdef __OPENCL_C_VERSION__
typedef long FilmSum;
#else
#include <stdint.h>
typedef int64_t FilmSum;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef uint64_t ulong;
#endif

/* Lets a GPU read a struct 16 bytes at a time. */
#define ALIGNED __attribute__((aligned(16)))

/* No primitive, object, light or offset. */
#define NONE 0xffffffffU

typedef struct Stored3 {
    float x, y, z;
} Stored3;

/* An affine map as three rows. */
typedef struct ALIGNED StoredTransform {
    float m[3][4];
} StoredTransform;

#endif

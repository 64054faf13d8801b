/* A device that traces nothing: each sample adds a hash of its pixel and its index. The right film
 * is then known exactly, and a sample that is lost or done twice shows. */
#ifndef CLEAVE_TESTS_FAKE_DEVICE_H
#define CLEAVE_TESTS_FAKE_DEVICE_H

#include "render/render.h"

enum { FAKE_WIDTH = 45, FAKE_HEIGHT = 29, FAKE_STRIDE = 4 };

typedef struct FakeDevice {
    Device device;
    /* Set by tests. Calls of every kind are counted from 1; 0 is never. */
    int fail_at;
    int cancel_at;       /* Cancels `pool` in that call. */
    size_t true_limit;   /* It finds, late, that only this many pixels fit; 0 is any number. */
    double path_seconds; /* It sleeps this long for each path. */
    DevicePool *pool;

    int calls, collects;
    uint64_t paths;
    Tile tile;
    const uint32_t *pixels;
    uint32_t samples[FAKE_WIDTH * FAKE_HEIGHT];
    int64_t sums[FAKE_WIDTH * FAKE_HEIGHT * FAKE_STRIDE];
} FakeDevice;

/* A render on some fake devices. It is large, so tests keep theirs static. */
typedef struct Rig {
    FakeDevice fakes[3];
    Render render;
    int warnings;
    Log log;
    Error error;
} Rig;

/* Plans `samples` of the whole picture. The left third has no noise. */
void rig_create(Rig *rig, size_t devices, uint32_t samples);
bool rig_run(Rig *rig);

/* Checks that every pixel holds exactly the samples that it counts. */
void assert_film_is_true(const Film *film);

/* And that every pixel counts `samples`. */
void assert_film_is_whole(const Film *film, uint32_t samples);

#endif

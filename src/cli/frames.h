/* Animations and turntables: the same command once for each frame, with its number in the names. */
#ifndef CLEAVE_CLI_FRAMES_H
#define CLEAVE_CLI_FRAMES_H

#include "cli/options.h"

/* One frame's options. It owns the names that it has filled in. */
typedef struct FrameOptions {
    Options options;
    char **names;
    size_t name_count;
} FrameOptions;

/* A still picture is one frame, whose scene and names are left as they are. */
FrameRange frames_wanted(const Options *options);

/* Prints why when it fails. Release the frame either way. */
bool frame_create(FrameOptions *frame, const Options *options, int number);
void frame_release(FrameOptions *frame);

/* Poses the scene, and turns the turntable, for that frame. */
bool frame_pose(cleave_scene *scene, const Options *options, int number, cleave_error *error);

#endif

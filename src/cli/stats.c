/* Writes a render's statistics as JSON, and prints the profile of its stages. */
#include "cli/stats.h"

#include "base/filesystem.h"
#include "base/machine.h"
#include "cli/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct StatsFile {
    FILE *stream;
    char temporary[PATH_BYTES + 32]; /* Empty when the file is written in place. */
} StatsFile;

/* Such as /dev/stdout or a pipe, which a rename would replace. */
static bool is_special(const char *path)
{
    FileStatus status;
    return path_is_link(path) ||
           (file_status(path, &status) && !status.is_regular && !status.is_folder);
}

static bool fail(const char *path)
{
    print_error("%s: cannot write: %s", path, strerror(errno));
    return false;
}

static bool stats_open(StatsFile *file, const char *path)
{
    FileStatus status;
    if (file_status(path, &status) && status.is_folder) {
        errno = EISDIR;
        return fail(path);
    }
    file->temporary[0] = 0;
    if (!is_special(path)) {
        snprintf(file->temporary, sizeof file->temporary, "%s.%" PRId64 ".tmp", path, process_id());
    }
    file->stream = stream_open(file->temporary[0] ? file->temporary : path, OPEN_WRITE);
    return file->stream || fail(path);
}

bool stats_check_path(const char *path)
{
    StatsFile file;
    if (is_special(path)) {
        return true;
    }
    if (!stats_open(&file, path)) {
        return false;
    }
    fclose(file.stream);
    file_remove(file.temporary);
    return true;
}

static void print_text(FILE *stream, const char *key, const char *text)
{
    fprintf(stream, "\"%s\": \"", key);
    for (; *text; text++) {
        const unsigned char letter = (unsigned char)*text;
        fprintf(stream, letter < ' ' || letter == '"' || letter == '\\' ? "\\u%04x" : "%c", letter);
    }
    fputs("\", ", stream);
}

/* JSON has no infinity. */
static void print_corner(FILE *stream, const float corner[3])
{
    for (int axis = 0; axis < 3; axis++) {
        fprintf(stream, "%s%.9g", axis ? ", " : "[", fmin(fmax(corner[axis], -3.4e38), 3.4e38));
    }
    fputc(']', stream);
}

static void print_json(FILE *stream, const cleave_stats *stats, const CommandTimes *times)
{
    fputc('{', stream);
    print_text(stream, "device", stats->device);
    print_text(stream, "kernel", stats->kernel);
    fprintf(stream, "\"samples\": %u,\n \"width\": %u, \"height\": %u, \"paths\": %" PRIu64 ",\n",
            stats->samples, stats->width, stats->height, stats->paths);
    fprintf(stream,
            " \"seconds\": {\"load\": %.6f, \"prepare\": %.6f, \"compile\": %.6f, "
            "\"render\": %.6f, \"write\": %.6f, \"total\": %.6f},\n",
            times->load, stats->prepare_seconds, stats->compile_seconds, stats->render_seconds,
            times->write, times->total);
    fprintf(stream, " \"scene\": {\"triangles\": %" PRIu64 ", \"bounds\": [", stats->triangles);
    print_corner(stream, stats->bounds[0]);
    fputs(", ", stream);
    print_corner(stream, stats->bounds[1]);
    fprintf(stream,
            "]},\n \"prepared\": {\"shapes\": %" PRIu64 ", \"trees\": %" PRIu64
            ", \"textures\": %" PRIu64 ", \"uploaded_bytes\": %" PRIu64 "},\n",
            stats->shapes_built, stats->trees_built, stats->textures_read, stats->uploaded_bytes);
    fprintf(stream,
            " \"programs\": {\"built\": %u, \"cached\": %u}, \"peak_device_bytes\": %" PRIu64 "}\n",
            stats->programs_built, stats->programs_cached, stats->peak_device_bytes);
}

bool stats_write(const char *path, const cleave_stats *stats, const CommandTimes *times)
{
    StatsFile file;
    if (!stats_open(&file, path)) {
        return false;
    }
    print_json(file.stream, stats, times);
    bool ok = !ferror(file.stream);
    ok = fclose(file.stream) == 0 && ok;
    if (ok && (!file.temporary[0] || file_rename(file.temporary, path))) {
        return true;
    }
    fail(path);
    file_remove(file.temporary);
    return false;
}

void print_profile(cleave_session *session)
{
    cleave_stage stage = {.size = sizeof stage};
    const char *device = NULL;
    for (size_t i = 0; cleave_session_stage(session, i, &stage); i++) {
        if (stage.device != device) {
            device = stage.device;
            printf("%s\n  %-16s %10s %10s %11s %10s\n", device, "stage", "seconds", "launches",
                   "queue fill", "M paths/s");
        }
        printf("  %-16s %10.4f %10" PRIu64 " %10.1f%% %10.0f\n", stage.name, stage.seconds,
               stage.launches, stage.fill * 100,
               stage.seconds > 0 ? (double)stage.paths / stage.seconds / 1e6 : 0);
    }
    if (!device) {
        puts("There is no profile: only OpenCL devices work in stages.");
    }
}

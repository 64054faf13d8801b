/* A scene and the session that is to render it. */
#ifndef CLEAVE_CLI_JOB_H
#define CLEAVE_CLI_JOB_H

#include "cli/options.h"

typedef struct Job {
    cleave_scene *scene;
    cleave_session *session;
    double load_seconds;
} Job;

/* Reads the scene while the devices are being opened. Close the job even if this fails. */
bool job_open(Job *job, const Options *options, cleave_error *error);
void job_close(Job *job);

#endif

/* What starting a process needs that only some systems do in one call. */
#ifndef CLEAVE_BASE_POSIX_SPAWNING_H
#define CLEAVE_BASE_POSIX_SPAWNING_H

#include <fcntl.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())

static inline bool keep_from_children(const int ends[2])
{
    return !fcntl(ends[0], F_SETFD, FD_CLOEXEC) && !fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

#define private_pipe(ends) (!pipe(ends) && keep_from_children(ends))
#define private_sockets(ends) \
    (!socketpair(AF_UNIX, SOCK_STREAM, 0, ends) && keep_from_children(ends))
#else
#define private_pipe(ends) (!pipe2(ends, O_CLOEXEC))
#define private_sockets(ends) (!socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
#endif

#endif

/* One frame on many machines. One process leads: it adds each of the others to its session as one
 * more device, so they take work as they become free. The others serve it with the same scene.
 *
 * The library opens no connection itself. The program supplies links: MPI, sockets or pipes. All
 * must run the same release of Cleave, on machines of one byte order. */
#ifndef CLEAVE_CLUSTER_H
#define CLEAVE_CLUSTER_H

#include <cleave/render.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A reliable connection. Each receive asks for exactly the bytes of one send. Both functions block,
 * and return false once the link is broken. Different links are used from different threads. */
typedef struct cleave_link {
    size_t size;
    bool (*send)(void *user, const void *bytes, size_t count);
    bool (*receive)(void *user, void *bytes, size_t count);
    void *user;
} cleave_link;

/* Call while no render is running. If the server fails, the other devices finish its work.
 * Destroying the session tells the server to stop, so the link must last until then. */
CLEAVE_API bool cleave_session_add_server(cleave_session *session, const cleave_link *link,
                                          cleave_error *error);

/* Renders for the leader until that destroys its session. This session must have one device, and
 * the scene and the options must be the leader's. */
CLEAVE_API bool cleave_session_serve(cleave_session *session, const cleave_scene *scene,
                                     const cleave_render_options *options, const cleave_link *link,
                                     cleave_error *error);

#ifdef __cplusplus
}
#endif

#endif

/* Shows a scene as it converges. Drag to orbit, scroll to zoom, Escape to quit.
 *
 *     cleave-viewer SCENE [PICTURE]
 *
 * Given a PICTURE, it saves the first view that it shows, and quits. */
#include <cleave/cleave.h>

#include <SDL.h>
#include <stdio.h>

enum { WIDTH = 800, HEIGHT = 600, SAMPLES = 256, DRAFT_SCALE = 4 };

#define RADIANS_PER_PIXEL 0.008f
#define FRAME_SECONDS 0.04

typedef struct Viewer {
    cleave_scene *scene;
    cleave_session *session;
    cleave_viewpoint viewpoint;
    SDL_Window *window;
    bool has_moved, is_dragging, quits;
    cleave_error error;
} Viewer;

static bool check_sdl(Viewer *viewer, bool ok)
{
    if (!ok) {
        snprintf(viewer->error.message, sizeof viewer->error.message, "%s", SDL_GetError());
    }
    return ok;
}

static void handle(Viewer *viewer, const SDL_Event *event)
{
    cleave_viewpoint *view = &viewer->viewpoint;
    if (event->type == SDL_MOUSEMOTION && viewer->is_dragging) {
        view->turn -= RADIANS_PER_PIXEL * (float)event->motion.xrel;
        view->tilt =
            SDL_clamp(view->tilt + RADIANS_PER_PIXEL * (float)event->motion.yrel, -1.8f, 1.2f);
    } else if (event->type == SDL_MOUSEWHEEL) {
        view->zoom = SDL_clamp(view->zoom + 0.125f * (float)event->wheel.y, -4.0f, 8.0f);
    } else if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        viewer->is_dragging = event->type == SDL_MOUSEBUTTONDOWN;
    } else if (event->type != SDL_WINDOWEVENT ||
               event->window.event != SDL_WINDOWEVENT_SIZE_CHANGED) {
        viewer->quits |= event->type == SDL_QUIT ||
                         (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_ESCAPE);
        return;
    }
    viewer->has_moved = true;
}

/* A smaller picture keeps up with the mouse. */
static bool restart(Viewer *viewer)
{
    int width, height;
    SDL_GetWindowSize(viewer->window, &width, &height);
    const int scale = viewer->is_dragging ? DRAFT_SCALE : 1;
    viewer->viewpoint.width = (uint32_t)SDL_max(width / scale, 1);
    viewer->viewpoint.height = (uint32_t)SDL_max(height / scale, 1);
    viewer->has_moved = false;
    const cleave_render_options options = {.size = sizeof options, .samples = SAMPLES};
    return cleave_scene_set_viewpoint(viewer->scene, &viewer->viewpoint, &viewer->error) &&
           cleave_session_start(viewer->session, viewer->scene, &options, &viewer->error);
}

static bool draw(Viewer *viewer, const cleave_picture *picture)
{
    const cleave_pass *pass = cleave_picture_pass(picture, 0);
    SDL_Surface *screen = SDL_GetWindowSurface(viewer->window);
    SDL_Surface *frame = SDL_CreateRGBSurfaceWithFormat(0, (int)pass->width, (int)pass->height, 32,
                                                        SDL_PIXELFORMAT_RGBA32);
    const bool ok = check_sdl(viewer, screen && frame) &&
                    cleave_picture_display(picture, NULL, frame->pixels, &viewer->error) &&
                    check_sdl(viewer, !SDL_SetSurfaceBlendMode(frame, SDL_BLENDMODE_NONE) &&
                                          !SDL_BlitScaled(frame, NULL, screen, NULL) &&
                                          !SDL_UpdateWindowSurface(viewer->window));
    SDL_FreeSurface(frame);
    return ok;
}

/* Waits a moment for samples, and shows them. `path` may be NULL. */
static bool refresh(Viewer *viewer, const char *path)
{
    const bool has_ended = cleave_session_wait(viewer->session, FRAME_SECONDS);
    if (has_ended && !cleave_session_finish(viewer->session, &viewer->error)) {
        return false;
    }
    cleave_progress progress = {.size = sizeof progress};
    cleave_session_progress(viewer->session, &progress);
    if (!has_ended && !progress.samples_done) {
        return true;
    }
    char title[64];
    snprintf(title, sizeof title, "Cleave: %u of %u samples", progress.samples_done,
             progress.samples);
    SDL_SetWindowTitle(viewer->window, title);
    cleave_picture *picture = cleave_session_picture(viewer->session, &viewer->error);
    bool ok = picture && draw(viewer, picture);
    if (ok && path) {
        ok = cleave_picture_write(picture, path, NULL, &viewer->error);
        viewer->quits = true;
    } else if (ok && has_ended) {
        SDL_WaitEvent(NULL);
    }
    cleave_picture_destroy(picture);
    return ok;
}

static bool run(Viewer *viewer, const char *scene, const char *picture)
{
    const cleave_session_options options = {.size = sizeof options, .interactive = true};
    viewer->scene = cleave_scene_load(scene, NULL, &viewer->error);
    viewer->session = viewer->scene ? cleave_session_create(&options, &viewer->error) : NULL;
    if (!viewer->session || !check_sdl(viewer, SDL_Init(SDL_INIT_VIDEO) == 0)) {
        return false;
    }
    viewer->window = SDL_CreateWindow("Cleave", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                                      WIDTH, HEIGHT, SDL_WINDOW_RESIZABLE);
    bool ok = check_sdl(viewer, viewer->window);
    while (ok && !viewer->quits) {
        ok = (!viewer->has_moved || restart(viewer)) && refresh(viewer, picture);
        for (SDL_Event event; SDL_PollEvent(&event);) {
            handle(viewer, &event);
        }
    }
    return ok;
}

int main(int count, char **arguments)
{
    if (count < 2 || count > 3) {
        fputs("Usage: cleave-viewer SCENE [PICTURE]\n", stderr);
        return 2;
    }
    Viewer viewer = {.viewpoint = {.size = sizeof viewer.viewpoint, .steady = true},
                     .has_moved = true};
    const bool ok = run(&viewer, arguments[1], arguments[2]);
    if (!ok) {
        fprintf(stderr, "%s\n", viewer.error.message);
    }
    cleave_session_destroy(viewer.session);
    cleave_scene_destroy(viewer.scene);
    SDL_Quit();
    return !ok;
}

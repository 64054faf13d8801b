/* One render from its first round to its last, and what other threads may ask of it meanwhile. */
#ifndef CLEAVE_RENDER_RENDER_H
#define CLEAVE_RENDER_RENDER_H

#include "film/picture.h"
#include "render/plan.h"
#include "render/pool.h"

typedef struct Render {
    RenderPlan plan;
    Film film;
    DevicePool pool;
    int threads;
    bool is_interactive;
    double load_seconds;
    double render_seconds;

    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t changed;
    cleave_state state;
    FilmProgress film_state;        /* When the round began, */
    uint64_t traced_at_round_start; /* and the pool's count then. */
    /* The film goes to rounds and readers in the order that they ask, so that neither starves. */
    uint64_t tickets_taken, tickets_served;
} Render;

/* The devices must outlive it, and it must not move. Release it even if this fails. */
bool render_create(Render *render, Device *const *devices, size_t count,
                   const DeviceOptions *options, Error *error);
void render_release(Render *render);

/* Drops the film and the plan. Nothing may be running. */
void render_reset(Render *render);

/* Makes the film for the plan, and fills it from the plan's checkpoint if there is one. */
bool render_prepare(Render *render, Error *error);

/* Loads the devices and renders until the film is finished, time is up, or it is cancelled. */
bool render_run(Render *render, const CompiledScene *compiled, Error *error);

void render_set_state(Render *render, cleave_state state);
cleave_progress render_progress(Render *render);

void render_lock_film(Render *render);
void render_unlock_film(Render *render);

Picture *render_picture(Render *render, Error *error);
Picture *render_region_picture(Render *render, PassSet passes, Error *error);

/* Nothing may be running. `*band` is NULL once the film is used up. */
bool render_take_band(Render *render, PassSet passes, Picture **band, Error *error);

bool render_pixels(Render *render, bool to_halves, void *pixels, size_t size, Error *error);

#endif

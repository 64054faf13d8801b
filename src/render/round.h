/* A render is a series of rounds, and the host's film is whole only between them.
 *
 * A round takes the unfinished pixels that have had the fewest samples and gives each the same run
 * of further ones. It can be cut short at any moment; the next rounds then even the film out. */
#ifndef CLEAVE_RENDER_ROUND_H
#define CLEAVE_RENDER_ROUND_H

#include "base/array.h"
#include "film/film.h"

/* Work on one tile that is handed out piece by piece, in sweeps: a few samples of every pixel, and
 * then a few more. */
typedef struct TileBatch {
    size_t tile;
    Work work;
    uint32_t samples_done; /* In whole sweeps. */
    uint32_t depth;        /* The samples of the sweep under way. */
    uint32_t pixels_done;  /* In that sweep. */
} TileBatch;

typedef struct RoundTile {
    Tile tile;
    const uint32_t *pixels; /* NULL when the round takes them all. */
    TileBatch batch;
    bool is_collecting; /* Some device is adding to its part of the film. */
} RoundTile;

/* Where the unfinished pixels stand. */
typedef struct FilmProgress {
    uint32_t level;      /* The fewest samples that one has had. */
    uint32_t next_level; /* The second fewest, or else the samples wanted. */
    size_t at_level;     /* Pixels; 0 when the film is finished. */
    size_t unfinished;
    uint64_t paths_left;
} FilmProgress;

typedef struct Round {
    ARRAY(RoundTile) tiles;
    UintArray pixels; /* The tiles' lists, one after another. */
} Round;

FilmProgress film_progress(const Film *film, uint32_t samples_wanted);

/* The largest tile within a longest side, 0 for none, and a number of pixels. Its x and y are 0. */
Tile largest_tile(const Film *film, uint32_t side_limit, size_t pixel_limit);

/* Gives `samples` more to each of the pixels at the lowest level, in tiles the size of `shape`. */
bool round_create(Round *round, const Film *film, const FilmProgress *film_state, uint32_t samples,
                  Tile shape, Error *error);
void round_release(Round *round);

uint64_t batch_paths_left(const TileBatch *batch);

/* Hands out the next piece of about `budget` paths. A new sweep is as deep as `sweep_budget`
 * allows. The batch must have paths left. */
Work batch_take(TileBatch *batch, double budget, double sweep_budget);

/* Adds what the tiles have handed out to the film's counts of samples. */
void round_count(const Round *round, Film *film);

/* Takes back the counts of what a failed device lost and no other has been given again. */
void round_discount(const Round *round, const TileBatch *lost, Film *film);

#endif

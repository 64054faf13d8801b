/* What each program is specialised for. */
#ifndef CLEAVE_DEVICE_OPENCL_VARIANT_H
#define CLEAVE_DEVICE_OPENCL_VARIANT_H

#include "compiled/scene.h"
#include "device/opencl/discovery.h"
#include "device/opencl/tuning.h"

typedef enum Rounding {
    ROUND_SLIGHTLY,  /* For the fastest render. */
    ROUND_FOR_EDITS, /* So that edits seldom rebuild. */
    ROUND_TO_ALL     /* One set of programs for every scene. */
} Rounding;

typedef struct Variant {
    Requirements needs;
    Rounding rounding;
    int page_shift; /* 0 if nothing is paged. */
    bool array_of_structures;
    bool force_inline; /* The surface stage is inlined however long that takes to build. */
} Variant;

/* Where the stages that run emission and opacity programs are. Each has its own copies of the
 * interpreter, so with many types of node they would take too long to build with all inlined. */
typedef enum LightStages {
    LIGHT_STAGES_TOGETHER, /* In light.cl. */
    LIGHT_STAGES_APART,    /* Lamps and the world have few, so lamps.cl is apart from shadows.cl. */
    LIGHT_STAGES_MERGED    /* In the one kernel of shade.cl, which is several times slower. */
} LightStages;

LightStages variant_light_stages(const Variant *variant);

/* What the programs together are built to do. */
Requirements variant_needs(const Variant *variant);

/* What one program is built to do. */
typedef struct ProgramNeeds {
    uint64_t features;
    uint32_t lobes;
    OpSet surface, opacity, volume; /* For its interpreter, in each of those modes. */
    bool is_large;                  /* It keeps repeated functions out of line. */
    bool is_middling;               /* The same, but only where the compiler is slow. */
} ProgramNeeds;

/* `program` is a name such as "trace". */
ProgramNeeds variant_program_needs(const Variant *variant, const char *program);

/* The build options, for the caller to free. */
char *variant_options(const Variant *variant, const char *program, const Hardware *hardware,
                      const Tuning *tuning, Error *error);

#endif

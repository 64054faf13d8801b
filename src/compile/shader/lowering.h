/* The state that the steps of lowering share, while one graph becomes one shader program. */
#ifndef CLEAVE_COMPILE_SHADER_LOWERING_H
#define CLEAVE_COMPILE_SHADER_LOWERING_H

#include "compile/shader/code.h"
#include "compile/shader/order.h"
#include "compile/shader/summary.h"

typedef enum ProgramKind {
    PROGRAM_SURFACE,
    PROGRAM_OPACITY, /* Only a surface's emission and transparency. */
    PROGRAM_VOLUME,
    PROGRAM_DISPLACEMENT,
    PROGRAM_COLOR_AOV, /* Of the node that the order ends with. */
    PROGRAM_VALUE_AOV
} ProgramKind;

/* The graph as it is at one place beside the point: a bump reads its height at three. */
typedef struct ShiftedGraph {
    Shift shift;
    uint32_t *first_result; /* For each node, where its outputs are in `results` plus one, or 0. */
} ShiftedGraph;

typedef struct DecodingTable {
    uint64_t key;
    uint32_t offset;
} DecodingTable;

/* The offsets in `programs`, plus one, of the tables that every shader shares; 0 until added. */
typedef struct SharedTables {
    uint32_t blackbody, wavelength;
    ARRAY(DecodingTable) decodings;
    uint64_t color_digest; /* Of every conversion so far; 0 if there is none. */
} SharedTables;

typedef struct Lowering {
    const ShaderGraph *graph;
    GraphOrder *order;
    const CompileOptions *options;
    ShaderSummaries *summaries;
    TextureSet *textures;
    SharedTables *tables;
    const NameMap *grids; /* The attributes that may be voxel grids; NULL if none can be. */
    bool is_cubic;        /* How those are interpolated. */
    bool uses_mips;
    ProgramCode code;
    ARRAY(ShiftedGraph) shifted;
    ARRAY(Operand3) results; /* A number is there three times. */
} Lowering;

/* What a rule is given. It leaves the node's outputs in the instruction's `out_` members. */
typedef struct NodeSite {
    Lowering *lowering;
    ProgramCode *code;
    const ShaderNode *node;
    NodeInfo *info;
    Shift shift;
} NodeSite;

/* Whether a node also needs its vector at the corners of the footprint, to choose a mip level. */
bool node_uses_mips(const Lowering *lowering, const ShaderNode *node);

NodeLink node_link(const ShaderNode *node, const char *input);
uint32_t node_opcode(const ShaderNode *node);

/* The `first_result` of the graph at this shift; NULL once anything has failed. */
uint32_t *shifted_results(Lowering *lowering, Shift shift);

/* What a link carries, converted to `type`. Its node must be lowered already. */
Operand3 lowered_link(Lowering *lowering, NodeLink link, FieldType type, Shift shift);

Operand add_dot(ProgramCode *code, Operand3 a, Operand3 b);
Operand add_luminance(Lowering *lowering, Operand3 color);

/* Notes the outcome of a call that fills the error, and blames the site's node for a failure. */
bool site_check(const NodeSite *site, bool ok);

/* Nodes will be lowered anew: the normal has changed. */
void lowering_invalidate(Lowering *lowering);
void lowering_release(Lowering *lowering);

#endif

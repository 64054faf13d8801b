/* From nodes to instructions. A node's instruction is filled from its sockets; a few nodes then
 * have a rule that changes or replaces it. */
#ifndef CLEAVE_COMPILE_SHADER_LOWER_H
#define CLEAVE_COMPILE_SHADER_LOWER_H

#include "compile/shader/code.h"
#include "compile/shader/order.h"
#include "compile/shader/textures.h"
#include "compile/shaders.h"

/* The graph as it is at one place beside the point: a bump reads its height at three. */
typedef struct View {
    Shift shift;
    uint32_t *first_result; /* For each node, where its outputs are in `results` plus one, or 0. */
} View;

/* The offsets in `programs`, plus one, of the tables that every shader shares; 0 until added. */
typedef struct SharedTables {
    uint32_t blackbody, wavelength;
} SharedTables;

typedef struct Lowering {
    const Graph *graph;
    GraphOrder *order;
    const CompileOptions *options;
    ShaderSummaries *summaries;
    TextureSet *textures;
    SharedTables *tables;
    Code code;
    ARRAY(View) views;
    ARRAY(Operand3) results; /* A number is there three times. */
} Lowering;

/* What a rule is given. It leaves the node's outputs in the instruction's `out_` members. */
typedef struct Site {
    Lowering *lowering;
    Code *code;
    const Node *node;
    NodeFacts *facts;
    Shift shift;
} Site;

/* lower.c */

/* What a link carries, converted to `type`. Lowers whatever that takes. */
Operand3 lower_link(Lowering *lowering, Link link, FieldType type, Shift shift);

/* The same, for a link whose node is lowered already. */
Operand3 lowered_link(Lowering *lowering, Link link, FieldType type, Shift shift);

/* A closure node's instruction with its inputs filled in. It is not added. */
Op lower_closure_inputs(Lowering *lowering, uint32_t node);

/* Nodes will be lowered anew: the normal has changed. */
void lowering_forget(Lowering *lowering);
void lowering_release(Lowering *lowering);

Link node_link(const Node *node, const char *input);

/* Notes the outcome of a call that fills the error, and blames the site's node for a failure. */
bool site_check(const Site *site, bool ok);

/* fill.c */

uint32_t node_opcode(const Node *node);

/* The instruction of a node whose linked inputs are lowered. */
Op fill_node(const Site *site);

/* rules.c */

void apply_rule(const Site *site, Op *op);
Operand add_dot(Code *code, Operand3 a, Operand3 b);
Operand add_luminance(Code *code, Operand3 color);

/* The offset of the table of OP_BLACKBODY or of OP_WAVELENGTH. */
uint32_t add_spectrum_table(Lowering *lowering, uint32_t opcode);

/* Applies a texture node's own mapping to its vector. */
Operand3 add_texture_mapping(const Site *site, Operand3 vector);

/* sources.c: the rules of nodes that read the geometry. */

/* Adds one of the instructions whose only socket is a VECTOR_RESULT. */
Operand3 add_source(Code *code, uint32_t opcode, Shift shift);
Operand3 add_implicit(Code *code, SocketRole role, Shift shift);
bool apply_source_rule(const Site *site, Op *op); /* False when the node has none here. */

/* The centre, and the two places beside it, at which a bump samples its height. */
enum { BUMP_SAMPLES = 3 };
Shift bump_shift(Shift from, int sample, float filter_width);
void add_bump(Code *code, Op *op, Shift from, float filter_width);

/* closures.c */

typedef enum ProgramKind {
    PROGRAM_SURFACE,
    PROGRAM_THIN, /* Only a surface's emission and transparency. */
    PROGRAM_VOLUME,
    PROGRAM_DISPLACEMENT,
    PROGRAM_COLOR_AOV, /* Of the node that the order ends with. */
    PROGRAM_VALUE_AOV
} ProgramKind;

typedef struct Emission {
    Vec3 estimate;
    bool exact;
} Emission;

/* Adds one of a shader's programs to the code. */
Emission lower_program(Lowering *lowering, const Shader *shader, ProgramKind kind);

/* closure_rules.c */

/* Puts an instruction into the form that the kernel wants. False when it would do nothing. */
bool prepare_closure(Lowering *lowering, const Node *node, ProgramKind kind, Op *op);

/* surface_normal.c */

void lower_surface_normal(Lowering *lowering, const Shader *shader, const Node *output);

#endif

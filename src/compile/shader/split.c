/* Reorders a surface program so that its values come before its closures. */
#include "compile/shader/split.h"

#include "compile/shader/code.h"
#include "compiled/requirements.h"

#include <string.h>

/* A longer program of simple instructions still gains from being sorted by shader. */
enum { MAX_SIMPLE_VALUES = 12 };

bool program_is_costly(const UintArray *program)
{
    uint32_t values = 0;
    for (size_t at = 0; at < program->count; at += program->items[at] >> HEADER_LENGTH_SHIFT) {
        const uint32_t opcode = program->items[at] & HEADER_OPCODE;
        if (opcode < OP_SKIP &&
            (!op_belongs_in(OPS_BASIC_SURFACE, opcode) || ++values > MAX_SIMPLE_VALUES)) {
            return true;
        }
    }
    return false;
}

/* Both parts skip the same regions, and both see the same changes of the normal. */
static bool is_in_part(uint32_t opcode, bool closures)
{
    return opcode == OP_SKIP || opcode == OP_USE_NORMAL || (opcode >= OP_END) == closures;
}

/* `moved` is scratch, for where each instruction of `program`, or else its successor, goes. */
static bool append_part(const UintArray *program, bool closures, uint32_t *moved, UintArray *split,
                        Error *error)
{
    const uint32_t *words = program->items;
    uint32_t count = (uint32_t)split->count;
    for (size_t at = 0; at < program->count; at += words[at] >> HEADER_LENGTH_SHIFT) {
        moved[at] = count;
        count +=
            is_in_part(words[at] & HEADER_OPCODE, closures) ? words[at] >> HEADER_LENGTH_SHIFT : 0;
    }
    for (size_t at = 0; at < program->count; at += words[at] >> HEADER_LENGTH_SHIFT) {
        const uint32_t length = words[at] >> HEADER_LENGTH_SHIFT;
        Op op = {.words = {0}};
        memcpy(op.words, words + at, length * sizeof *words);
        if (op_code(&op) == OP_SKIP) {
            op.skip.distance = moved[at + length + op.skip.distance] - moved[at + length];
        }
        if (is_in_part(op_code(&op), closures) && !ARRAY_APPEND(split, op.words, length, error)) {
            return false;
        }
    }
    return true;
}

bool program_split(const UintArray *program, UintArray *split, uint32_t *closures, Error *error)
{
    uint32_t *moved = NEW(uint32_t, program->count, error);
    bool ok = moved && append_part(program, false, moved, split, error);
    *closures = (uint32_t)split->count;
    ok = ok && append_part(program, true, moved, split, error);
    memory_free(moved);
    return ok;
}

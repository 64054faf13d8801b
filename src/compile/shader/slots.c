/* Linear-scan allocation of the shader VM's stack: a value keeps its slot until its last reader. */
#include "compile/shader/slots.h"

#include "compile/shader/code.h"
#include "kernel/data/features.h"

typedef struct LiveRange {
    uint32_t last_read; /* The word of the program that reads it last, or 0. */
    uint32_t slot;
    bool pinned; /* It crosses the boundary, and its slot is never reused. */
} LiveRange;

static void find_last_reads(const uint32_t *program, uint32_t length, LiveRange *values)
{
    for (uint32_t at = 0; at < length; at += program[at] >> HEADER_LENGTH_SHIFT) {
        const char *layout = op_layout(program[at] & HEADER_OPCODE);
        for (uint32_t i = 0; layout[i]; i++) {
            if (layout[i] == WORD_OPERAND && !is_constant(program[at + i])) {
                values[program[at + i] - OPERAND_SLOT].last_read = at + i;
            }
        }
    }
}

typedef struct SlotAllocator {
    uint32_t free_slots[STACK_SLOT_LIMIT];
    uint32_t free_count, count;
} SlotAllocator;

static void assign_operands(uint32_t *program, uint32_t at, const LiveRange *values,
                            SlotAllocator *slots)
{
    const char *layout = op_layout(program[at] & HEADER_OPCODE);
    for (uint32_t i = 0; layout[i]; i++) {
        if (layout[i] == WORD_OPERAND && !is_constant(program[at + i])) {
            const LiveRange value = values[program[at + i] - OPERAND_SLOT];
            program[at + i] = OPERAND_SLOT + value.slot;
            if (value.last_read == at + i && !value.pinned) {
                slots->free_slots[slots->free_count++] = value.slot;
            }
        }
    }
}

static void assign_results(uint32_t *words, LiveRange *values, SlotAllocator *slots)
{
    const char *layout = op_layout(words[0] & HEADER_OPCODE);
    for (uint32_t i = 0; layout[i]; i++) {
        if (layout[i] == WORD_RESULT) {
            LiveRange *value = &values[words[i] - OPERAND_SLOT];
            words[i] = NONE;
            if (value->last_read && !value->pinned) {
                value->slot =
                    slots->free_count ? slots->free_slots[--slots->free_count] : slots->count++;
            }
            if (value->last_read) {
                words[i] = OPERAND_SLOT + value->slot;
            }
        }
    }
}

static uint32_t pin_crossing_values(const uint32_t *program, uint32_t boundary, LiveRange *values)
{
    uint32_t count = 0;
    for (uint32_t at = 0; at < boundary; at += program[at] >> HEADER_LENGTH_SHIFT) {
        const char *layout = op_layout(program[at] & HEADER_OPCODE);
        for (uint32_t i = 0; layout[i]; i++) {
            LiveRange *value =
                layout[i] == WORD_RESULT ? &values[program[at + i] - OPERAND_SLOT] : NULL;
            if (value && value->last_read >= boundary) {
                value->pinned = true;
                value->slot = count++;
            }
        }
    }
    return count;
}

bool allocate_slots(UintArray *program, uint32_t boundary, size_t value_count, uint32_t *crossing,
                    uint32_t *needed, Error *error)
{
    LiveRange *values = NEW(LiveRange, value_count, error);
    if (!values) {
        return false;
    }
    uint32_t *words = program->items;
    find_last_reads(words, (uint32_t)program->count, values);
    *crossing = pin_crossing_values(words, boundary, values);
    SlotAllocator slots = {.count = *crossing};
    for (uint32_t at = 0; at < program->count && slots.count <= STACK_SLOT_LIMIT;
         at += words[at] >> HEADER_LENGTH_SHIFT) {
        assign_operands(words, at, values, &slots);
        assign_results(words + at, values, &slots);
    }
    memory_free(values);
    *needed = slots.count;
    return true;
}

/* Orders a program's instructions depth first, without recursion. Where there is a choice, the one
 * that was lowered first goes first: that order keeps few values waiting on the stack. */
#include "compile/shader/schedule.h"

#include <string.h>

typedef struct Schedule {
    uint32_t *position; /* Of each instruction in `ordered`, plus one; 0 until it is there. */
    ARRAY(Instruction) ordered;
    UintArray waiting;
} Schedule;

/* The first instruction that this one reads and that has no position yet, or NONE. */
static uint32_t first_pending(const ProgramCode *code, const Schedule *schedule, uint32_t reader)
{
    const uint32_t *words = code_words(code, reader);
    uint32_t first = NONE;
    for (size_t word = 0; words_layout(words)[word]; word++) {
        if (word_reads_value(words, word) && !schedule->position[code_maker(code, words[word])]) {
            first = MIN(first, code_maker(code, words[word]));
        }
    }
    return first;
}

static bool schedule_effect(const ProgramCode *code, Schedule *schedule, uint32_t effect)
{
    bool ok = ARRAY_PUSH(&schedule->waiting, effect, code->error);
    while (ok && schedule->waiting.count) {
        const uint32_t reader = ARRAY_LAST(&schedule->waiting);
        const uint32_t pending = first_pending(code, schedule, reader);
        if (pending != NONE) {
            ok = ARRAY_PUSH(&schedule->waiting, pending, code->error);
        } else {
            ok = ARRAY_PUSH(&schedule->ordered, code->instructions.items[reader], code->error);
            schedule->position[reader] = (uint32_t)schedule->ordered.count;
            schedule->waiting.count--;
        }
    }
    return ok;
}

void code_schedule(ProgramCode *code)
{
    if (code->failed) {
        return;
    }
    Schedule schedule = {.position = NEW(uint32_t, code->instructions.count, code->error)};
    bool ok = schedule.position;
    for (uint32_t i = 0; ok && i < code->instructions.count; i++) {
        ok = code->instructions.items[i].region == NONE || schedule_effect(code, &schedule, i);
    }
    if (code_check(code, ok) && schedule.ordered.count) {
        for (size_t i = 0; i < code->instruction_of_value.count; i++) {
            uint32_t *maker = &code->instruction_of_value.items[i];
            *maker = schedule.position[*maker] - 1;
        }
        code->instructions.count = schedule.ordered.count;
        memcpy(code->instructions.items, schedule.ordered.items,
               schedule.ordered.count * sizeof(Instruction));
    }
    memory_free(schedule.position);
    ARRAY_FREE(&schedule.ordered);
    ARRAY_FREE(&schedule.waiting);
}

/* Gives a fuzz target each file that is named, whole and cut short at sixteen places. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CUTS = 16, MAX_BYTES = 1 << 20 };

int main(int count, char **paths)
{
    static uint8_t bytes[MAX_BYTES];
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(paths[i], "rb");
        if (!file) {
            perror(paths[i]);
            return 1;
        }
        const size_t whole = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        for (size_t cut = CUTS; cut > 0; cut--) {
            /* A copy of the exact size lets the sanitizer see a read past the end. */
            const size_t size = whole * cut / CUTS;
            uint8_t *copy = malloc(size + !size);
            if (!copy) {
                return 1;
            }
            LLVMFuzzerTestOneInput(memcpy(copy, bytes, size), size);
            free(copy);
        }
    }
    return count < 2;
}

/* Copies the closures' precomputed albedo tables into the compiled scene. */
#include "compile/albedo_tables.h"

/* The program in src/tables writes the list when the library is built. */
static const float tables[] = {
#include "albedo_tables.inc"
};

bool compile_albedo_tables(CompiledScene *compiled, Error *error)
{
    compiled->albedo_tables.count = 0;
    return ARRAY_APPEND(&compiled->albedo_tables, tables, COUNT_OF(tables), error);
}

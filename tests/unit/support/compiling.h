/* Scenes compiled for tests that call the kernel or a device directly. */
#ifndef CLEAVE_TESTS_COMPILING_H
#define CLEAVE_TESTS_COMPILING_H

#include "compile/compile.h"

/* Sets the options' film, to the picture alone, and their evaluator. */
void compile_again(const Scene *scene, CompileOptions options, CompiledScene *compiled);

/* The same from a file, and afresh. */
void compile_file(const char *path, CompileOptions options, CompiledScene *compiled);

/* The same for the elements of a scene, given as for printf, with both kinds of tree. */
void compile_text(CompiledScene *compiled, const char *format, ...) PRINTF_LIKE(2);

#endif

/* Splits a model file into lines and words, and puts the line's number into errors. */
#include "formats/assimp/scan.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_WORD_LENGTH = 200 };

static bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\r';
}

static void pass_line_end(Scanner *scan)
{
    scan->at += scan->at[0] == '\r' && scan->at[1] == '\n' ? 2 : 1;
    scan->line++;
}

/* A backslash at the end of a line joins the next one to it. */
Token scan_word(Scanner *scan)
{
    for (;;) {
        scan->at += strspn(scan->at, " \t");
        if (scan->at[0] != '\\' || !is_line_end(scan->at[1])) {
            break;
        }
        scan->at++;
        pass_line_end(scan);
    }
    const char *start = scan->at;
    while ((unsigned char)*scan->at > ' ' && (*scan->at != '\\' || !is_line_end(scan->at[1]))) {
        scan->at++;
    }
    return (Token){start, (int)MIN(scan->at - start, MAX_WORD_LENGTH)};
}

bool word_is(Token word, const char *text)
{
    return strlen(text) == (size_t)word.length && !strncasecmp(word.text, text, strlen(text));
}

bool scan_line(Scanner *scan)
{
    while (scan->at < scan->end && !is_line_end(*scan->at)) {
        scan->at++;
    }
    if (scan->at == scan->end) {
        return false;
    }
    pass_line_end(scan);
    return true;
}

bool scan_refuse(const Scanner *scan, const char *format, ...)
{
    char text[2 * MAX_WORD_LENGTH];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return scan->line
               ? FAIL(scan->error, CLEAVE_ERROR_INPUT, "%s:%zu: %s", scan->path, scan->line, text)
               : FAIL(scan->error, CLEAVE_ERROR_INPUT, "%s: %s", scan->path, text);
}

bool scan_refuse_index(const Scanner *scan, long long index, long long vertices)
{
    return scan_refuse(scan, "the index %lld is out of range: there are %lld vertices", index,
                       vertices);
}

bool scan_check_number(const Scanner *scan, Token word)
{
    const char *digits = word.text + strspn(word.text, "+-.,");
    if (*digits >= '0' && *digits <= '9') {
        return true;
    }
    return word.length
               ? scan_refuse(scan, "\"%.*s\" is not a finite number", word.length, word.text)
               : scan_refuse(scan, "a number is missing; is the file cut off?");
}

/* Splits a model file into lines, words and numbers, and puts the line's number into errors. */
#include "formats/mesh/scan.h"

#include "scene/number.h"

#include <limits.h>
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

Scanner scan_start(const char *path, const ByteArray *contents, Error *error)
{
    const char *text = (const char *)contents->items;
    return (Scanner){path, text, text + contents->count, 1, error};
}

/* A backslash at the end of a line joins the next one to it. */
Token scan_word(Scanner *scan)
{
    for (;;) {
        while (*scan->at == ' ' || *scan->at == '\t') {
            scan->at++;
        }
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

char *scan_name(Scanner *scan)
{
    const char *start = scan->at + strspn(scan->at, " \t");
    const char *end = scan->at = start + strcspn(start, "\r\n");
    while (end > start && (end[-1] == ' ' || end[-1] == '\t')) {
        end--;
    }
    const int quotes = end - start > 1 && *start == '"' && end[-1] == '"';
    return string_format(scan->error, "%.*s", (int)MIN(end - start, INT_MAX) - 2 * quotes,
                         start + quotes);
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

bool scan_refuse_index(const Scanner *scan, long long index, size_t count, const char *items)
{
    return scan_refuse(scan, "the index %lld is out of range: there are %zu %s", index, count,
                       items);
}

bool scan_refuse_number(const Scanner *scan, Token word)
{
    return word.length
               ? scan_refuse(scan, "\"%.*s\" is not a finite number", word.length, word.text)
               : scan_refuse(scan, "a number is missing; is the file cut off?");
}

bool word_to_float(Token word, float *number)
{
    char text[MAX_WORD_LENGTH + 1];
    for (int i = 0; i < word.length; i++) {
        text[i] = (char)(word.text[i] == ',' ? '.' : word.text[i]);
    }
    text[word.length] = 0;
    return parse_numbers(text, number, 1, NULL);
}

bool scan_floats(Scanner *scan, float *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        const Token word = scan_word(scan);
        if (!word_to_float(word, &numbers[i])) {
            return scan_refuse_number(scan, word);
        }
    }
    return true;
}

int scan_optional_floats(Scanner *scan, float *numbers, int most)
{
    int count = 0;
    for (Scanner ahead = *scan; count < most; *scan = ahead, count++) {
        const Token word = scan_word(&ahead);
        if (!word.length || !word_to_float(word, &numbers[count])) {
            break;
        }
    }
    return count;
}

/* A parser of decimal numbers that does not depend on the locale. */
#include "scene/number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_QUOTE_LENGTH = 60, EXACT_POWERS = 22, MAX_EXPONENT = 400 };

static const char DECIMAL_ADVICE[] = "; write decimals with a point, not a comma";

/* digits x 10^exponent. */
typedef struct Decimal {
    uint64_t digits;
    int64_t exponent;
    bool negative;
} Decimal;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_separator(char c)
{
    return c == ' ' || c == ',' || c == '\n' || c == '\t' || c == '\r';
}

static const char *skip_separators(const char *at)
{
    while (is_separator(*at)) {
        at++;
    }
    return at;
}

static bool refuse_word(const char *word, const char *complaint, Error *error)
{
    const size_t length = strcspn(word, " ,\n\t\r");
    return FAIL(error, CLEAVE_ERROR_INPUT, "\"%.*s\" %s", (int)MIN(length, MAX_QUOTE_LENGTH), word,
                complaint);
}

static bool refuse_count(const char *text, size_t found, size_t wanted, Error *error)
{
    return FAIL(error, CLEAVE_ERROR_INPUT, "\"%.*s\" holds %zu number%s, not %zu%s",
                MAX_QUOTE_LENGTH, text, found, found == 1 ? "" : "s", wanted,
                found > wanted && strchr(text, ',') && !strchr(text, '.') ? DECIMAL_ADVICE : "");
}

/* Digits that no longer fit 64 bits are far below a float's precision, and are dropped. */
static inline const char *scan_digits(const char *at, bool is_fraction, Decimal *decimal)
{
    for (; is_digit(*at); at++) {
        const unsigned digit = (unsigned)(*at - '0');
        if (decimal->digits < UINT64_MAX / 10 ||
            (decimal->digits == UINT64_MAX / 10 && digit <= UINT64_MAX % 10)) {
            decimal->digits = decimal->digits * 10 + digit;
            decimal->exponent -= is_fraction;
        } else {
            decimal->exponent += !is_fraction;
        }
    }
    return at;
}

static const char *scan_exponent(const char *at, Decimal *decimal)
{
    const bool negative = *at == '-';
    at += negative || *at == '+';
    if (!is_digit(*at)) {
        return NULL;
    }
    int64_t exponent = 0;
    for (; is_digit(*at); at++) {
        exponent = MIN(exponent * 10 + (*at - '0'), INT32_MAX);
    }
    decimal->exponent += negative ? -exponent : exponent;
    return at;
}

/* Returns the end of the word, or NULL when it is no number. */
static inline const char *scan_decimal(const char *at, Decimal *decimal)
{
    *decimal = (Decimal){.negative = *at == '-'};
    at += *at == '-' || *at == '+';
    if (!is_digit(at[0]) && !(at[0] == '.' && is_digit(at[1]))) {
        return NULL;
    }
    at = scan_digits(at, false, decimal);
    if (*at == '.') {
        at = scan_digits(at + 1, true, decimal);
    }
    if (*at == 'e' || *at == 'E') {
        at = scan_exponent(at + 1, decimal);
    }
    return at && (!*at || is_separator(*at)) ? at : NULL;
}

/* Up to 15 digits and 22 powers of ten are exact in a double, so one operation rounds correctly
 * (Clinger 1990). Beyond that the error is still 2^-28 of a float's last place. */
static inline double decimal_value(Decimal decimal)
{
    static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    double value = (double)decimal.digits;
    if (decimal.exponent < 0 && decimal.exponent >= -EXACT_POWERS) {
        value /= powers[-decimal.exponent];
    } else if (decimal.exponent >= 0 && decimal.exponent <= EXACT_POWERS) {
        value *= powers[decimal.exponent];
    } else if (decimal.digits) {
        value *= pow(10, (double)MAX(MIN(decimal.exponent, MAX_EXPONENT), -MAX_EXPONENT));
    }
    return decimal.negative ? -value : value;
}

/* Each reads the word at `*at`, and moves on to the next. */
static inline bool next_decimal(const char **at, Decimal *decimal, Error *error)
{
    const char *end = scan_decimal(*at, decimal);
    if (!end) {
        return refuse_word(*at, "is not a number", error);
    }
    *at = skip_separators(end);
    return true;
}

static inline bool next_float(const char **at, float *number, Error *error)
{
    const char *word = *at;
    Decimal decimal;
    if (!next_decimal(at, &decimal, error)) {
        return false;
    }
    const double value = decimal_value(decimal);
    if (fabs(value) >= 0x1.ffffffp127) { /* Halfway from the largest float to 2^128. */
        return refuse_word(word, "is too large", error);
    }
    *number = (float)value;
    return true;
}

/* Leaves the exponent zero. */
static inline bool next_integer(const char **at, Decimal *whole, Error *error)
{
    const char *word = *at;
    if (!next_decimal(at, whole, error)) {
        return false;
    }
    if (!whole->digits) {
        *whole = (Decimal){0};
    }
    for (; whole->exponent < 0 && whole->digits % 10 == 0; whole->exponent++) {
        whole->digits /= 10;
    }
    for (; whole->exponent > 0 && whole->digits < UINT64_MAX / 10; whole->exponent--) {
        whole->digits *= 10;
    }
    return whole->exponent == 0 ||
           refuse_word(word, whole->exponent < 0 ? "is not a whole number" : "is too large", error);
}

bool parse_numbers(const char *text, float *numbers, size_t count, Error *error)
{
    size_t found = 0;
    for (const char *at = skip_separators(text); *at; found++) {
        float spare = 0;
        if (!next_float(&at, found < count ? &numbers[found] : &spare, error)) {
            return false;
        }
    }
    return found == count || refuse_count(text, found, count, error);
}

/* With no count to go by, "0,5 1,5" could be two numbers or four. "0,5,1" could not. */
static bool check_commas(const char *text, Error *error)
{
    if (!strchr(text, ',') || strchr(text, '.')) {
        return true;
    }
    for (const char *word = skip_separators(text); *word;) {
        const size_t length = strcspn(word, " \n\t\r");
        size_t commas = 0;
        for (size_t i = 1; i + 1 < length; i++) {
            commas += word[i] == ',' && is_digit(word[i + 1]);
        }
        if (commas == 1) {
            return FAIL(error, CLEAVE_ERROR_INPUT, "\"%.*s\" could be one number or two%s",
                        (int)MIN(length, MAX_QUOTE_LENGTH), word, DECIMAL_ADVICE);
        }
        word = skip_separators(word + length);
    }
    return true;
}

bool parse_float_list(const char *text, size_t width, FloatArray *list, Error *error)
{
    if (width != 2 && !check_commas(text, error)) {
        return false;
    }
    const size_t before = list->count;
    for (const char *at = skip_separators(text); *at;) {
        float number = 0;
        if (!next_float(&at, &number, error) || !ARRAY_PUSH(list, number, error)) {
            return false;
        }
    }
    const size_t found = list->count - before;
    return found % width == 0 ||
           FAIL(error, CLEAVE_ERROR_INPUT, "it holds %zu numbers, which is not a multiple of %zu",
                found, width);
}

bool parse_index_list(const char *text, UintArray *list, Error *error)
{
    for (const char *at = skip_separators(text); *at;) {
        const char *word = at;
        Decimal whole;
        if (!next_integer(&at, &whole, error)) {
            return false;
        }
        if (whole.negative || whole.digits > UINT32_MAX) {
            return refuse_word(word, whole.negative ? "is negative" : "is too large", error);
        }
        if (!ARRAY_PUSH(list, (uint32_t)whole.digits, error)) {
            return false;
        }
    }
    return true;
}

static bool parse_one_integer(const char *text, Decimal *whole, Error *error)
{
    size_t found = 0;
    for (const char *at = skip_separators(text); *at; found++) {
        if (!next_integer(&at, whole, error)) {
            return false;
        }
    }
    return found == 1 || refuse_count(text, found, 1, error);
}

bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *integer, Error *error)
{
    Decimal whole = {0};
    if (!parse_one_integer(text, &whole, error)) {
        return false;
    }
    const int64_t value = (whole.negative ? -1 : 1) * (int64_t)(whole.digits & INT64_MAX);
    if (whole.digits > INT64_MAX || value < low || value > high) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "\"%.*s\" is not from %" PRId64 " to %" PRId64,
                    MAX_QUOTE_LENGTH, text, low, high);
    }
    *integer = value;
    return true;
}

bool parse_bits(const char *text, uint64_t all, uint64_t *bits, Error *error)
{
    Decimal whole = {0};
    if (!parse_one_integer(text, &whole, error)) {
        return false;
    }
    if (whole.digits > (whole.negative ? 1 : all)) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "\"%.*s\" is not from 0 to %" PRIu64,
                    MAX_QUOTE_LENGTH, text, all);
    }
    *bits = whole.negative ? all : whole.digits;
    return true;
}

bool floats_check_finite(const float *numbers, size_t count, Error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i])) {
            return FAIL(error, CLEAVE_ERROR_INPUT, "number %zu is %s", i,
                        isnan(numbers[i]) ? "NaN" : "infinite");
        }
    }
    return true;
}

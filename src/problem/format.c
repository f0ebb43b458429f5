#include "math/integer.h"
#include "problem/fields.h"
#include "problem/problem.h"
#include "problem/words.h"

#include <float.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Counts what does not fit, as snprintf does.
typedef struct {
    char *chars;
    size_t capacity, length;
} Writer;

__attribute__((format(printf, 2, 3))) static void put(Writer *writer, const char *format, ...) {
    size_t room = writer->length < writer->capacity ? writer->capacity - writer->length : 0;
    va_list arguments;
    va_start(arguments, format);
    writer->length +=
        (size_t)vsnprintf(room ? writer->chars + writer->length : NULL, room, format, arguments);
    va_end(arguments);
}

static void put_numbers(Writer *writer, const int64_t *numbers, int count, const char *separator) {
    for (int i = 0; i < count; i++)
        put(writer, "%s%" PRId64, i ? separator : "", numbers[i]);
}

static void put_choices(Writer *writer, const Choice *choices, const int *values, int count) {
    for (int i = 0; i < count; i++) {
        const char *name = choice_name(choices, values[i]);
        if (name)
            put(writer, "%s%s", i ? "," : "", name);
        else
            put(writer, "%s%d", i ? "," : "", values[i]);
    }
}

static void put_axes(Writer *writer, unsigned axes) {
    for (; axes; axes &= axes - 1)
        put(writer, "%d%s", __builtin_ctz(axes), axes & (axes - 1) ? "," : "");
}

// As few digits as read back exactly.
static void put_real(Writer *writer, double value) {
    char digits[sizeof "-1.2345678901234567e+308"];
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value)
            break;
    }
    put(writer, "%s", digits);
}

static void put_value(Writer *writer, const Field *field, const void *value, int rank) {
    if (field->choices)
        put_choices(writer, field->choices, value, field->form == FORM_CHOICES ? rank : 1);
    else if (field->form == FORM_NUMBERS)
        put_numbers(writer, value, rank, ",");
    else if (field->form == FORM_AXES)
        put_axes(writer, *(const unsigned *)value);
    else if (field->form == FORM_REAL)
        put_real(writer, *(const double *)value);
    else if (field->form == FORM_COUNT)
        put(writer, "%d", *(const int *)value);
    else if (*(const skfft_device *)value == SKFFT_CPU)
        put(writer, "cpu");
    else
        put(writer, "gpu%" PRId64, (int64_t) * (const skfft_device *)value - SKFFT_GPU);
}

static size_t field_bytes(const Field *field, int rank) {
    switch (field->form) {
    case FORM_CHOICES:
        return rank * sizeof(int);
    case FORM_NUMBERS:
        return rank * sizeof(int64_t);
    case FORM_REAL:
        return sizeof(double);
    case FORM_FLAG:
        return sizeof(bool);
    default:
        return sizeof(int);
    }
}

// The next few keep `said` equal to what the text so far would parse as.

static void put_type(Writer *writer, const skfft_problem *problem, skfft_problem *said) {
    const TypeWord *best = TYPE_WORDS;
    for (const TypeWord *word = TYPE_WORDS; word->name; word++)
        if (word->kind == problem->kind && (best->kind != problem->kind || word->type == problem->out.type))
            best = word;
    put(writer, "%s ", best->name);
    said->kind = best->kind;
    said->in.type = said->out.type = best->type;
}

static void put_shape(Writer *writer, const skfft_problem *problem, skfft_problem *said) {
    int rank = problem->rank;
    int first = has_batch(problem) ? 1 : 0;
    put_numbers(writer, problem->shape + first, rank - first, "x");
    if (has_batch(problem))
        put(writer, " %" PRId64, problem->shape[0]);
    if (has_batch(problem) || problem->axes == all_axes(rank))
        said->axes = problem->axes;
}

static void put_common_basis(Writer *writer, const skfft_problem *problem, skfft_problem *said) {
    for (const Choice *basis = BASES + 1; basis->name; basis++) {
        skfft_problem common = *problem;
        set_every_basis(&common, basis->value);
        if (memcmp(common.basis, problem->basis, problem->rank * sizeof *common.basis) == 0) {
            put(writer, " %s", basis->name);
            memcpy(said->basis, common.basis, sizeof common.basis);
            return;
        }
    }
}

static void put_columns(Writer *writer, const skfft_problem *problem, skfft_problem *said) {
    skfft_problem columns = *problem;
    size_t bytes = problem->rank * sizeof(int64_t);
    if (!has_batch(problem) || !lay_out_in_columns(&columns) ||
        memcmp(columns.in.strides, problem->in.strides, bytes) != 0 ||
        memcmp(columns.out.strides, problem->out.strides, bytes) != 0)
        return;
    put(writer, " columns");
    memcpy(said->in.strides, columns.in.strides, bytes);
    memcpy(said->out.strides, columns.out.strides, bytes);
}

static void put_field(Writer *writer, const Field *field, const skfft_problem *problem) {
    if (field->form == FORM_FLAG) {
        put(writer, " %s", field->name);
        return;
    }
    put(writer, " %s%s", field->stands_alone ? "" : field->name, field->stands_alone ? "" : "=");
    put_value(writer, field, field_in(problem, field), problem->rank);
}

size_t problem_format(char *text, size_t capacity, const skfft_problem *problem) {
    skfft_problem whole = *problem;
    whole.rank = (int)min64(max64(problem_rank(problem), 1), SKFFT_MAX_RANK);
    whole.in.type = input_type(problem);
    whole.out.type = output_type(problem);

    Writer writer = {.capacity = text ? capacity : 0};
    writer.chars = text;
    skfft_problem said = {0};
    locale_t locale = enter_c_locale();
    put_type(&writer, &whole, &said);
    put_shape(&writer, &whole, &said);
    put_common_basis(&writer, &whole, &said);
    put_columns(&writer, &whole, &said);
    for (const Field *field = FIELDS; field->name; field++)
        if (memcmp(field_in(&whole, field), field_in(&said, field), field_bytes(field, whole.rank)) != 0)
            put_field(&writer, field, &whole);
    leave_c_locale(locale);
    return writer.length;
}

#include "problem/fields.h"
#include "problem/problem.h"
#include "problem/words.h"
#include "support/error.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_CAPACITY = 256 }; // the longest name and eight 64-bit numbers

typedef struct {
    const char *rest;
    char word[WORD_CAPACITY]; // in lower case; empty at the end of the text
    skfft_problem *problem;
    bool columns;
    const Choice *every_basis;
} Parser;

static const char *skip_spaces(const char *text) {
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

// Spaces end a word, except around "=", "," and the "x" between two lengths.
static bool continues_word(const char *word, size_t length, const char *next) {
    char last = word[length - 1];
    if (last == '=' || last == ',' || *next == '=' || *next == ',')
        return true;
    return isdigit((unsigned char)word[0]) && (last == 'x' || tolower((unsigned char)*next) == 'x');
}

static skfft_status next_word(Parser *parser) {
    const char *at = skip_spaces(parser->rest);
    size_t length = 0;
    while (*at && !isspace((unsigned char)*at)) {
        if (!isgraph((unsigned char)*at))
            return fail(SKFFT_INVALID_ARGUMENT,
                        "the problem has the byte 0x%02x in it; write it in plain ASCII", (unsigned char)*at);
        if (length == WORD_CAPACITY - 1)
            return fail(SKFFT_INVALID_ARGUMENT, "the word \"%.20s...\" is longer than %d characters",
                        parser->word, WORD_CAPACITY - 1);
        parser->word[length++] = (char)tolower((unsigned char)*at++);
        if (continues_word(parser->word, length, skip_spaces(at)))
            at = skip_spaces(at);
    }
    parser->word[length] = '\0';
    parser->rest = at;
    return SKFFT_OK;
}

// Returns how many numbers the list has, or 0 if it is not a list of at most SKFFT_MAX_RANK.
static int read_numbers(const char *list, char separator, int64_t *numbers) {
    for (int count = 0; count < SKFFT_MAX_RANK; count++) {
        char *end = NULL;
        errno = 0;
        numbers[count] = strtoll(list, &end, 10);
        if (end == list || errno || (*end && *end != separator))
            return 0;
        if (!*end)
            return count + 1;
        list = end + 1;
    }
    return 0;
}

static bool read_int(const char *text, int *value) {
    int64_t numbers[SKFFT_MAX_RANK];
    if (read_numbers(text, ',', numbers) != 1 || numbers[0] < 0 || numbers[0] > INT_MAX - SKFFT_GPU)
        return false;
    *value = (int)numbers[0];
    return true;
}

static const Choice *find_choice(const Choice *choices, const char *name, size_t length) {
    for (; choices->name; choices++)
        if (strlen(choices->name) == length && strncmp(choices->name, name, length) == 0)
            return choices;
    return NULL;
}

static bool read_choices(const char *list, const Choice *choices, int *values, int count) {
    for (int i = 0; i < count; i++) {
        size_t length = strcspn(list, ",");
        const Choice *choice = find_choice(choices, list, length);
        if (!choice || list[length] != (i + 1 < count ? ',' : '\0'))
            return false;
        values[i] = choice->value;
        list += length + 1;
    }
    return true;
}

static bool read_axes(const char *list, int rank, unsigned *axes) {
    int64_t numbers[SKFFT_MAX_RANK];
    int count = read_numbers(list, ',', numbers);
    *axes = 0;
    for (int i = 0; i < count; i++) {
        if (numbers[i] < 0 || numbers[i] >= rank)
            return false;
        *axes |= 1U << numbers[i];
    }
    return count > 0;
}

static bool read_device(const char *text, skfft_device *device) {
    int index = 0;
    if (strcmp(text, "cpu") == 0)
        *device = SKFFT_CPU;
    else if (strncmp(text, "gpu", 3) == 0 && (!text[3] || read_int(text + 3, &index)))
        *device = SKFFT_GPU + index;
    else
        return false;
    return true;
}

static bool read_value(skfft_problem *problem, const Field *field, const char *text) {
    void *value = (char *)problem + field->offset;
    char *end = NULL;
    switch (field->form) {
    case FORM_CHOICE:
        return read_choices(text, field->choices, value, 1);
    case FORM_CHOICES:
        return read_choices(text, field->choices, value, problem->rank);
    case FORM_NUMBERS:
        return read_numbers(text, ',', value) == problem->rank;
    case FORM_AXES:
        return read_axes(text, problem->rank, value);
    case FORM_COUNT:
        return read_int(text, value);
    case FORM_REAL:
        errno = 0; // a scale that underflows to 0 would mean no scale at all
        *(double *)value = strtod(text, &end);
        return end != text && !*end && (!errno || *(double *)value != 0);
    case FORM_DEVICE:
        return read_device(text, value);
    default:
        return false;
    }
}

static skfft_status refuse_value(const Parser *parser, const Field *field) {
    static const char *const WANTED[] = {
        [FORM_CHOICE] = "one of",
        [FORM_CHOICES] = "a list with commas that gives every axis, the batch first, one of",
        [FORM_NUMBERS] = "a list with commas that gives every axis, the batch first, a 64-bit integer",
        [FORM_AXES] = "a list with commas of axis numbers below the rank, where a batch is axis 0",
        [FORM_COUNT] = "a whole number",
        [FORM_REAL] = "a number such as 0.5, in the range of a double",
        [FORM_DEVICE] = "cpu, or gpu and an index such as gpu0",
        [FORM_FLAG] = "no value",
    };
    char names[WORD_CAPACITY] = "";
    size_t length = 0;
    for (const Choice *choice = field->choices; choice && choice->name; choice++)
        length += (size_t)snprintf(names + length, sizeof names - length, " %s", choice->name);
    return fail(SKFFT_INVALID_ARGUMENT, "cannot read \"%s\": %s takes %s%s", parser->word, field->name,
                WANTED[field->form], names);
}

static skfft_status read_option(Parser *parser) {
    const char *word = parser->word;
    size_t name_length = strcspn(word, "=");
    const Choice *basis = find_choice(BASES, word, strlen(word));
    if (basis) {
        parser->every_basis = basis;
        return SKFFT_OK;
    }
    if (strcmp(word, "columns") == 0) {
        parser->columns = true;
        return SKFFT_OK;
    }
    for (const Field *field = FIELDS; field->name; field++) {
        if (field->stands_alone && read_value(parser->problem, field, word))
            return SKFFT_OK;
        if (strlen(field->name) != name_length || strncmp(field->name, word, name_length) != 0)
            continue;
        if (field->choices == BASES)
            parser->every_basis = NULL;
        if (field->form == FORM_FLAG && !word[name_length])
            *((bool *)parser->problem + field->offset) = true;
        else if (!word[name_length] || !read_value(parser->problem, field, word + name_length + 1))
            return refuse_value(parser, field);
        return SKFFT_OK;
    }
    return fail(SKFFT_INVALID_ARGUMENT,
                "unknown word \"%s\"; use one such as inplace, columns, inverse or dct2, or a field of "
                "skfft_problem as in norm=ortho",
                word);
}

static skfft_status read_type(Parser *parser) {
    TRY(next_word(parser));
    for (const TypeWord *type = TYPE_WORDS; type->name; type++) {
        if (strcmp(type->name, parser->word) == 0) {
            parser->problem->kind = type->kind;
            parser->problem->in.type = parser->problem->out.type = type->type;
            return SKFFT_OK;
        }
    }
    return fail(SKFFT_INVALID_ARGUMENT,
                "unknown type \"%s\"; a problem starts with c2c, z2z, h2h, b2b, r2c, d2z, c2r, z2d, r2r or "
                "d2d, as in \"r2c 1080x1920 64\"",
                parser->word);
}

// Leaves the parser on the word after the lengths and the batch.
static skfft_status read_shape(Parser *parser) {
    skfft_problem *problem = parser->problem;
    TRY(next_word(parser));
    problem->rank = read_numbers(parser->word, 'x', problem->shape);
    if (!problem->rank)
        return fail(SKFFT_INVALID_SIZE, "cannot read the lengths \"%s\"; give up to %d, as in 1080x1920",
                    parser->word, SKFFT_MAX_RANK);
    TRY(next_word(parser));
    if (!isdigit((unsigned char)parser->word[0]) && parser->word[0] != '-')
        return SKFFT_OK;
    int64_t batch[SKFFT_MAX_RANK];
    if (read_numbers(parser->word, 'x', batch) != 1)
        return fail(SKFFT_INVALID_SIZE, "cannot read the batch \"%s\"; give one 64-bit integer",
                    parser->word);
    if (problem->rank == SKFFT_MAX_RANK)
        return fail(SKFFT_INVALID_SIZE, "a batch is an axis too, and the limit is %d; leave it out",
                    SKFFT_MAX_RANK);
    memmove(problem->shape + 1, problem->shape, problem->rank++ * sizeof *batch);
    problem->shape[0] = batch[0];
    problem->axes = all_axes(problem->rank) - 1;
    return next_word(parser);
}

// Words that stand for several fields wait until all the others are known.
static skfft_status expand_shorthands(const Parser *parser) {
    skfft_problem *problem = parser->problem;
    if (parser->every_basis)
        set_every_basis(problem, parser->every_basis->value);
    if (!parser->columns)
        return SKFFT_OK;
    if (!has_batch(problem))
        return fail(SKFFT_INVALID_ARGUMENT, "\"columns\" needs a batch, as in \"c2c 1000 64 columns\"");
    for (int i = 0; i < problem->rank; i++)
        if (problem->in.strides[i] || problem->out.strides[i])
            return fail(SKFFT_INVALID_ARGUMENT, "\"columns\" sets the strides; give either it or them");
    if (!lay_out_in_columns(problem))
        return fail(SKFFT_INVALID_SIZE, "\"columns\" needs lengths of at least 1, and at most 2^%d elements",
                    LOG2_MAX_ELEMENTS);
    return SKFFT_OK;
}

static skfft_status read_problem(Parser *parser) {
    TRY(read_type(parser));
    TRY(read_shape(parser));
    while (parser->word[0]) {
        TRY(read_option(parser));
        TRY(next_word(parser));
    }
    return expand_shorthands(parser);
}

skfft_status problem_parse(const char *text, skfft_problem *problem) {
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    *problem = (skfft_problem){0};
    Parser parser = {.rest = text, .problem = problem};
    locale_t locale = enter_c_locale();
    skfft_status status = read_problem(&parser);
    leave_c_locale(locale);
    return status;
}

#include "rows.h"
#include "check/draw.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"

const char *problem_text(const skfft_problem *problem) {
    static char text[TEXT_CAPACITY];
    skfft_problem anywhere = *problem;
    anywhere.device = SKFFT_DEFAULT_DEVICE;
    skfft_format(text, sizeof text, &anywhere);
    return text;
}

static void add_row(Rows *rows, const char *class, const skfft_problem *problem) {
    if (!(rows->count & (rows->count - 1))) { // the capacity is the next power of two
        Row *larger = allocate(2 * (size_t)rows->count, sizeof(Row));
        if (rows->rows)
            memcpy(larger, rows->rows, rows->count * sizeof(Row));
        free(rows->rows);
        rows->rows = larger;
    }
    Row *row = &rows->rows[rows->count++];
    *row = (Row){.number = rows->count, .problem = *problem};
    snprintf(row->class, sizeof row->class, "%s", class);
}

static bool add_text(Rows *rows, const char *class, const char *text) {
    skfft_problem problem;
    if (!succeeded(skfft_parse(text, &problem)))
        return false;
    add_row(rows, class, &problem);
    return true;
}

// A problem starts with its type, and only a type makes a problem with a length.
static bool starts_problem(const char *text) {
    char probe[64], word[32] = "";
    skfft_problem problem;
    sscanf(text, "%31s", word);
    snprintf(probe, sizeof probe, "%s 8%s", word, strchr("rRdD", *word) && *word == word[2] ? " dct2" : "");
    return skfft_parse(probe, &problem) == SKFFT_OK;
}

// Problems need no quotes around them.
static bool read_words(Rows *rows, char **words, int count) {
    for (int i = 0; i < count;) {
        char text[TEXT_CAPACITY];
        size_t length = 0;
        do {
            length += snprintf(text + length, sizeof text - length, "%s ", words[i++]);
            if (length >= sizeof text)
                return FAIL("a problem's text is longer than %d characters", TEXT_CAPACITY - 2);
        } while (i < count && !starts_problem(words[i]));
        if (!add_text(rows, "-", text))
            return false;
    }
    return true;
}

static bool read_line(Rows *rows, char *line) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    line[strcspn(line, "#")] = 0;
    line += strspn(line, SPACES);
    if (!*line)
        return true;
    char *rest = line + strcspn(line, SPACES);
    if (!starts_problem(rest) && starts_problem(line))
        return add_text(rows, "-", line);
    if (rest - line >= CLASS_CAPACITY)
        return FAIL("a class has at most %d characters", CLASS_CAPACITY - 1);
    if (*rest)
        *rest++ = 0;
    return add_text(rows, line, rest);
}

static bool read_suite(Rows *rows, const char *path) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    if (!file)
        return FAIL("%s: %s", path, strerror(errno));
    char *line = NULL;
    size_t capacity = 0;
    bool ok = true;
    for (int number = 1; ok && getline(&line, &capacity, file) >= 0; number++)
        ok = read_line(rows, line) || FAIL("%s:%d: %s", path, number, failure());
    if (ferror(file))
        ok = FAIL("%s: %s", path, strerror(errno));
    free(line);
    if (file != stdin)
        fclose(file);
    return ok;
}

// Each kind in f32, and the kinds by turns in f64.
static void add_length(Rows *rows, int64_t n) {
    enum { BATCH = 3, KINDS = SKFFT_C2R + 1 };
    for (int i = 0; i <= KINDS; i++) {
        skfft_problem problem = {.kind = i < KINDS ? i : n % KINDS, .shape = {BATCH, n}, .axes = 2};
        problem.in.type = i < KINDS ? SKFFT_F32 : SKFFT_F64;
        add_row(rows, "length", &problem);
    }
}

static bool is_listed(const char *class, const char *list) {
    while (*(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ", ");
        if (length == strlen(class) && strncasecmp(list, class, length) == 0)
            return true;
        list += length;
    }
    return false;
}

bool read_rows(Rows *rows, const Options *options) {
    *rows = (Rows){0};
    if (!read_words(rows, options->words, options->word_count) ||
        (options->suite && !read_suite(rows, options->suite)))
        return false;
    for (int64_t n = 1; n <= options->lengths; n++)
        add_length(rows, n);
    for (int64_t i = 0; i < options->random; i++) {
        Random random = random_stream(options->seed, i);
        skfft_problem problem = random_problem(&random, options->points, options->fused);
        add_row(rows, "random", &problem);
    }
    int total = rows->count;
    skfft_device device = SKFFT_DEFAULT_DEVICE;
    rows->count = 0;
    for (int i = 0; i < total; i++) {
        Row row = rows->rows[i];
        if (options->device)
            row.problem.device = options->device;
        if (i > 0 && row.problem.device != device)
            return FAIL("row %d names another device than the rows before it; choose one with --device",
                        row.number);
        device = row.problem.device;
        if (row.number >= options->from && (!options->classes || is_listed(row.class, options->classes)))
            rows->rows[rows->count++] = row;
    }
    return rows->count > 0 || (total ? FAIL("--class and --from leave none of the %d problems", total)
                                     : FAIL("name a problem, such as: c2c 1024 64"));
}

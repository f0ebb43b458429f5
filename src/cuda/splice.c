#include "cuda/splice.h"

#include <string.h>

enum { SIDES = 2 };

static const char *const ENTRIES[SIDES] = {".visible .entry skipper_load(", ".visible .entry skipper_store("};
static const char *const MARKS[SIDES] = {"skipper_load;", "skipper_store;"};

static bool starts_with(const char *line, const char *prefix) {
    return strncmp(line, prefix, strlen(prefix)) == 0;
}

static const char *next_line(const char *line) {
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static void copy_line(Text *text, const char *line) {
    text_append(text, line, next_line(line) - line);
}

// Or -1.
static int side_of(const char *line, const char *const prefixes[SIDES]) {
    return starts_with(line, prefixes[0]) ? 0 : starts_with(line, prefixes[1]) ? 1 : -1;
}

// Takes the body of the entry at this line, and returns the line after it. The body stays a scope of
// its own, so its registers and labels clash with nothing; but all its copies share its shared memory.
// Scopes from inline assembly need not be indented, so the braces are counted.
static const char *cut_body(const char *line, Text *body, Text *file) {
    while (*line && *line != '{')
        line = next_line(line);
    for (int depth = 0; *line; line = next_line(line)) {
        for (const char *c = line; *c && *c != '\n' && !starts_with(c, "//"); c++)
            depth += (*c == '{') - (*c == '}');
        const char *statement = line + strspn(line, " \t");
        if (depth == 0)
            break;
        if (starts_with(statement, "ret;"))
            text_add(body, "bra skipper_end;\n");
        else
            copy_line(starts_with(statement, ".shared ") ? file : body, line);
    }
    text_add(body, "skipper_end:\n}\n");
    return next_line(line);
}

bool calls_back(const char *kernel) {
    return strstr(kernel, MARKS[0]) || strstr(kernel, MARKS[1]);
}

const char *splice_kernel(Arena *arena, const char *wrappers, const char *kernel) {
    Text file = {.arena = arena};
    Text bodies[SIDES] = {{.arena = arena}, {.arena = arena}};
    for (const char *line = wrappers; *line;) {
        int side = side_of(line, ENTRIES);
        if (side < 0)
            copy_line(&file, line);
        line = side < 0 ? next_line(line) : cut_body(line, &bodies[side], &file);
    }
    for (const char *line = next_line(strstr(kernel, ".address_size")); *line; line = next_line(line)) {
        int side = side_of(line, MARKS);
        if (side >= 0 && bodies[side].length > 0)
            text_append(&file, bodies[side].chars, bodies[side].length);
        else
            copy_line(&file, line);
    }
    return file.chars;
}

#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Lengthens the text, and returns where the new characters go. A zero always follows them.
static char *extend(Text *text, size_t count) {
    if (text->length + count >= text->capacity) {
        text->capacity = 2 * (text->length + count + 1);
        char *chars = ARENA_NEW(text->arena, char, text->capacity);
        text->chars = text->length ? memcpy(chars, text->chars, text->length) : chars;
    }
    text->length += count;
    return text->chars + text->length - count;
}

void text_append(Text *text, const char *chars, size_t count) {
    memcpy(extend(text, count), chars, count);
}

void text_add(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t count = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = extend(text, count);
    va_start(arguments, format);
    vsnprintf(end, count + 1, format, arguments);
    va_end(arguments);
}

#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static size_t print_at_end(Text *text, const char *format, va_list arguments) {
    char *end = text->chars ? text->chars + text->length : NULL;
    return (size_t)vsnprintf(end, text->capacity - text->length, format, arguments);
}

void text_add(Text *text, const char *format, ...) {
    for (;;) {
        va_list arguments;
        va_start(arguments, format);
        size_t length = text->length + print_at_end(text, format, arguments);
        va_end(arguments);
        if (length < text->capacity) {
            text->length = length;
            return;
        }
        text->capacity = 2 * (length + 1);
        char *chars = ARENA_NEW(text->arena, char, text->capacity);
        text->chars = text->chars ? memcpy(chars, text->chars, text->length) : chars;
    }
}

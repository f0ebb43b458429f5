// A string that grows in an arena.
#pragma once
#include "support/arena.h"

typedef struct {
    Arena *arena;
    char *chars;
    size_t length, capacity;
} Text;

void text_add(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_append(Text *text, const char *chars, size_t count);

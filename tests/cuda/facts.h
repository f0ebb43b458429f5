// The constants and layouts that a set of declarations gives the driver's interface.
#pragma once

typedef struct {
    const char *name; // NULL ends a list
    long long value;
} Fact;

extern const Fact own_facts[], toolkit_facts[];

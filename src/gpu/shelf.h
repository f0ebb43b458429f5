// The part of the data that one block takes through a chain of jobs, and its shelf.
#pragma once
#include "gpu/limits.h"
#include "gpu/pass.h"
#include "support/arena.h"

// The least part: one member of the batch.
Shelf narrowest_shelf(const Chain *chain);
// Doubles the members, unless the part has them all.
bool widen_shelf(Shelf *shelf, const Chain *chain);
// The chain's passes with such a shelf between them, or NULL if a block cannot hold that.
const Pass *shelve_passes(Arena *arena, const Limits *limits, const Chain *chain, Shelf shelf);

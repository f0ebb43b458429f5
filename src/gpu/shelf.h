// The part of the data that one block or cluster takes through a chain of jobs, and its shelf.
#pragma once
#include "gpu/limits.h"
#include "gpu/pass.h"
#include "support/arena.h"

// The least part: one member of the batch, in one block.
Shelf narrowest_shelf(const Chain *chain);
// Doubles the members, unless the part has them all: of any batch axis, or else of those that lie inside a
// transformed one.
bool widen_shelf(Shelf *shelf, const Chain *chain, bool any);
// Of the job's transforms in one block.
double points_on_shelf(const Job *job, const Shelf *shelf);
// The chain's passes with such a shelf between them, or NULL if its blocks cannot share or hold that.
const Pass *shelve_passes(Arena *arena, const Limits *limits, const Chain *chain, Shelf shelf);

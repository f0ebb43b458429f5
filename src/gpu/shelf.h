// The part of the data that one block or cluster takes through a chain of jobs, and its shelf.
#pragma once
#include "gpu/limits.h"
#include "gpu/pass.h"
#include "support/arena.h"

// The least part: one member of the batch, in one block.
Shelf narrowest_shelf(const Chain *chain);
// Doubles the members, unless the part has them all.
bool widen_shelf(Shelf *part, const Chain *chain);
// The part lacks members that lie inside a transformed axis, so that a wider one has longer runs in memory.
bool cuts_rows(const Shelf *part, const Chain *chain);
// Of the job's transforms in one block.
double points_on_shelf(const Job *job, const Shelf *shelf);
// The chain's passes with such a shelf between them, or NULL if its blocks cannot share or hold that.
const Pass *shelve_passes(Arena *arena, const Limits *limits, const Chain *chain, Shelf part);

// Fills the driver's disk cache on all cores, so that the one process that times has only to load.
#pragma once
#include "rows.h"

void compile_ahead(const Rows *rows, const Options *options, bool with_peer);

// Makes the plans that follow use the cost model's choice-th best GPU schedule.
void choose_schedule(int choice);

// Pastes the bodies of callback wrappers into a generated kernel, because ptxas inlines no call.
#pragma once
#include "support/text.h"

bool calls_back(const char *kernel);
// Under arena_run. The wrappers' header replaces the kernel's.
const char *splice_kernel(Arena *arena, const char *wrappers, const char *kernel);

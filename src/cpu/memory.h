// Host memory that suits vector loops. It is released with free.
#pragma once
#include "skfft.h"

#include <stdlib.h>

skfft_status allocate_host(void **memory, size_t bytes);

#include "cpu/memory.h"

#include "cpu/ahead.h"
#include "support/error.h"

#include <sys/mman.h>

// Passes over columns touch a page for each row, so large arrays gain much from large pages.
enum { LARGE_PAGE = 2 << 20 };

skfft_status allocate_host(void **memory, size_t bytes) {
    bool is_large = bytes >= 2 * LARGE_PAGE;
    if (posix_memalign(memory, is_large ? LARGE_PAGE : CACHE_LINE, bytes ? bytes : 1) != 0) {
        *memory = NULL;
        return fail(SKFFT_OUT_OF_MEMORY, "out of host memory for %zu bytes; free some or ask for less",
                    bytes);
    }
#ifdef MADV_HUGEPAGE
    if (is_large)
        madvise(*memory, bytes, MADV_HUGEPAGE);
#endif
    return SKFFT_OK;
}

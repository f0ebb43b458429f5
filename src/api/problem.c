// The calls that need a problem but no plan.
#include "api/api.h"
#include "math/integer.h"
#include "problem/words.h"
#include "support/error.h"

#include <string.h>

skfft_status refuse_null(const char *name) {
    return fail(SKFFT_INVALID_ARGUMENT, "%s is NULL; pass a valid pointer", name);
}

static bool is_zero_from(const void *bytes, size_t start, size_t end) {
    for (size_t i = start; i < end; i++)
        if (((const char *)bytes)[i])
            return false;
    return true;
}

static void copy_sized(void *to, size_t to_size, const void *from, size_t from_size) {
    memset(to, 0, to_size);
    memcpy(to, from, to_size < from_size ? to_size : from_size);
}

skfft_status read_sized(void *ours, size_t our_size, const void *theirs, size_t their_size,
                        const char *name) {
    if (!theirs)
        return refuse_null(name);
    if (!is_zero_from(theirs, our_size, their_size))
        return fail(SKFFT_UNSUPPORTED,
                    "%s sets a field that Skipper %d.%d does not have; use a newer library", name,
                    SKFFT_VERSION_MAJOR, SKFFT_VERSION_MINOR);
    copy_sized(ours, our_size, theirs, their_size);
    return SKFFT_OK;
}

skfft_status skfft_resolve_sized(skfft_problem *problem, bool in_place, size_t problem_size) {
    skfft_problem ours;
    TRY(read_problem(&ours, problem, problem_size));
    TRY(problem_resolve(&ours, in_place));
    copy_sized(problem, problem_size, &ours, sizeof ours);
    return SKFFT_OK;
}

skfft_status skfft_parse_sized(const char *text, skfft_problem *problem, size_t problem_size) {
    if (!text || !problem)
        return refuse_null(text ? "problem" : "text");
    skfft_problem ours;
    TRY(problem_parse(text, &ours));
    if (!is_zero_from(&ours, problem_size, sizeof ours))
        return fail(SKFFT_UNSUPPORTED,
                    "text sets a field that this program's skfft.h lacks; compile it again");
    copy_sized(problem, problem_size, &ours, sizeof ours);
    return SKFFT_OK;
}

size_t skfft_format_sized(char *text, size_t capacity, const skfft_problem *problem, size_t problem_size) {
    skfft_problem ours;
    if (read_problem(&ours, problem, problem_size) == SKFFT_OK)
        return problem_format(text, capacity, &ours);
    if (text && capacity)
        *text = '\0';
    return 0;
}

int64_t skfft_next_fast_length(int64_t n, skfft_kind kind) {
    const int64_t longest = INT64_C(1) << LOG2_MAX_LENGTH;
    if (n < 1 || n > longest) {
        fail(SKFFT_INVALID_SIZE, "n must be from 1 to 2^%d", LOG2_MAX_LENGTH);
        return 0;
    }
    if (n <= 2)
        return n;
    // The device stays closed: opening a GPU would make a context, which costs time and memory.
    Device device = {0};
    if (device_default_engine(&device.engine) != SKFFT_OK)
        return 0;
    // An even real transform is a complex one of half the length.
    int64_t factor = kind == SKFFT_C2C ? 1 : 2;
    int64_t length = factor * device.engine->fast_length(&device, ceil_div(n, factor), SKFFT_F32);
    return min64(length, longest);
}

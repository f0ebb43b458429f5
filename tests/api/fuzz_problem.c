// A libFuzzer target. Its input is read both as the text of a problem and as the struct's bytes.
#include "expect.h"

enum { TEXT_CAPACITY = 4096 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void try_problem(skfft_problem problem) {
    char text[TEXT_CAPACITY];
    char again[TEXT_CAPACITY];
    EXPECT(skfft_format(text, sizeof text, &problem) < sizeof text);
    problem.device = SKFFT_DEFAULT_DEVICE;
    size_t bytes = 0;
    skfft_status status = skfft_estimate(&bytes, &problem);
    if (skfft_resolve(&problem, false) != SKFFT_OK) {
        EXPECT_OF(text, status != SKFFT_OK);
        return;
    }
    skfft_format(text, sizeof text, &problem);
    skfft_problem reread = parsed(text);
    EXPECT_OF(text, skfft_resolve(&reread, false) == SKFFT_OK);
    skfft_format(again, sizeof again, &reread);
    EXPECT_OF(text, strcmp(text, again) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    skfft_problem problem = {0};
    if (text && skfft_parse(text, &problem) == SKFFT_OK)
        try_problem(problem);
    free(text);
    // The flags at the end are left out: a bool may not hold just any byte.
    size_t room = offsetof(skfft_problem, caller_work_area);
    problem = (skfft_problem){0};
    memcpy(&problem, data, size < room ? size : room);
    try_problem(problem);
    return 0;
}

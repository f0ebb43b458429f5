// With a gigabyte of address space, problems within the limits but far beyond memory fail cleanly.
#include "expect.h"

#include <sys/resource.h>

int main(void) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    return 77; // a sanitizer reserves terabytes
#endif
    static const char *const TOO_LARGE[] = {"c2c 4294967291", "z2d 17179869184 inplace",
                                            "r2r 1000000007 256 dst1", "c2c 1000000007x16381 inplace"};
    EXPECT(setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30}) == 0);
    for (int i = 0; i < COUNT(TOO_LARGE); i++) {
        skfft_problem problem = parsed(TOO_LARGE[i]);
        problem.device = SKFFT_CPU;
        size_t bytes = 0;
        skfft_plan *plan = NULL;
        EXPECT_OF(TOO_LARGE[i], skfft_estimate(&bytes, &problem) == SKFFT_OK && bytes > 1 << 30);
        EXPECT_OF(TOO_LARGE[i], skfft_plan_create(&plan, &problem) == SKFFT_OUT_OF_MEMORY && !plan);
    }
    skfft_plan_destroy(planned("c2c 1009 device=cpu"));
}

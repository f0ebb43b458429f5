// An output layout is refused exactly when two of its elements share an address.
#include "check/random.h"
#include "expect.h"

enum { TRIALS = 100000, MOST_AXES = 4, LONGEST = 5, WIDEST = 40 };

static bool collides(const skfft_problem *problem) {
    enum { REACH = MOST_AXES * LONGEST * WIDEST };
    bool taken[2 * REACH] = {0};
    for (int64_t element = 0;; element++) {
        int64_t rest = element;
        int64_t address = REACH;
        for (int i = 0; i < problem->rank; rest /= problem->shape[i++])
            address += rest % problem->shape[i] * problem->out.strides[i];
        if (rest > 0 || taken[address])
            return rest == 0;
        taken[address] = true;
    }
}

static void test_against_enumeration(void) {
    Random random = {1};
    int refused = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        skfft_problem problem = {.rank = (int)random_between(&random, 1, MOST_AXES)};
        for (int i = 0; i < problem.rank; i++) {
            problem.shape[i] = random_between(&random, 1, LONGEST);
            problem.out.strides[i] = random_between(&random, i ? -WIDEST : 1, WIDEST);
        }
        skfft_status wanted = collides(&problem) ? SKFFT_INVALID_ARGUMENT : SKFFT_OK;
        EXPECT(skfft_resolve(&problem, false) == wanted);
        refused += wanted != SKFFT_OK;
    }
    EXPECT(refused > TRIALS / 10 && refused < TRIALS * 9 / 10);
}

static skfft_status resolve(const char *text) {
    skfft_problem problem = parsed(text);
    return skfft_resolve(&problem, false);
}

static void test_large_interleavings(void) {
    SUCCEEDS(resolve("c2c 512x512x512 2 out.strides=3,524288,1024,2"));
    SUCCEEDS(resolve("c2c 1048576 1000003 out.strides=1048576,1000003"));
    REFUSED(resolve("c2c 1048577 1000004 out.strides=1048576,1000003"), SKFFT_INVALID_ARGUMENT,
            "one address");
    SUCCEEDS(resolve("c2c 256x256x256 1000 out.strides=1001,65536000,256000,1000"));
    SUCCEEDS(resolve("c2c 64x64 1000 out.strides=4096001,64000,1000"));
    SUCCEEDS(resolve("c2c 400 1000 in.strides=160,1"));
    SUCCEEDS(resolve("c2c 400 1000 in.strides=0,-1"));
    SUCCEEDS(resolve("c2c 8 1 out.strides=9223372036854775807,1"));
}

int main(void) {
    test_against_enumeration();
    test_large_interleavings();
}

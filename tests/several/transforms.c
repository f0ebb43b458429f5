// Every case on lists of several lengths, against a long double reference.
// Usage: transforms [gpu], where `gpu` skips the test on a machine without one.
#include "trial.h"

static bool is_refused(const Case *test, int count) {
    int shortest = count == 16 ? 1024 : count == 8 ? 128 : 64;
    return test->batch == 1 && !test->n[1] && (count == 3 || test->n[0] < shortest);
}

int main(int argc, char **argv) {
    (void)argv;
    skfft_device_info info;
    EXPECT(skfft_query_device(SKFFT_DEFAULT_DEVICE, &info) == SKFFT_OK);
    if (argc > 1 && info.device == SKFFT_CPU)
        return SKIPPED;
    int available = info.device == SKFFT_CPU ? MOST_DEVICES : info.gpu_count;
    static const int COUNTS[] = {2, 3, 4, 8, 16};
    for (size_t i = 0; i < sizeof COUNTS / sizeof *COUNTS; i++) {
        int count = COUNTS[i], ordinals[MOST_DEVICES];
        for (int k = 0; k < count; k++)
            ordinals[k] = (k + 1) % available;
        for (const Case *test = CASES; test->batch; test++) {
            Outcome outcome = run_case(&skipper, test, count, ordinals);
            print_outcome("Skipper", test, count, &outcome);
            EXPECT(outcome.planned == (is_refused(test, count) ? MUFFT_INVALID_SIZE : MUFFT_SUCCESS));
            if (outcome.planned)
                continue;
            int single = test->format == SHUFFLED ? NATURAL : SHUFFLED;
            EXPECT(outcome.format == (test->batch == 1 ? single : test->format == INPUT ? OUTPUT : NATURAL));
            EXPECT(outcome.error <= 1 && outcome.parts_in_order && outcome.unshuffles);
        }
    }
    return 0;
}

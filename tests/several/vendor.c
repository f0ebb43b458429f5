// Every case through cuFFT and through Skipper, with the first GPU listed several times.
// Usage: vendor COUNT. It is skipped without a GPU or without libcufft.so.12.
#include "trial.h"

#include <dlfcn.h>
#include <string.h>

// Where cuFFT's own result is wrong there is nothing to compare with. Its errors are not held to ours.
static const double CLEARLY_WRONG = 100;

static bool agree(const Outcome *ours, const Outcome *theirs) {
    return !ours->planned && ours->error <= 1 && ours->format == theirs->format &&
           ours->factors.factor2 == theirs->factors.factor2 &&
           ours->factors.stringCount == theirs->factors.stringCount &&
           memcmp(ours->sizes, theirs->sizes, sizeof ours->sizes) == 0 && ours->parts_in_order &&
           theirs->parts_in_order;
}

int main(int argc, char **argv) {
    void *library = device_of(0) == SKFFT_CPU ? NULL : dlopen("libcufft.so.12", RTLD_NOW);
    if (!library)
        return SKIPPED;
    Library vendor;
#define FIND(name) EXPECT((*(void **)&vendor.name = dlsym(library, "cufft" #name)) != NULL);
    LIBRARY_FUNCTIONS(FIND)
    int count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 2, ordinals[MOST_DEVICES] = {0};
    EXPECT(count <= MOST_DEVICES);
    int compared = 0, different = 0;
    for (const Case *test = CASES; test->batch; test++) {
        Outcome ours = run_case(&skipper, test, count, ordinals);
        print_outcome("Skipper", test, count, &ours);
        if (ours.planned == MUFFT_INVALID_SIZE || (test->batch > 1 && test->batch < count))
            continue; // cuFFT documents neither these sizes nor a device without work
        Outcome theirs = run_case(&vendor, test, count, ordinals);
        print_outcome("cuFFT", test, count, &theirs);
        if (!theirs.planned && theirs.error < CLEARLY_WRONG) {
            compared++;
            different += !agree(&ours, &theirs);
        }
    }
    printf("%d cases compared, %d differ\n", compared, different);
    return compared == 0 || different > 0;
}

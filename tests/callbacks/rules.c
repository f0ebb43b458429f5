// What the callback calls accept and refuse: on the CPU, or with an argument, on the simulated GPU.
#include "kind.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LENGTH = 2048 };

static mufftReal from_int16(void *data, size_t offset, void *info, void *shared) {
    EXPECT(!info && !shared);
    return ((const int16_t *)data)[offset];
}

static void *routine = (void *)from_int16;

// The samples are half the size of the plan's input, and end where memory ends.
static void narrow_input(mufftHandle plan) {
    size_t page = sysconf(_SC_PAGESIZE);
    size_t mapped = (sizeof(int16_t[LENGTH]) / page + 1) * page;
    char *memory = mmap(NULL, mapped + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(memory != MAP_FAILED && mprotect(memory + mapped, page, PROT_NONE) == 0);
    int16_t *samples = (int16_t *)(memory + mapped) - LENGTH;
    for (int i = 0; i < LENGTH; i++)
        samples[i] = i % 2 ? -3 : 5;
    static mufftComplex spectrum[LENGTH / 2 + 1];
    SUCCEEDS(mufftExecR2C(plan, (mufftReal *)samples, spectrum));
    EXPECT(spectrum[0].x == LENGTH && spectrum[LENGTH / 2].x == 4 * LENGTH && fabsf(spectrum[1].x) < 1e-2F);
}

static void by_pointer_on_the_cpu(mufftHandle empty, mufftHandle plan) {
    void *none = NULL;
    EXPECT(mufftXtSetCallback(empty, &routine, MUFFT_CB_LD_REAL, NULL) == MUFFT_INVALID_PLAN);
    EXPECT(mufftXtSetCallback(plan, NULL, MUFFT_CB_LD_REAL, NULL) == MUFFT_INVALID_VALUE);
    EXPECT(mufftXtSetCallback(plan, &none, MUFFT_CB_LD_REAL, NULL) == MUFFT_INVALID_VALUE);
    EXPECT(mufftXtSetCallback(plan, &routine, MUFFT_CB_LD_COMPLEX, NULL) == MUFFT_INVALID_TYPE);
    EXPECT(mufftXtSetCallback(plan, &routine, MUFFT_CB_UNDEFINED, NULL) == MUFFT_INVALID_TYPE);
    EXPECT(mufftXtSetCallbackSharedSize(plan, MUFFT_CB_LD_REAL, 64) == MUFFT_INVALID_PLAN);
    SUCCEEDS(mufftXtClearCallback(plan, MUFFT_CB_LD_REAL));
    SUCCEEDS(mufftXtSetCallback(plan, &routine, MUFFT_CB_LD_REAL, NULL));
    EXPECT(mufftXtSetCallbackSharedSize(plan, MUFFT_CB_LD_REAL, 1 << 20) == MUFFT_INVALID_SIZE);
    narrow_input(plan);

    SUCCEEDS(mufftXtClearCallback(plan, MUFFT_CB_LD_REAL));
    static mufftReal impulse[LENGTH] = {2};
    static mufftComplex spectrum[LENGTH / 2 + 1];
    SUCCEEDS(mufftExecR2C(plan, impulse, spectrum));
    EXPECT(spectrum[7].x == 2);
}

static void jit_arguments(mufftHandle empty, mufftHandle plan) {
    static const char code[64] = "not LTO-IR";
    const char *wrong[] = {"", "1st", "a b", "a::", "::a", "f(); int g"};
    EXPECT(mufftXtSetJITCallback(plan, "f", code, sizeof code, MUFFT_CB_LD_REAL, NULL) == MUFFT_INVALID_PLAN);
    EXPECT(mufftXtSetJITCallback(empty, "f", NULL, 0, MUFFT_CB_LD_REAL, NULL) == MUFFT_INVALID_VALUE);
    EXPECT(mufftXtSetJITCallback(empty, "f", code, sizeof code, MUFFT_CB_UNDEFINED, NULL) ==
           MUFFT_INVALID_TYPE);
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        EXPECT(mufftXtSetJITCallback(empty, wrong[i], code, sizeof code, MUFFT_CB_LD_REAL, NULL) ==
               MUFFT_INVALID_VALUE);
    SUCCEEDS(mufftXtSetJITCallback(empty, "a::b", code, sizeof code, MUFFT_CB_LD_REAL, NULL));
}

int main(int argc, char **argv) {
    (void)argv;
    mufftHandle empty = 0;
    mufftHandle plan = 0;
    size_t work_size = 0;
    SUCCEEDS(mufftCreate(&empty));
    SUCCEEDS(mufftPlan1d(&plan, LENGTH, MUFFT_R2C, 1));
    if (argc == 1) {
        by_pointer_on_the_cpu(empty, plan);
        jit_arguments(empty, plan);
        EXPECT(mufftMakePlan1d(empty, LENGTH, MUFFT_R2C, 1, &work_size) == MUFFT_NOT_SUPPORTED);
    } else {
        EXPECT(mufftXtSetCallback(plan, &routine, MUFFT_CB_LD_REAL, NULL) == MUFFT_NOT_IMPLEMENTED);
        EXPECT(mufftXtClearCallback(plan, MUFFT_CB_LD_REAL) == MUFFT_NOT_IMPLEMENTED);
        jit_arguments(empty, plan);
        EXPECT(mufftMakePlan1d(empty, LENGTH, MUFFT_C2C, 1, &work_size) == MUFFT_INVALID_TYPE);
        EXPECT(mufftMakePlan1d(empty, LENGTH, MUFFT_R2C, 1, &work_size) != MUFFT_SUCCESS);
        EXPECT(strstr(skfft_error(), "nvJitLink"));
    }
    SUCCEEDS(mufftDestroy(empty));
    SUCCEEDS(mufftDestroy(plan));
    return 0;
}

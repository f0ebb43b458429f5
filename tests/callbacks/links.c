// JIT callbacks of every type compile into machine code. The simulator runs only PTX, so each plan
// gets as far as the driver, and no further.
#include "kind.h"

#include <string.h>

static void make(mufftHandle plan, mufftType type, const char *complaint) {
    size_t work_size = 0;
    EXPECT(mufftMakePlan2d(plan, 6, 10, type, &work_size) == MUFFT_INTERNAL_ERROR);
    EXPECT(strstr(skfft_error(), complaint));
    SUCCEEDS(mufftDestroy(plan));
}

int main(void) {
    const struct {
        mufftType type;
        mufftXtCallbackType load, store;
    } cases[] = {
        {MUFFT_R2C, MUFFT_CB_LD_REAL, MUFFT_CB_ST_COMPLEX},
        {MUFFT_C2R, MUFFT_CB_LD_COMPLEX, MUFFT_CB_ST_REAL},
        {MUFFT_D2Z, MUFFT_CB_LD_REAL_DOUBLE, MUFFT_CB_ST_COMPLEX_DOUBLE},
        {MUFFT_Z2D, MUFFT_CB_LD_COMPLEX_DOUBLE, MUFFT_CB_ST_REAL_DOUBLE},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mufftHandle plan = 0;
        SUCCEEDS(mufftCreate(&plan));
        SUCCEEDS(attach(plan, cases[i].load, NULL));
        SUCCEEDS(attach(plan, cases[i].store, NULL));
        SUCCEEDS(mufftXtSetCallbackSharedSize(plan, cases[i].load, 64));
        make(plan, cases[i].type, "the CUDA driver");
    }
    return 0;
}

// Gives the examples that are not whole programs what they take for granted, and runs them on the CPU.
#include "../api/expect.h"

#include <math.h>
#include <mufft.h>

// NOLINTBEGIN(bugprone-suspicious-include)

static void classic_api(void) {
    static mufftReal image[1080 * 1920] = {1};
    static mufftComplex spectrum[1080 * 961];
#include "classic-api.c"
    EXPECT(fabsf(spectrum[COUNT(spectrum) - 1].x - 1) < 1e-6F);
}

static void several_devices(void) {
    const size_t points = (size_t)256 * 256 * 256;
    mufftComplex *host = calloc(points, sizeof *host);
    EXPECT(host);
    host->x = 1;
#include "several-devices.c"
    EXPECT(fabsf(host[points - 1].x - 1) < 1e-6F);
    free(host);
}

// The CPU takes the callback, and then refuses to plan with it.
static void callbacks(void) {
    const char code[] = "LTO-IR";
    const int batch = 4;
    size_t code_size = sizeof code;
    size_t work_size = 0;
    void *device_factor = NULL;
    mufftHandle plan = 0;
#include "callbacks.c"
    EXPECT(strstr(skfft_error(), "JIT callbacks need a GPU") && mufftDestroy(plan) == MUFFT_SUCCESS);
}

// NOLINTEND(bugprone-suspicious-include)

int main(void) {
    classic_api();
    several_devices();
    callbacks();
}

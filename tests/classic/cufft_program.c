// A program that was linked to cuFFT and knows nothing of Skipper. It runs on the CPU.
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>

int cufftGetVersion(int *version);
int cufftPlan1d(int *plan, int nx, int type, int batch);
int cufftExecR2C(int plan, float *in, void *out);
int cufftDestroy(int plan);

enum { CUFFT_R2C = 0x2a };

int main(void) {
    int version = 0, plan = 0;
    float signal[] = {2, 3, -1, 4};
    _Alignas(8) float spectrum[6] = {0};
    if (cufftGetVersion(&version) || cufftPlan1d(&plan, 4, CUFFT_R2C, 1) ||
        cufftExecR2C(plan, signal, spectrum) || cufftDestroy(plan) || !cufftDestroy(plan))
        return 1;

    // Other clients open the library by one of its names.
    char name[32];
    snprintf(name, sizeof name, "libcufft.so.%d", version / 1000);
    void *by_soname = dlopen(name, RTLD_NOW), *by_bare_name = dlopen("libcufft.so", RTLD_NOW);
    if (!by_soname || dlsym(by_soname, "cufftDestroy") != (void *)cufftDestroy || !by_bare_name ||
        !dlsym(by_bare_name, "cufftSetCompatibilityMode"))
        return 1;

    fprintf(stderr, "version %d, Destroy(-1) gives %d, spectrum", version, cufftDestroy(-1));
    for (int i = 0; i < 6; i++)
        fprintf(stderr, " %ld", lroundf(spectrum[i]));
    fprintf(stderr, "\n");
    return 0;
}

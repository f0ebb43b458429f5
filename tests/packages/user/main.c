// Valid as C and as C++. It transforms an impulse through each API.
#include <mufft.h>
#include <skfft.h>
#include <stdio.h>

enum { N = 8 };

// The library has a function of this name too, which a static link must not bring in.
int fail(const char *why);
int fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    return 1;
}

int main(void) {
    float values[N][2] = {{0, 0}, {1, 0}};
    skfft_problem problem;
    skfft_plan *plan = NULL;
    void *data = NULL;
    if (skfft_parse("c2c 8 inplace", &problem) || skfft_plan_create(&plan, &problem) ||
        skfft_allocate(problem.device, &data, sizeof values) ||
        skfft_copy(problem.device, data, values, sizeof values, NULL) ||
        skfft_execute(plan, data, data, NULL))
        return fail(skfft_error());

    mufftHandle handle = 0;
    if (mufftPlan1d(&handle, N, MUFFT_C2C, 1) ||
        mufftExecC2C(handle, (mufftComplex *)data, (mufftComplex *)data, MUFFT_FORWARD))
        return fail("the classic API failed");
    if (skfft_copy(problem.device, values, data, sizeof values, NULL) ||
        skfft_synchronize(problem.device, NULL))
        return fail(skfft_error());
    mufftDestroy(handle);
    skfft_plan_destroy(plan);
    skfft_free(problem.device, data);

    // Two forward transforms reverse a signal and multiply it by its length.
    return values[N - 1][0] > N - 1e-4 && values[N - 1][0] < N + 1e-4 ? 0 : fail("the result is wrong");
}

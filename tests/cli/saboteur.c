// Stands between a program and the library, and plants the fault named by SABOTAGE in every
// execution of an f32 problem on the CPU.
#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <skfft.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { VICTIM = 1002 }; // a number in a later member of the batch

static bool is_planted(const char *fault) {
    const char *wish = getenv("SABOTAGE");
    return wish && strcmp(wish, fault) == 0;
}

skfft_status skfft_execute_sized(const skfft_plan *plan, const void *in, void *out, const skfft_call *call,
                                 size_t call_size) {
    static int calls;
    __typeof__(&skfft_execute_sized) execute = dlsym(RTLD_NEXT, "skfft_execute_sized");
    float *result = out, before = result[VICTIM];
    skfft_status status = execute(plan, in, out, call, call_size);
    if (is_planted("inaccurate"))
        result[VICTIM] += 0.001F;
    if (is_planted("unwritten"))
        result[VICTIM] = before;
    if (is_planted("unrepeatable") && calls++ % 2)
        *(uint32_t *)&result[VICTIM] ^= 1;
    if (is_planted("gap"))
        result[2] = 0;
    if (is_planted("input"))
        *(float *)in = 0;
    if (is_planted("spreading") && isnan(result[VICTIM] + result[VICTIM + 1] + result[0] + result[1]))
        result[VICTIM] = result[0] = NAN;
    if (is_planted("crash"))
        raise(SIGKILL);
    if (is_planted("hang"))
        pause();
    return status;
}

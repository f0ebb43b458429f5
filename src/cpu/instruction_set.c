#include "cpu/instruction_set.h"

#include "support/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

extern const Kernels kernels_avx512_f32, kernels_avx512_f64, kernels_avx2_f32, kernels_avx2_f64,
    kernels_baseline_f32, kernels_baseline_f64;

// Each is named after the processor that it was measured on.
#ifdef WITH_AVX512
static const Caches zen5 = {
    .crowded_run = 512, .strip_room = 576 << 10, .longest_turn = 2 << 20, .unaided_batch = 8 << 20};
#endif
static const Caches zen3 = {
    .crowded_run = 128, .strip_room = 1 << 20, .longest_turn = 1 << 20, .unaided_batch = 512 << 10};

static const InstructionSet sets[] = {
#ifdef WITH_AVX512
    {"avx512", &kernels_avx512_f32, &kernels_avx512_f64, &zen5},
#endif
#ifdef WITH_AVX2
    {"avx2", &kernels_avx2_f32, &kernels_avx2_f64, &zen3},
#endif
    {"baseline", &kernels_baseline_f32, &kernels_baseline_f64, &zen3},
    {0},
};

static bool is_supported(const InstructionSet *set) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (strcmp(set->name, "avx512") == 0)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
    if (strcmp(set->name, "avx2") == 0)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); // F16C is older than both
#endif
    return set->name != NULL;
}

skfft_status choose_instruction_set(const InstructionSet **set) {
    const InstructionSet *widest = sets;
    while (!is_supported(widest))
        widest++;
    *set = widest;
    const char *setting = getenv("SKFFT_CPU_ISA");
    char name[32];
    char rest = 0;
    int words = setting ? sscanf(setting, "%31s %c", name, &rest) : 0;
    if (words < 1)
        return SKFFT_OK;
    for (; words == 1 && (*set)->name; ++*set)
        if (strcasecmp(name, (*set)->name) == 0)
            return SKFFT_OK;
    return fail(SKFFT_UNSUPPORTED,
                "SKFFT_CPU_ISA is \"%.40s\", which this processor or this build lacks; of avx512, avx2 and "
                "baseline, the widest here is %s",
                setting, widest->name);
}

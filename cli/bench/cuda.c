#include "bench/cuda.h"
#include "bench/library.h"
#include "check/number.h"
#include <stdio.h>

static struct {
    int (*init)(unsigned flags);
    int (*error_string)(int result, const char **name);
    int (*device_get)(int *device, int ordinal);
    int (*retain)(void **context, int device);
    int (*set_current)(void *context);
    int (*set)(void *memory, unsigned char byte, size_t bytes, void *stream);
    int (*copy)(void *to, const void *from, size_t bytes, void *stream);
    int (*event_create)(void **event, unsigned flags);
    int (*event_record)(void *event, void *stream);
    int (*event_elapsed)(float *milliseconds, void *start, void *end);
    int (*module_load)(void **module, const void *ptx);
    int (*module_function)(void **function, void *module, const char *name);
    int (*launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                  unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **arguments,
                  void **extra);
} cu;

static bool driver_ok(int result) {
    const char *name = NULL;
    if (result)
        cu.error_string(result, &name);
    return !result || FAIL("the CUDA driver returned %d, %s", result, name ? name : "an unknown error");
}

bool cuda_open(int ordinal) {
    const Symbol symbols[] = {
        {"Init", &cu.init},
        {"GetErrorString", &cu.error_string},
        {"DeviceGet", &cu.device_get},
        {"DevicePrimaryCtxRetain", &cu.retain},
        {"CtxSetCurrent", &cu.set_current},
        {"MemsetD8Async", &cu.set},
        {"MemcpyDtoDAsync_v2", &cu.copy},
        {"EventCreate", &cu.event_create},
        {"EventRecord", &cu.event_record},
        {"EventElapsedTime", &cu.event_elapsed},
        {"ModuleLoadData", &cu.module_load},
        {"ModuleGetFunction", &cu.module_function},
        {"LaunchKernel", &cu.launch},
    };
    int device = 0;
    void *context = NULL;
    return load_library((const char *[]){"libcuda.so.1", NULL}, "cu", symbols, COUNT(symbols)) &&
           driver_ok(cu.init(0)) && driver_ok(cu.device_get(&device, ordinal)) &&
           driver_ok(cu.retain(&context, device)) && driver_ok(cu.set_current(context));
}

bool cuda_set(void *memory, int byte, size_t bytes, void *stream) {
    return driver_ok(cu.set(memory, byte, bytes, stream));
}

bool cuda_copy(void *to, const void *from, size_t bytes, void *stream) {
    return driver_ok(cu.copy(to, from, bytes, stream));
}

bool cuda_record(void **event, void *stream) {
    return (*event || driver_ok(cu.event_create(event, 0))) && driver_ok(cu.event_record(*event, stream));
}

bool cuda_elapsed(void *start, void *end, double *seconds) {
    float milliseconds = 0;
    bool ok = driver_ok(cu.event_elapsed(&milliseconds, start, end));
    *seconds = 1e-3 * milliseconds;
    return ok;
}

// A grid-stride loop. The blanks are a number's bits, its bytes, and the code that sets %%gap to
// %%x - %%y in f64.
#define COMPARE_PTX                                                                                          \
    ".version 7.0\n.target sm_75\n.address_size 64\n"                                                        \
    ".visible .entry compare(.param .u64 a, .param .u64 b, .param .u64 count, .param .u64 step,\n"           \
    "                        .param .f64 tolerance, .param .u64 first)\n{\n"                                 \
    ".reg .b%1$d %%x, %%y;\n.reg .b32 %%r<3>;\n.reg .b64 %%a, %%b, %%count, %%step, %%i, %%at;\n"            \
    ".reg .f32 %%f<2>;\n.reg .f64 %%gap, %%tolerance;\n.reg .pred %%p;\n"                                    \
    "ld.param.u64 %%a, [a];\nld.param.u64 %%b, [b];\nld.param.u64 %%count, [count];\n"                       \
    "ld.param.u64 %%step, [step];\nld.param.f64 %%tolerance, [tolerance];\n"                                 \
    "mov.u32 %%r0, %%ctaid.x;\nmov.u32 %%r1, %%ntid.x;\nmov.u32 %%r2, %%tid.x;\n"                            \
    "mad.lo.u32 %%r0, %%r0, %%r1, %%r2;\ncvt.u64.u32 %%i, %%r0;\n"                                           \
    "NEXT:\nsetp.ge.u64 %%p, %%i, %%count;\n@%%p bra DONE;\n"                                                \
    "mad.lo.u64 %%at, %%i, %2$d, %%a;\nld.global.b%1$d %%x, [%%at];\n"                                       \
    "mad.lo.u64 %%at, %%i, %2$d, %%b;\nld.global.b%1$d %%y, [%%at];\n"                                       \
    "add.u64 %%i, %%i, %%step;\nsetp.eq.b%1$d %%p, %%x, %%y;\n@%%p bra NEXT;\n"                              \
    "%3$sabs.f64 %%gap, %%gap;\nsetp.le.f64 %%p, %%gap, %%tolerance;\n@%%p bra NEXT;\n"                      \
    "sub.u64 %%i, %%i, %%step;\nld.param.u64 %%at, [first];\nred.global.min.u64 [%%at], %%i;\n"              \
    "DONE:\nret;\n}\n"

#define WIDEN_GAP "sub.f32 %f0, %f0, %f1;\ncvt.f64.f32 %gap, %f0;\n"

static bool load_comparison(skfft_type type, void **function) {
    static const char *const subtractions[SKFFT_I16 + 1] = {
        [SKFFT_F64] = "sub.f64 %gap, %x, %y;\n",
        [SKFFT_F32] = "mov.b32 %f0, %x;\nmov.b32 %f1, %y;\n" WIDEN_GAP,
        [SKFFT_F16] = "cvt.f32.f16 %f0, %x;\ncvt.f32.f16 %f1, %y;\n" WIDEN_GAP,
        [SKFFT_BF16] = "cvt.u32.u16 %r0, %x;\nshl.b32 %r0, %r0, 16;\nmov.b32 %f0, %r0;\n"
                       "cvt.u32.u16 %r0, %y;\nshl.b32 %r0, %r0, 16;\nmov.b32 %f1, %r0;\n" WIDEN_GAP,
    };
    char ptx[2 * sizeof COMPARE_PTX];
    snprintf(ptx, sizeof ptx, COMPARE_PTX, 8 * number_bytes(type), number_bytes(type), subtractions[type]);
    void *module = NULL;
    return driver_ok(cu.module_load(&module, ptx)) &&
           driver_ok(cu.module_function(function, module, "compare"));
}

bool cuda_compare(skfft_type type, const void *a, const void *b, int64_t count, double tolerance,
                  uint64_t *first, void *stream) {
    enum { THREADS = 256, MAX_BLOCKS = 8192 }; // several waves on the largest GPUs
    static void *functions[SKFFT_I16 + 1];
    if (!functions[type] && !load_comparison(type, &functions[type]))
        return false;
    int64_t blocks = least((count + THREADS - 1) / THREADS, MAX_BLOCKS), step = blocks * THREADS;
    void *arguments[] = {&a, &b, &count, &step, &tolerance, &first};
    return driver_ok(cu.launch(functions[type], blocks, 1, 1, THREADS, 1, 1, 0, stream, arguments, NULL));
}

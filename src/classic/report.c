#include "classic/report.h"

#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_CAPACITY = 512 }; // a classic problem's text form has at most a dozen numbers

static bool logging(void) {
    const char *setting = getenv("SKFFT_LOG");
    return setting && *setting && strcmp(setting, "0") != 0;
}

static mufftResult log_refusal(mufftResult code) {
    if (logging())
        fprintf(stderr, "skfft: refused with code %d: %s\n", code, skfft_error());
    return code;
}

mufftResult refuse(mufftResult code, const char *format, ...) {
    char reason[LINE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    fail(SKFFT_INVALID_ARGUMENT, "%s", reason);
    return log_refusal(code);
}

mufftResult planning_result(skfft_status status) {
    static const mufftResult codes[] = {
        [SKFFT_INVALID_ARGUMENT] = MUFFT_INVALID_VALUE, [SKFFT_INVALID_SIZE] = MUFFT_INVALID_SIZE,
        [SKFFT_UNSUPPORTED] = MUFFT_NOT_SUPPORTED,      [SKFFT_OUT_OF_MEMORY] = MUFFT_ALLOC_FAILED,
        [SKFFT_NO_DEVICE] = MUFFT_INVALID_DEVICE,       [SKFFT_DEVICE_FAILED] = MUFFT_INTERNAL_ERROR,
    };
    return status == SKFFT_OK ? MUFFT_SUCCESS : log_refusal(codes[status]);
}

mufftResult execution_result(skfft_status status) {
    return status == SKFFT_DEVICE_FAILED ? log_refusal(MUFFT_EXEC_FAILED) : planning_result(status);
}

void log_plan(mufftHandle handle, const skfft_problem *problem, size_t work_size) {
    if (!logging())
        return;
    char text[LINE_CAPACITY];
    skfft_format(text, sizeof text, problem);
    skfft_device_info device;
    bool known = skfft_query_device(problem->device, &device) == SKFFT_OK;
    fprintf(stderr, "skfft: plan %d: \"%s\" on %s, work area %zu bytes\n", handle, text,
            known ? device.name : "an unknown device", work_size);
}

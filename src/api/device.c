// Choosing a device, and the helpers that spare a program the CUDA toolkit.
#include "api/api.h"
#include "support/error.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_word(const char *text, const char *word) {
    static const char SPACES[] = " \t\r\n";
    text += strspn(text, SPACES);
    size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && !text[length + strspn(text + length, SPACES)];
}

skfft_status device_default_engine(const Engine **engine) {
    const char *wish = getenv("SKFFT_DEVICE");
    if (!wish || is_word(wish, "")) {
        int count = 0;
        TRY(gpu_count(&count));
        *engine = count ? &gpu_engine : &cpu_engine;
    } else if (is_word(wish, "cpu") || is_word(wish, "gpu")) {
        *engine = is_word(wish, "cpu") ? &cpu_engine : &gpu_engine;
    } else {
        return fail(SKFFT_INVALID_ARGUMENT, "SKFFT_DEVICE is \"%.40s\"; set it to cpu or gpu, or unset it",
                    wish);
    }
    return SKFFT_OK;
}

skfft_status device_open(Device *device, skfft_device which) {
    *device = (Device){.engine = which == SKFFT_CPU ? &cpu_engine : &gpu_engine};
    if (which < 0)
        return fail(SKFFT_INVALID_ARGUMENT,
                    "device is %d; use SKFFT_CPU, SKFFT_GPU + i, or 0 for the default", which);
    if (which == SKFFT_DEFAULT_DEVICE)
        TRY(device_default_engine(&device->engine));
    return device->engine->open(device, device->engine == &cpu_engine ? SKFFT_CPU : which);
}

// Closes the device after a call on it, and passes on that call's status.
static skfft_status closing(Device *device, skfft_status status) {
    device->engine->close(device);
    return status;
}

skfft_status skfft_query_device(skfft_device device, skfft_device_info *info) {
    if (!info)
        return refuse_null("info");
    *info = (skfft_device_info){0};
    Device open;
    TRY(device_open(&open, device));
    TRY(closing(&open, open.engine->query(&open, info)));
    // A broken driver must not hide the CPU.
    if (gpu_count(&info->gpu_count) != SKFFT_OK)
        info->gpu_count = 0;
    return SKFFT_OK;
}

skfft_status skfft_stream_create(skfft_device device, void **stream) {
    if (!stream)
        return refuse_null("stream");
    *stream = NULL;
    Device open;
    TRY(device_open(&open, device));
    return closing(&open, open.engine->stream_create(&open, stream));
}

skfft_status skfft_stream_destroy(skfft_device device, void *stream) {
    if (!stream)
        return SKFFT_OK;
    Device open;
    TRY(device_open(&open, device));
    return closing(&open, open.engine->stream_destroy(&open, stream));
}

skfft_status skfft_synchronize(skfft_device device, void *stream) {
    Device open;
    TRY(device_open(&open, device));
    return closing(&open, open.engine->synchronize(&open, stream));
}

skfft_status skfft_allocate(skfft_device device, void **memory, size_t bytes) {
    if (!memory)
        return refuse_null("memory");
    *memory = NULL;
    if (bytes > (size_t)1 << LOG2_MAX_SPAN)
        return fail(SKFFT_OUT_OF_MEMORY, "bytes is %zu, and the limit is 2^%d", bytes, LOG2_MAX_SPAN);
    Device open;
    TRY(device_open(&open, device));
    return closing(&open, bytes ? open.engine->allocate(&open, memory, bytes) : SKFFT_OK);
}

skfft_status skfft_free(skfft_device device, void *memory) {
    if (!memory)
        return SKFFT_OK;
    Device open;
    TRY(device_open(&open, device));
    return closing(&open, open.engine->release(&open, memory));
}

skfft_status skfft_copy(skfft_device device, void *to, const void *from, size_t bytes, void *stream) {
    if (!bytes)
        return SKFFT_OK;
    if (!to || !from)
        return refuse_null(to ? "from" : "to");
    Device open;
    TRY(device_open(&open, device));
    return closing(&open, open.engine->copy(&open, to, from, bytes, stream));
}

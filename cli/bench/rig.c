#include "bench/rig.h"
#include "bench/cuda.h"
#include <string.h>
#include <unistd.h>

bool rig_open(Rig *rig, skfft_device device) {
    if (!succeeded(skfft_query_device(device, &rig->info)))
        return false;
    rig->is_gpu = rig->info.device >= SKFFT_GPU;
    return (!rig->is_gpu || cuda_open(rig->info.device - SKFFT_GPU)) &&
           succeeded(skfft_stream_create(rig->info.device, &rig->stream));
}

bool rig_wait(const Rig *rig) {
    return succeeded(skfft_synchronize(rig->info.device, rig->stream));
}

bool rig_reserve(const Rig *rig, Buffer *buffer, int64_t bytes) {
    // Freeing much memory slows a GPU for tens of milliseconds, so that is made rare and waited out.
    enum { MUCH_MEMORY = 64 << 20, SETTLING_MICROSECONDS = 60000 };
    if (buffer->memory && bytes <= buffer->bytes)
        return true;
    if (buffer->memory && !(rig_wait(rig) && succeeded(skfft_free(rig->info.device, buffer->memory))))
        return false;
    if (rig->is_gpu && buffer->bytes >= MUCH_MEMORY)
        usleep(SETTLING_MICROSECONDS);
    int64_t capacity = most(bytes + bytes / 8, 1);
    *buffer = (Buffer){0};
    if (!succeeded(skfft_allocate(rig->info.device, (void **)&buffer->memory, capacity)))
        return false;
    buffer->bytes = capacity;
    return rig_set(rig, buffer->memory, 0, capacity);
}

bool rig_set(const Rig *rig, void *memory, int byte, int64_t bytes) {
    if (rig->is_gpu)
        return cuda_set(memory, byte, bytes, rig->stream);
    memset(memory, byte, bytes);
    return true;
}

bool rig_copy(const Rig *rig, void *to, const void *from, int64_t bytes) {
    if (rig->is_gpu)
        return cuda_copy(to, from, bytes, rig->stream);
    memcpy(to, from, bytes);
    return true;
}

bool rig_fill_with_noise(Rig *rig, char *memory, skfft_type type, int64_t count) {
    int64_t size = number_bytes(type);
    Buffer *pool = &rig->noise[type];
    if (!pool->memory && !(rig_reserve(rig, pool, NOISE_POOL * size) &&
                           succeeded(skfft_copy(rig->info.device, pool->memory, noise_pool(type),
                                                NOISE_POOL * size, rig->stream))))
        return false;
    for (int64_t at = 0; at < count; at += NOISE_CHUNK)
        if (!rig_copy(rig, memory + at * size, pool->memory + noise_place(at) * size,
                      least(NOISE_CHUNK, count - at) * size))
            return false;
    return true;
}

static int64_t compare_on_host(skfft_type type, const char *a, const char *b, int64_t count,
                               double tolerance) {
    int64_t size = number_bytes(type);
    for (int64_t i = 0; i < count; i++)
        if (!(fabs(read_number(a, type, i) - read_number(b, type, i)) <= tolerance) &&
            memcmp(a + i * size, b + i * size, size) != 0)
            return i;
    return -1;
}

bool rig_compare(Rig *rig, skfft_type type, const void *a, const void *b, int64_t count, double tolerance,
                 int64_t *first) {
    if (!rig->is_gpu) {
        *first = compare_on_host(type, a, b, count, tolerance);
        return true;
    }
    return rig_reserve(rig, &rig->answer, sizeof *first) &&
           rig_set(rig, rig->answer.memory, 0xff, sizeof *first) &&
           cuda_compare(type, a, b, count, tolerance, (uint64_t *)rig->answer.memory, rig->stream) &&
           succeeded(skfft_copy(rig->info.device, first, rig->answer.memory, sizeof *first, rig->stream)) &&
           rig_wait(rig);
}

bool rig_mark(Rig *rig, int mark) {
    if (rig->is_gpu)
        return cuda_record(&rig->events[mark], rig->stream);
    rig->times[mark] = seconds_now();
    return true;
}

bool rig_elapsed(const Rig *rig, int mark, double *seconds) {
    if (rig->is_gpu)
        return cuda_elapsed(rig->events[mark], rig->events[mark + 1], seconds);
    *seconds = rig->times[mark + 1] - rig->times[mark];
    return true;
}

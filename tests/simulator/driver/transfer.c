// Allocating, filling and copying. Copies carry along which bytes have been written.
#include "driver/objects.h"

#include <inttypes.h>
#include <string.h>

static size_t bytes_in_use[MAX_DEVICES];

static CUresult allocate(CUdeviceptr *memory, size_t bytes) {
    CUcontext context;
    CHECK(current_context(&context));
    if (bytes == 0)
        return CUDA_ERROR_INVALID_VALUE;
    bool fits = bytes <= total_memory(context->model) - bytes_in_use[context->device];
    const Allocation *allocation = fits ? memory_allocate(bytes, context) : NULL;
    if (!allocation)
        return CUDA_ERROR_OUT_OF_MEMORY;
    bytes_in_use[context->device] += bytes;
    state.allocations++;
    state.bytes += (int64_t)bytes;
    *memory = allocation->address;
    return CUDA_SUCCESS;
}

void free_memory(Allocation *allocation) {
    bytes_in_use[((const struct CUctx_st *)allocation->owner)->device] -= allocation->size;
    state.allocations--;
    state.bytes -= (int64_t)allocation->size;
    memory_free(allocation);
}

static CUresult find_start(CUdeviceptr memory, Allocation **allocation) {
    *allocation = memory_find(memory);
    if (*allocation && (*allocation)->address == memory)
        return CUDA_SUCCESS;
    complain(CUDA_ERROR_INVALID_VALUE, "%#llx is freed, but is not a live allocation", memory);
    return CUDA_ERROR_INVALID_VALUE;
}

// Gives NULL for host memory.
static CUresult touch(CUstream stream, uint64_t address, size_t bytes, bool writes, Allocation **allocation) {
    *allocation = memory_find(address);
    if (address && !is_device_address(address))
        return CUDA_SUCCESS;
    if (!*allocation || !memory_holds(*allocation, address, bytes))
        return complain(CUDA_ERROR_INVALID_VALUE,
                        "out of bounds: %zu bytes at %#" PRIx64 " are in no allocation", bytes, address);
    return use_memory(stream, *allocation, (Span){address, address + bytes}, writes);
}

static bool is_local(const Allocation *allocation, CUstream stream) {
    return allocation && allocation->owner == stream->object.context;
}

CUresult cuMemAlloc_v2(CUdeviceptr *memory, size_t bytes) {
    DRIVER_CALL;
    CHECK(require_no_capture("cuMemAlloc"));
    return allocate(memory, bytes);
}

CUresult cuMemFree_v2(CUdeviceptr memory) {
    DRIVER_CALL;
    Allocation *allocation;
    CHECK(require_no_capture("cuMemFree"));
    CHECK(find_start(memory, &allocation));
    wait_for_context((CUcontext)allocation->owner);
    free_memory(allocation);
    return CUDA_SUCCESS;
}

// The memory comes into or goes out of use, and holds nothing.
static CUresult run_forget(const Work *work, CUstream stream) {
    Allocation *allocation;
    CHECK(touch(stream, work->to, work->bytes, true, &allocation));
    if (allocation && allocation->use_count > 1)
        memset(allocation->written, 0, work->bytes);
    return CUDA_SUCCESS;
}

CUresult cuMemAllocAsync(CUdeviceptr *memory, size_t bytes, CUstream stream) {
    DRIVER_CALL;
    CHECK(find_stream(&stream));
    CHECK(allocate(memory, bytes));
    if (stream->capture)
        graph_adopt(stream->capture, *memory);
    return submit(&(Work){run_forget, .to = *memory, .bytes = bytes}, stream);
}

CUresult cuMemFreeAsync(CUdeviceptr memory, CUstream stream) {
    DRIVER_CALL;
    Allocation *allocation;
    CHECK(find_stream(&stream));
    CHECK(find_start(memory, &allocation));
    CHECK(submit(&(Work){run_forget, .to = memory, .bytes = allocation->size}, stream));
    if (!stream->capture)
        free_memory(allocation);
    return CUDA_SUCCESS;
}

CUresult cuMemGetInfo_v2(size_t *available, size_t *total) {
    DRIVER_CALL;
    CUcontext context;
    CHECK(current_context(&context));
    *total = total_memory(context->model);
    *available = *total - bytes_in_use[context->device];
    return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr memory) {
    DRIVER_CALL;
    if (attribute != CU_POINTER_ATTRIBUTE_BUFFER_ID)
        return complain(CUDA_ERROR_INVALID_VALUE, "pointer attribute %d is not simulated", attribute);
    const Allocation *allocation = memory_find(memory);
    if (!allocation)
        return CUDA_ERROR_INVALID_VALUE;
    *(unsigned long long *)value = allocation->address;
    return CUDA_SUCCESS;
}

static CUresult run_fill(const Work *work, CUstream stream) {
    Allocation *to;
    CHECK(touch(stream, work->to, work->bytes, true, &to));
    if (!is_local(to, stream))
        return complain(CUDA_ERROR_INVALID_VALUE, "a fill of memory that is not the stream's context's");
    memset(to->bytes + (work->to - to->address), work->value, work->bytes);
    memset(to->written + (work->to - to->address), WRITTEN, work->bytes);
    return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr memory, unsigned char value, size_t bytes, CUstream stream) {
    DRIVER_CALL;
    CHECK(find_stream(&stream));
    return bytes ? submit(&(Work){run_fill, .to = memory, .bytes = bytes, .value = value}, stream)
                 : CUDA_SUCCESS;
}

// The host gets unwritten bytes as 0xff, which makes NaNs.
static void copy_row(Allocation *to, uint64_t target, const Allocation *from, uint64_t source, size_t bytes) {
    unsigned char *output = to ? to->bytes + (target - to->address) : device_pointer(target);
    const unsigned char *marks = from ? from->written + (source - from->address) : NULL;
    memcpy(output, from ? from->bytes + (source - from->address) : device_pointer(source), bytes);
    if (to && from)
        memcpy(to->written + (target - to->address), marks, bytes);
    else if (to)
        memset(to->written + (target - to->address), WRITTEN, bytes);
    for (size_t i = 0; !to && from && i < bytes; i++)
        output[i] |= ~marks[i];
}

static CUresult run_copy(const Work *work, CUstream stream) {
    Allocation *to, *from;
    size_t to_span = work->more_rows * work->to_pitch + work->bytes;
    size_t from_span = work->more_rows * work->from_pitch + work->bytes;
    CHECK(touch(stream, work->from, from_span, false, &from));
    CHECK(touch(stream, work->to, to_span, true, &to));
    if ((to || from) && !is_local(to, stream) && !is_local(from, stream))
        return complain(CUDA_ERROR_INVALID_VALUE, "neither side of a copy belongs to the stream's context");
    if (work->to < work->from + from_span && work->from < work->to + to_span)
        return complain(CUDA_ERROR_INVALID_VALUE, "the two sides of a copy overlap");
    state.copies++;
    for (size_t row = 0; row <= work->more_rows; row++)
        copy_row(to, work->to + row * work->to_pitch, from, work->from + row * work->from_pitch, work->bytes);
    if (!to) // a copy to pageable memory returns when it is done
        wait_for_stream(stream);
    return CUDA_SUCCESS;
}

CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D *copy, CUstream stream) {
    DRIVER_CALL;
    CHECK(find_stream(&stream));
    if (copy->srcMemoryType != CU_MEMORYTYPE_UNIFIED || copy->dstMemoryType != CU_MEMORYTYPE_UNIFIED ||
        copy->Depth != 1 || copy->Height == 0)
        return complain(CUDA_ERROR_INVALID_VALUE, "only one plane of unified memory is simulated");
    if (copy->srcPitch < copy->WidthInBytes || copy->dstPitch < copy->WidthInBytes ||
        copy->srcPitch > INT32_MAX || copy->dstPitch > INT32_MAX)
        return complain(CUDA_ERROR_INVALID_VALUE, "beyond the limits: the pitch of a copy");
    Work work = {run_copy,
                 .to = copy->dstDevice,
                 .from = copy->srcDevice,
                 .bytes = copy->WidthInBytes,
                 .more_rows = copy->Height - 1,
                 .to_pitch = copy->dstPitch,
                 .from_pitch = copy->srcPitch};
    return submit(&work, stream);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    DRIVER_CALL;
    CHECK(find_stream(&stream));
    return bytes ? submit(&(Work){run_copy, .to = to, .from = from, .bytes = bytes}, stream) : CUDA_SUCCESS;
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return cuMemcpyAsync(to, from, bytes, stream);
}

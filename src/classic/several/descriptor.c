// Allocating, checking and copying descriptors. Callers build their own too, so they hold nothing private.
#include "classic/several/several.h"

#include "support/error.h"

#include <stdlib.h>

// What XtMalloc returns the start of.
typedef struct {
    musaLibXtDesc outer;
    musaXtDesc inner;
} Descriptors;

static skfft_status free_part(const musaXtDesc *parts, int i) {
    skfft_device which;
    TRY(team_device(parts->GPUs[i], &which));
    return skfft_free(which, parts->data[i]);
}

mufftResult mufftXtFree(musaLibXtDesc *descriptor) {
    skfft_status status = SKFFT_OK;
    for (int i = 0; descriptor && i < descriptor->descriptor->nGPUs; i++) {
        skfft_status freed = free_part(descriptor->descriptor, i);
        status = status != SKFFT_OK ? status : freed;
    }
    free(descriptor);
    return execution_result(status);
}

static skfft_status allocate_parts(const Several *several, int format, musaXtDesc *parts) {
    for (; parts->nGPUs < several->team.count; parts->nGPUs++) {
        int i = parts->nGPUs;
        const Member *member = &several->team.members[i];
        parts->GPUs[i] = member->ordinal;
        parts->size[i] = spread_part_bytes(&several->spread, format, i);
        if (parts->size[i])
            TRY(member->device.engine->allocate(&member->device, &parts->data[i], parts->size[i]));
    }
    return SKFFT_OK;
}

// As with cuFFT, a plan on one device gets an empty descriptor.
mufftResult mufftXtMalloc(mufftHandle plan, musaLibXtDesc **descriptor, mufftXtSubFormat format) {
    Handle *handle;
    REQUIRE(find_planned(plan, &handle));
    REQUIRE_POINTER(descriptor);
    *descriptor = NULL;
    const Several *several = several_of(handle);
    if (several)
        REQUIRE(spread_check_format(&several->spread, format));
    Descriptors *made = calloc(1, sizeof *made);
    if (!made)
        return refuse(MUFFT_ALLOC_FAILED, "out of host memory for a descriptor");
    made->outer = (musaLibXtDesc){.descriptor = &made->inner, .subFormat = format};
    skfft_status status = several ? allocate_parts(several, format, &made->inner) : SKFFT_OK;
    if (status == SKFFT_OK)
        *descriptor = &made->outer;
    else
        mufftXtFree(&made->outer);
    return planning_result(status);
}

mufftResult several_check_descriptor(const Several *several, const char *name, const musaLibXtDesc *given,
                                     int format) {
    const Spread *spread = &several->spread;
    const musaXtDesc *parts = given->descriptor;
    REQUIRE(spread_check_format(spread, format));
    if (!parts || parts->nGPUs != several->team.count)
        return refuse(MUFFT_INVALID_VALUE, "the %s is not a descriptor for %d devices", name,
                      several->team.count);
    for (int i = 0; i < parts->nGPUs; i++) {
        size_t bytes = spread_part_bytes(spread, format, i);
        if (parts->GPUs[i] != several->team.members[i].ordinal)
            return refuse(MUFFT_INVALID_DEVICE, "part %d of the %s is on device %d, and the plan's on %d", i,
                          name, parts->GPUs[i], several->team.members[i].ordinal);
        if (parts->size[i] < bytes || (bytes && !parts->data[i]))
            return refuse(MUFFT_INVALID_VALUE, "part %d of the %s is NULL or has %zu bytes, and needs %zu", i,
                          name, parts->size[i], bytes);
        if ((uintptr_t)parts->data[i] % spread_complex_bytes(spread))
            return refuse(MUFFT_INVALID_VALUE, "part %d of the %s is not aligned to complex numbers", i,
                          name);
    }
    return MUFFT_SUCCESS;
}

// The refusals and their codes are cuFFT's.
static mufftResult check_formats(const Spread *spread, const musaLibXtDesc *to, const musaLibXtDesc *from) {
    if (from && from->subFormat == MUFFT_XT_FORMAT_1D_INPUT_SHUFFLED)
        return refuse(MUFFT_INVALID_TYPE, "data in the format 1D_INPUT_SHUFFLED can only be transformed");
    if (to && to->subFormat == MUFFT_XT_FORMAT_INPLACE_SHUFFLED && (from || spread->kind == SPREAD_LINE))
        return refuse(from ? MUFFT_INTERNAL_ERROR : MUFFT_INVALID_TYPE,
                      "this copy cannot write the format INPLACE_SHUFFLED: copy into INPLACE");
    if (!to || !from)
        return MUFFT_SUCCESS;
    if (from->subFormat == MUFFT_XT_FORMAT_INPLACE_SHUFFLED &&
        to->subFormat == MUFFT_XT_FORMAT_1D_INPUT_SHUFFLED)
        return refuse(MUFFT_INVALID_TYPE, "copy from one shuffled format to the other by way of INPLACE");
    for (int i = 0; i < spread->parts; i++) {
        if (to->descriptor->data[i] && to->descriptor->data[i] == from->descriptor->data[i])
            return refuse(MUFFT_INVALID_VALUE, "the two sides of the copy share their memory");
        if (spread_part_bytes(spread, to->subFormat, i) != spread_part_bytes(spread, from->subFormat, i))
            return refuse(MUFFT_INVALID_TYPE, "the two formats of the batch have different layouts");
    }
    return MUFFT_SUCCESS;
}

static Dealt side_of_copy(const Spread *spread, void *const *pointer, const musaLibXtDesc *own,
                          const musaLibXtDesc *other) {
    if (own)
        return (Dealt){spread_deal(spread, own->subFormat, (other ? other : own)->subFormat),
                       own->descriptor->data, false};
    Deal deal = spread_deal(spread, other->subFormat, other->subFormat);
    return (Dealt){spread_whole(&deal), pointer, true};
}

mufftResult mufftXtMemcpy(mufftHandle plan, void *dstPointer, void *srcPointer, mufftXtCopyType type) {
    Handle *handle;
    REQUIRE(find_planned(plan, &handle));
    REQUIRE_POINTER(dstPointer);
    REQUIRE_POINTER(srcPointer);
    Several *several = several_of(handle);
    if (!several)
        return refuse(MUFFT_INVALID_PLAN, "XtMemcpy needs a plan for several devices: call XtSetGPUs first");
    if ((unsigned)type > MUFFT_COPY_DEVICE_TO_DEVICE)
        return refuse(MUFFT_INVALID_VALUE, "copy type %d is unknown", type);
    const musaLibXtDesc *to = type == MUFFT_COPY_DEVICE_TO_HOST ? NULL : dstPointer;
    const musaLibXtDesc *from = type == MUFFT_COPY_HOST_TO_DEVICE ? NULL : srcPointer;
    if (to)
        REQUIRE(several_check_descriptor(several, "destination", to, to->subFormat));
    if (from)
        REQUIRE(several_check_descriptor(several, "source", from, from->subFormat));
    REQUIRE(check_formats(&several->spread, to, from));
    Dealt target = side_of_copy(&several->spread, &dstPointer, to, from);
    Dealt source = side_of_copy(&several->spread, &srcPointer, from, to);
    pthread_mutex_lock(&several->lock);
    skfft_status status = team_begin(&several->team, handle->stream);
    if (status == SKFFT_OK)
        status = team_redeal(&several->team, &target, &source);
    status = team_end(&several->team, NULL, status);
    pthread_mutex_unlock(&several->lock);
    return execution_result(status);
}

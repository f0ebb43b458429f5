// The table of handles. Numbers count up and repeat only after 2^31 of them, so a stale one is
// recognised; each lives in the slot that its low bits name.
#include "classic/handle.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SLOT_COUNT = 1 << 18 }; // PyTorch keeps up to 4096 plans for each of up to 64 devices

typedef struct {
    _Atomic(Handle *) handle; // setting this claims the slot
    atomic_int number;        // and setting this publishes it
} Slot;

static Slot slots[SLOT_COUNT];
static atomic_uint numbers_tried;

static Slot *slot_of(mufftHandle number) {
    return &slots[(unsigned)number % SLOT_COUNT];
}

// Returns the handle's number, or 0 if the table is full.
static mufftHandle publish(Handle *handle) {
    for (int tries = 0; tries <= SLOT_COUNT; tries++) {
        mufftHandle number = (atomic_fetch_add(&numbers_tried, 1) + 1) & INT_MAX;
        Handle *vacant = NULL;
        if (number != 0 && atomic_compare_exchange_strong(&slot_of(number)->handle, &vacant, handle)) {
            slot_of(number)->number = number;
            return number;
        }
    }
    return 0;
}

// Of threads that withdraw the same number, only one gets the handle.
static Handle *withdraw(mufftHandle number) {
    Slot *slot = slot_of(number);
    if (number <= 0 || !atomic_compare_exchange_strong(&slot->number, &number, 0))
        return NULL;
    return atomic_exchange(&slot->handle, NULL);
}

static mufftResult refuse_unknown(mufftHandle number) {
    refuse(MUFFT_INVALID_PLAN, "handle %d was never created, or has been destroyed", number);
    return MUFFT_INVALID_PLAN;
}

mufftResult find_handle(mufftHandle number, Handle **handle) {
    Slot *slot = slot_of(number);
    *handle = number > 0 && slot->number == number ? slot->handle : NULL;
    return *handle ? MUFFT_SUCCESS : refuse_unknown(number);
}

mufftResult find_empty(mufftHandle number, Handle **handle) {
    REQUIRE(find_handle(number, handle));
    if ((*handle)->planned)
        return refuse(MUFFT_INVALID_PLAN, "handle %d is planned already: Create another", number);
    return MUFFT_SUCCESS;
}

mufftResult find_planned(mufftHandle number, Handle **handle) {
    REQUIRE(find_handle(number, handle));
    if (!(*handle)->planned)
        return refuse(MUFFT_INVALID_PLAN, "handle %d has no plan yet: call MakePlan first", number);
    return MUFFT_SUCCESS;
}

mufftResult mufftCreate(mufftHandle *plan) {
    REQUIRE_POINTER(plan);
    *plan = 0;
    Handle *handle = malloc(sizeof *handle);
    if (!handle)
        return refuse(MUFFT_ALLOC_FAILED, "out of host memory for a handle");
    *handle = (Handle){.runner = &plain_runner, .device_count = 1};
    *plan = publish(handle);
    if (*plan != 0)
        return MUFFT_SUCCESS;
    free(handle);
    return refuse(MUFFT_ALLOC_FAILED, "%d handles exist, which is the limit: Destroy some", SLOT_COUNT);
}

mufftResult mufftDestroy(mufftHandle plan) {
    bool has_null_plan = classic_version / 1000 != 11; // cuFFT brought it in with version 12
    if (plan == MUFFT_PLAN_NULL && has_null_plan)
        return MUFFT_SUCCESS;
    Handle *handle = withdraw(plan);
    if (!handle)
        return refuse_unknown(plan);
    handle->runner->release(handle);
    free(handle);
    return MUFFT_SUCCESS;
}

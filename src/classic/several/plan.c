// Planning for several devices.
#include "classic/several/several.h"

#include "math/integer.h"
#include "support/error.h"

#include <stdlib.h>

size_t several_staging_bytes(const Spread *spread, int part) {
    return spread->kind == SPREAD_BATCH ? 0 : spread_part_bytes(spread, MUFFT_XT_FORMAT_INPLACE, part);
}

// With a place for the plans, makes them too.
static skfft_status plan_stages(const Spread *spread, const Member *member, int part, skfft_plan **plans,
                                size_t *work_size) {
    *work_size = 0;
    for (SpreadStage stage = 0; stage < STAGE_COUNT; stage++) {
        skfft_problem problem;
        if (!stage_problem(spread, stage, part, &problem))
            continue;
        problem.device = member->which;
        problem.caller_work_area = true;
        size_t bytes = 0;
        TRY(plans ? skfft_plan_create(&plans[stage], &problem) : skfft_estimate(&bytes, &problem));
        *work_size = max64((int64_t)*work_size, (int64_t)(plans ? skfft_work_size(plans[stage]) : bytes));
    }
    *work_size += several_staging_bytes(spread, part);
    return SKFFT_OK;
}

static mufftResult estimate(const Handle *handle, const Transform *transform, size_t *work_size) {
    const Team *team = &several_of(handle)->team;
    Spread spread;
    REQUIRE(spread_of(transform, team->count, &spread));
    for (int i = 0; i < team->count; i++)
        REQUIRE(planning_result(plan_stages(&spread, &team->members[i], i, NULL, &work_size[i])));
    return MUFFT_SUCCESS;
}

static skfft_status upload(const Member *member, const Table *table, void *entries, void **memory) {
    const Device *device = &member->device;
    TRY(table_fill(table, entries, NULL));
    TRY(device->engine->allocate(device, memory, table_bytes(table)));
    TRY(device->engine->copy(device, *memory, entries, table_bytes(table), member->stream));
    return device->engine->synchronize(device, member->stream);
}

static skfft_status make_twiddles(const Member *member, Table table, void **memory) {
    void *entries = malloc(table_bytes(&table));
    if (!entries)
        return fail(SKFFT_OUT_OF_MEMORY, "out of host memory for twiddles; free some and try again");
    skfft_status status = upload(member, &table, entries, memory);
    free(entries);
    return status;
}

static skfft_status make_part(Several *several, int index, bool caller_work_area, size_t *work_size) {
    const Member *member = &several->team.members[index];
    Part *part = &several->parts[index];
    TRY(plan_stages(&several->spread, member, index, part->plans, work_size));
    for (int inverse = 0; part->plans[TWIDDLES] && inverse < 2; inverse++)
        for (int side = 0; side < 2; side++)
            TRY(make_twiddles(member, stage_twiddles(&several->spread, index, side, inverse),
                              &part->twiddles[inverse][side]));
    if (caller_work_area || *work_size == 0)
        return SKFFT_OK;
    TRY(member->device.engine->allocate(&member->device, &part->own_area, *work_size));
    part->area = part->own_area;
    return SKFFT_OK;
}

static void release_memory(const Device *device, void *memory) {
    if (memory)
        device->engine->release(device, memory);
}

static void unmake(Several *several) {
    for (int i = 0; i < several->team.count; i++) {
        const Device *device = &several->team.members[i].device;
        Part *part = &several->parts[i];
        for (SpreadStage stage = 0; stage < STAGE_COUNT; stage++)
            skfft_plan_destroy(part->plans[stage]);
        for (int table = 0; table < 4; table++)
            release_memory(device, part->twiddles[table / 2][table % 2]);
        release_memory(device, part->own_area);
        *part = (Part){0};
    }
}

static mufftResult make(Handle *handle, size_t *work_size) {
    Several *several = several_of(handle);
    REQUIRE(spread_of(&handle->transform, several->team.count, &several->spread));
    skfft_status status = SKFFT_OK;
    for (int i = 0; status == SKFFT_OK && i < several->team.count; i++)
        status = make_part(several, i, handle->caller_work_area, &work_size[i]);
    if (status != SKFFT_OK)
        unmake(several);
    return planning_result(status);
}

static mufftResult execute(const Handle *handle, void *in, void *out, skfft_direction direction) {
    (void)handle, (void)in, (void)out, (void)direction;
    return refuse(MUFFT_INTERNAL_ERROR, "a plan for several devices runs through XtExecDescriptor");
}

static void destroy(Several *several) {
    unmake(several);
    team_close(&several->team);
    free(several);
}

static void release(Handle *handle) {
    destroy(several_of(handle));
}

static const Runner several_runner = {estimate, make, execute, release};

Several *several_of(const Handle *handle) {
    return handle->runner == &several_runner ? handle->state : NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is muFFT's and cuFFT's
mufftResult mufftXtSetGPUs(mufftHandle plan, int nGPUs, int *whichGPUs) {
    Handle *handle;
    REQUIRE(find_empty(plan, &handle));
    REQUIRE_POINTER(whichGPUs);
    if (nGPUs < 2 || nGPUs > MAX_PARTS)
        return refuse(MUFFT_INVALID_VALUE, "nGPUs is %d: it must be from 2 to %d", nGPUs, MAX_PARTS);
    if (handle->runner != &plain_runner && !several_of(handle))
        return refuse(MUFFT_NOT_SUPPORTED, "a plan with callbacks runs on one device");
    Several *several = malloc(sizeof *several);
    if (!several)
        return refuse(MUFFT_ALLOC_FAILED, "out of host memory for a handle");
    *several = (Several){.lock = PTHREAD_MUTEX_INITIALIZER};
    skfft_status status = team_open(&several->team, nGPUs, whichGPUs);
    if (status != SKFFT_OK) {
        destroy(several);
        return status == SKFFT_NO_DEVICE
                   ? refuse(MUFFT_INVALID_DEVICE, "whichGPUs lists a device that is not there")
                   : planning_result(status);
    }
    handle->runner->release(handle);
    handle->runner = &several_runner;
    handle->state = several;
    handle->device_count = nGPUs;
    return MUFFT_SUCCESS;
}

mufftResult mufftXtSetWorkArea(mufftHandle plan, void **workArea) {
    Handle *handle;
    REQUIRE(find_handle(plan, &handle));
    REQUIRE_POINTER(workArea);
    Several *several = several_of(handle);
    if (!several)
        return mufftSetWorkArea(plan, workArea[0]);
    int64_t alignment =
        handle->planned && several->spread.kind != SPREAD_BATCH ? spread_complex_bytes(&several->spread) : 1;
    for (int i = 0; i < several->team.count; i++)
        if ((uintptr_t)workArea[i] % alignment)
            return refuse(MUFFT_INVALID_VALUE, "work area %d is not aligned to the plan's complex numbers",
                          i);
    for (int i = 0; i < several->team.count; i++) {
        Part *part = &several->parts[i];
        release_memory(&several->team.members[i].device, part->own_area);
        part->own_area = NULL;
        part->area = workArea[i];
    }
    return MUFFT_SUCCESS;
}

mufftResult mufftXtQueryPlan(mufftHandle plan, void *queryStruct, mufftXtQueryType queryType) {
    Handle *handle;
    REQUIRE(find_planned(plan, &handle));
    REQUIRE_POINTER(queryStruct);
    if (queryType != MUFFT_QUERY_1D_FACTORS)
        return refuse(MUFFT_INVALID_VALUE, "query type %d is unknown", queryType);
    const Several *several = several_of(handle);
    if (!several || several->spread.kind != SPREAD_LINE)
        return refuse(MUFFT_INVALID_PLAN, "only a single 1D transform on several devices has factors");
    const Spread *spread = &several->spread;
    int64_t substring = spread->columns / spread->strings, string = substring * spread->rows;
    *(mufftXt1dFactors *)queryStruct = (mufftXt1dFactors){
        .size = spread->rows * spread->columns,
        .stringCount = spread->strings,
        .stringLength = string,
        .substringLength = substring,
        .factor1 = spread->columns,
        .factor2 = spread->rows,
        .stringMask = string - 1,
        .substringMask = substring - 1,
        .factor1Mask = spread->columns - 1,
        .factor2Mask = spread->rows - 1,
        .stringShift = __builtin_ctzll(string),
        .substringShift = __builtin_ctzll(substring),
        .factor1Shift = __builtin_ctzll(spread->columns),
        .factor2Shift = __builtin_ctzll(spread->rows),
    };
    return MUFFT_SUCCESS;
}

// Running a plan. Nothing here allocates, unless the input has to be copied out of the output's way.
#include "api/api.h"
#include "support/error.h"

typedef struct {
    const skfft_plan *plan;
    const Variant *variant;
    char *work_area;
    Run run;
} Execution;

// A short transform takes no longer than these checks and a few jumps, so the usual path runs straight.
#define USUAL static inline __attribute__((always_inline))
#define UNUSUAL static __attribute__((noinline))
#define RARELY(condition) __builtin_expect(!!(condition), false)

static bool overlap(const void *a, Span span_a, const void *b, Span span_b) {
    int64_t distance = (int64_t)((uintptr_t)b - (uintptr_t)a);
    return distance < span_a.high - span_b.low && distance > span_a.low - span_b.high;
}

USUAL bool overlaps_output(const Execution *execution, Buffer buffer) {
    const Span *spans = execution->variant->spans;
    return overlap(execution->run.buffers[buffer], spans[buffer], execution->run.buffers[BUFFER_OUT],
                   spans[BUFFER_OUT]);
}

USUAL skfft_status check_buffer(const Execution *execution, Buffer buffer) {
    const char *pointer = execution->run.buffers[buffer];
    unsigned alignment = execution->variant->alignment[buffer];
    if (!pointer)
        return refuse_null(buffer_name(buffer));
    if ((uintptr_t)pointer & (alignment - 1))
        return fail(SKFFT_INVALID_ARGUMENT, "%s is at %p; align it to a multiple of %u bytes",
                    buffer_name(buffer), (const void *)pointer, alignment);
    Span work = {0, (int64_t)execution->plan->work_bytes};
    if (RARELY(execution->work_area) &&
        overlap(pointer, execution->variant->spans[buffer], execution->work_area, work))
        return fail(SKFFT_INVALID_ARGUMENT, "work_area overlaps %s; give it %zu bytes of its own",
                    buffer_name(buffer), execution->plan->work_bytes);
    return SKFFT_OK;
}

// The multipliers and the filter.
UNUSUAL skfft_status check_operands(const Execution *execution) {
    for (int buffer = BUFFER_OUT + 1; buffer < PROBLEM_BUFFERS; buffer++) {
        bool is_planned = execution->variant->alignment[buffer];
        if (!is_planned && execution->run.buffers[buffer])
            return fail(SKFFT_INVALID_ARGUMENT,
                        "%s is given, but the plan has none; set it in the problem too", buffer_name(buffer));
        if (!is_planned)
            continue;
        TRY(check_buffer(execution, buffer));
        if (overlaps_output(execution, buffer))
            return fail(SKFFT_INVALID_ARGUMENT, "%s lies within the output; give it memory of its own",
                        buffer_name(buffer));
    }
    return SKFFT_OK;
}

USUAL skfft_status check_call(const Execution *execution, skfft_direction direction) {
    const skfft_plan *plan = execution->plan;
    if (direction < SKFFT_FORWARD || direction > SKFFT_INVERSE)
        return fail(SKFFT_INVALID_ARGUMENT, "direction is %d; use SKFFT_FORWARD, SKFFT_INVERSE or 0",
                    direction);
    if (RARELY(execution->run.inverse != plan->inverse) && !plan->reversible)
        return fail(SKFFT_INVALID_ARGUMENT,
                    "direction is not the problem's, and only a C2C Fourier transform "
                    "with no filter runs both ways; make a second plan");
    if (RARELY(plan->work_bytes) && !plan->work_area && !execution->work_area)
        return fail(SKFFT_INVALID_ARGUMENT,
                    "work_area is NULL, but the problem set caller_work_area; pass one of %zu bytes",
                    plan->work_bytes);
    TRY(check_buffer(execution, BUFFER_IN));
    TRY(check_buffer(execution, BUFFER_OUT));
    uintptr_t operands = 0;
    for (int buffer = BUFFER_OUT + 1; buffer < PROBLEM_BUFFERS; buffer++)
        operands |= execution->variant->alignment[buffer] | (uintptr_t)execution->run.buffers[buffer];
    return RARELY(operands) ? check_operands(execution) : SKFFT_OK;
}

USUAL skfft_status run_pipeline(Execution *execution, const Pipeline *pipeline) {
    const Device *device = &execution->plan->device;
    Run *run = &execution->run;
    if (RARELY(execution->work_area)) {
        char *aligned = execution->work_area + -(uintptr_t)execution->work_area % WORK_ALIGNMENT;
        run->buffers[BUFFER_TEMPORARY] = aligned;
        run->buffers[BUFFER_SCRATCH] = aligned + pipeline->temporary_bytes;
    }
    for (int i = 0; i < pipeline->lowered.count; i++)
        if (pipeline->tasks[i])
            TRY(device->engine->run(device, pipeline->tasks[i], run));
    return SKFFT_OK;
}

UNUSUAL skfft_status run_loop(const Execution *execution, int depth);

USUAL skfft_status run_slices(Execution *execution, int depth) {
    const Variant *variant = execution->variant;
    return RARELY(depth < variant->loop_count) ? run_loop(execution, depth)
                                               : run_pipeline(execution, &variant->slice);
}

UNUSUAL skfft_status run_loop(const Execution *execution, int depth) {
    const Variant *variant = execution->variant;
    const Loop *loop = &variant->loops[depth];
    bool has_remainder = depth == variant->loop_count - 1 && variant->remainder.lowered.count > 0;
    Execution slice = *execution;
    for (int64_t i = 0; i < loop->count + has_remainder; i++) {
        for (int buffer = 0; buffer < PROBLEM_BUFFERS; buffer++)
            if (slice.run.buffers[buffer])
                slice.run.buffers[buffer] = execution->run.buffers[buffer] + i * loop->step[buffer];
        TRY(i < loop->count ? run_slices(&slice, depth + 1) : run_pipeline(&slice, &variant->remainder));
    }
    return SKFFT_OK;
}

UNUSUAL skfft_status run_in_own_area(Execution *execution) {
    const skfft_plan *plan = execution->plan;
    const Device *device = &plan->device;
    void *area = plan->work_area;
    TRY(device->engine->enter(device, plan->turnstile, execution->run.stream, &area, plan->work_bytes));
    execution->work_area = area;
    skfft_status status = run_slices(execution, 0);
    skfft_status left = device->engine->leave(device, plan->turnstile, execution->run.stream);
    return status != SKFFT_OK ? status : left;
}

USUAL skfft_status run_with_work_area(Execution *execution) {
    bool lacks_area = execution->variant->work_bytes && !execution->work_area;
    return RARELY(lacks_area) ? run_in_own_area(execution) : run_slices(execution, 0);
}

UNUSUAL skfft_status run_from_copy(Execution *execution) {
    const Device *device = &execution->plan->device;
    if (execution->plan->callbacks.of[BUFFER_IN])
        return fail(SKFFT_UNSUPPORTED, "with a load callback, input and output may share memory only if "
                                       "their layouts agree; run out of place");
    Span span = execution->variant->spans[BUFFER_IN];
    size_t bytes = span.high - span.low;
    void *copy = NULL;
    TRY(device->engine->borrow(device, &copy, bytes, execution->run.stream));
    skfft_status status = device->engine->copy(device, copy, execution->run.buffers[BUFFER_IN] + span.low,
                                               bytes, execution->run.stream);
    execution->run.buffers[BUFFER_IN] = (char *)copy - span.low;
    if (status == SKFFT_OK)
        status = run_with_work_area(execution);
    skfft_status given_back = device->engine->give_back(device, copy, execution->run.stream);
    return status != SKFFT_OK ? status : given_back;
}

skfft_status skfft_execute_sized(const skfft_plan *plan, const void *in, void *out, const skfft_call *call,
                                 size_t call_size) {
    if (!plan)
        return refuse_null("plan");
    static const skfft_call defaults = {0};
    skfft_call resized;
    if (!call) {
        call = &defaults;
    } else if (RARELY(call_size != sizeof *call)) {
        TRY(read_sized(&resized, sizeof resized, call, call_size, "call"));
        call = &resized;
    }
    // Every field is named, which spares clearing the struct first.
    Execution execution = {
        .plan = plan,
        .variant = in == out ? plan->together : plan->apart,
        .work_area = RARELY(plan->work_bytes) ? call->work_area : NULL,
        .run = {.buffers = {(char *)in, out, (char *)call->in_multiplier, (char *)call->out_multiplier,
                            (char *)call->filter, [BUFFER_TEMPORARY] = NULL, [BUFFER_SCRATCH] = NULL,
                            [BUFFER_IN_ORIGIN] = (char *)in, [BUFFER_OUT_ORIGIN] = out},
                .stream = call->stream,
                .inverse = call->direction ? call->direction == SKFFT_INVERSE : plan->inverse},
    };
    TRY(check_call(&execution, call->direction));
    bool input_is_safe = in == out ? execution.variant->in_place : !overlaps_output(&execution, BUFFER_IN);
    return RARELY(!input_is_safe) ? run_from_copy(&execution) : run_with_work_area(&execution);
}

// The XtExecDescriptor calls.
#include "classic/several/several.h"

#include "support/error.h"

enum {
    NATURAL = MUFFT_XT_FORMAT_INPLACE,
    SHUFFLED = MUFFT_XT_FORMAT_INPLACE_SHUFFLED,
    INPUT_SHUFFLED = MUFFT_XT_FORMAT_1D_INPUT_SHUFFLED,
};

typedef struct {
    const Several *several;
    skfft_direction direction;
    void *areas[MAX_PARTS];
} Execution;

static skfft_status run_stage(const Execution *execution, SpreadStage stage, void *const *out,
                              void *const *in) {
    const Several *several = execution->several;
    for (int i = 0; i < several->team.count; i++) {
        const Part *part = &several->parts[i];
        skfft_call call = {.stream = several->team.members[i].stream, .direction = execution->direction};
        if (part->area)
            call.work_area = (char *)part->area + several_staging_bytes(&several->spread, i);
        if (stage == TWIDDLES) {
            call.in_multiplier = part->twiddles[execution->direction == SKFFT_INVERSE][0];
            call.out_multiplier = part->twiddles[execution->direction == SKFFT_INVERSE][1];
            call.direction = SKFFT_DEFAULT_DIRECTION;
        }
        if (part->plans[stage])
            TRY(skfft_execute(part->plans[stage], in[i], out[i], &call));
    }
    return SKFFT_OK;
}

static skfft_status redeal(const Execution *execution, void *const *to, int to_format, void *const *from,
                           int from_format) {
    const Spread *spread = &execution->several->spread;
    return team_redeal(&execution->several->team,
                       &(Dealt){spread_deal(spread, to_format, from_format), to, false},
                       &(Dealt){spread_deal(spread, from_format, to_format), from, false});
}

static skfft_status run_slabs(const Execution *execution, void *const *data, bool is_shuffled) {
    TRY(run_stage(execution, is_shuffled ? COLUMNS_FIRST : ROWS_FIRST, execution->areas, data));
    TRY(redeal(execution, data, is_shuffled ? NATURAL : SHUFFLED, execution->areas,
               is_shuffled ? SHUFFLED : NATURAL));
    return run_stage(execution, is_shuffled ? ROWS_LAST : COLUMNS_LAST, data, data);
}

// The data goes back and forth between the descriptor and the work areas, and ends in the descriptor.
static skfft_status run_line(const Execution *execution, void *const *data, bool is_dealt) {
    void *const *dealt = is_dealt ? data : execution->areas;
    void *const *rows = is_dealt ? execution->areas : data;
    if (!is_dealt)
        TRY(redeal(execution, dealt, INPUT_SHUFFLED, data, NATURAL));
    TRY(run_stage(execution, ROWS_FIRST, rows, dealt));
    TRY(run_stage(execution, TWIDDLES, rows, rows));
    TRY(redeal(execution, dealt, SHUFFLED, rows, NATURAL));
    return run_stage(execution, COLUMNS_LAST, data, dealt);
}

static skfft_status run(const Execution *execution, const musaLibXtDesc *input, musaLibXtDesc *output) {
    void *const *data = output->descriptor->data;
    int format = input->subFormat;
    switch (execution->several->spread.kind) {
    case SPREAD_BATCH:
        return run_stage(execution, ROWS_FIRST, data, input->descriptor->data);
    case SPREAD_LINE:
        TRY(run_line(execution, data, format == INPUT_SHUFFLED));
        break;
    case SPREAD_SLABS:
        TRY(run_slabs(execution, data, format == SHUFFLED));
    }
    output->subFormat = format == SHUFFLED ? NATURAL : SHUFFLED;
    return SKFFT_OK;
}

// A real batch has padded rows in place and packed ones out of place, and its format says which it holds.
static mufftResult check_batch(const Several *several, const musaLibXtDesc *input,
                               const musaLibXtDesc *output, bool in_place) {
    const Spread *spread = &several->spread;
    bool is_forward = spread->problem.kind == SKFFT_R2C;
    bool is_padded = (is_forward ? input : output)->subFormat == NATURAL;
    Spacing packed = is_forward ? spread->input : spread->output;
    if (spread->problem.kind != SKFFT_C2C && packed.distance != spread->in_place.distance &&
        is_padded != in_place)
        return refuse(MUFFT_EXEC_FAILED,
                      "real data has the format INPLACE in place, and INPUT or OUTPUT out of place");
    REQUIRE(several_check_descriptor(several, "input", input, in_place ? NATURAL : MUFFT_XT_FORMAT_INPUT));
    return several_check_descriptor(several, "output", output, in_place ? NATURAL : MUFFT_XT_FORMAT_OUTPUT);
}

static mufftResult check_call(const Handle *handle, const musaLibXtDesc *input, const musaLibXtDesc *output) {
    const Several *several = several_of(handle);
    REQUIRE_POINTER(input->descriptor);
    REQUIRE_POINTER(output->descriptor);
    for (int i = 0; i < several->team.count; i++)
        if (handle->work_sizes[i] && !several->parts[i].area)
            return refuse(MUFFT_NO_WORKSPACE,
                          "device %d of the list needs a work area of %zu bytes: call XtSetWorkArea", i,
                          handle->work_sizes[i]);
    int shared_parts = 0, parts = 0;
    for (int i = 0; i < several->team.count; i++) {
        parts += several->parts[i].plans[ROWS_FIRST] || several->spread.kind != SPREAD_BATCH;
        shared_parts += i < parts && input->descriptor->data[i] == output->descriptor->data[i];
    }
    if (shared_parts != parts && (shared_parts > 0 || several->spread.kind != SPREAD_BATCH))
        return refuse(MUFFT_EXEC_FAILED, "only a batch runs out of place, and then on every device");
    if (several->spread.kind == SPREAD_BATCH)
        return check_batch(several, input, output, shared_parts > 0);
    REQUIRE(several_check_descriptor(several, "input", input, input->subFormat));
    if (!stage_can_start(&several->spread, input->subFormat == SHUFFLED))
        return refuse(MUFFT_INVALID_TYPE,
                      "this transform cannot start from format %d: 1D and 2D R2C ones need "
                      "natural order, and 2D C2R ones INPLACE_SHUFFLED",
                      input->subFormat);
    return MUFFT_SUCCESS;
}

mufftResult mufftXtExecDescriptor(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output,
                                  int direction) {
    Handle *handle;
    REQUIRE(find_planned(plan, &handle));
    REQUIRE_POINTER(input);
    REQUIRE_POINTER(output);
    Several *several = several_of(handle);
    if (!several)
        return refuse(MUFFT_EXEC_FAILED, "descriptors need a plan for several devices: call XtSetGPUs first");
    Execution execution = {.several = several};
    REQUIRE(read_direction(handle, direction, &execution.direction));
    REQUIRE(check_call(handle, input, output));
    for (int i = 0; i < several->team.count; i++)
        execution.areas[i] = several->parts[i].area;
    pthread_mutex_lock(&several->lock);
    skfft_status status = team_begin(&several->team, handle->stream);
    if (status == SKFFT_OK)
        status = run(&execution, input, output);
    status = team_end(&several->team, handle->stream, status);
    pthread_mutex_unlock(&several->lock);
    return execution_result(status);
}

static mufftResult execute_as(mufftType type, mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output,
                              int direction) {
    Handle *handle;
    REQUIRE(find_planned(plan, &handle));
    REQUIRE(check_type(handle, type));
    return mufftXtExecDescriptor(plan, input, output, direction);
}

mufftResult mufftXtExecDescriptorC2C(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output,
                                     int direction) {
    return execute_as(MUFFT_C2C, plan, input, output, direction);
}

mufftResult mufftXtExecDescriptorR2C(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output) {
    return execute_as(MUFFT_R2C, plan, input, output, MUFFT_FORWARD);
}

mufftResult mufftXtExecDescriptorC2R(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output) {
    return execute_as(MUFFT_C2R, plan, input, output, MUFFT_INVERSE);
}

mufftResult mufftXtExecDescriptorZ2Z(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output,
                                     int direction) {
    return execute_as(MUFFT_Z2Z, plan, input, output, direction);
}

mufftResult mufftXtExecDescriptorD2Z(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output) {
    return execute_as(MUFFT_D2Z, plan, input, output, MUFFT_FORWARD);
}

mufftResult mufftXtExecDescriptorZ2D(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output) {
    return execute_as(MUFFT_Z2D, plan, input, output, MUFFT_INVERSE);
}

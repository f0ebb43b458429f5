// A plan in words.
#include "api/api.h"
#include "problem/words.h"
#include "support/error.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    const skfft_plan *plan;
    bool with_code;
    Text text;
} Description;

static const char *place_name(Buffer buffer, bool is_shelf) {
    return is_shelf ? "shelf" : buffer == BUFFER_TEMPORARY ? "temporary" : buffer_name(buffer);
}

static void describe_steps(Text *text, const char *title, const Side *side, bool outwards) {
    static const char *const NAMES[] = {
        [STEP_LIMIT] = "limit", [STEP_FOLD] = "fold",           [STEP_PAIR] = "pair",
        [STEP_WEIGH] = "weigh", [STEP_REAL] = "real",           [STEP_MULTIPLY] = "multiply",
        [STEP_SCALE] = "scale", [STEP_CONJUGATE] = "conjugate", [STEP_DIRECTION] = "direction",
        [STEP_POWER] = "power", [STEP_MAGNITUDE] = "magnitude",
    };
    for (int i = 0; i < side->step_count; i++)
        text_add(text, "%s %s", i ? "," : title,
                 NAMES[side->steps[outwards ? i : side->step_count - 1 - i].kind]);
}

// Batch axes are in brackets.
static void describe_job(Text *text, const Pipeline *pipeline, int number) {
    const Job *job = &pipeline->lowered.jobs[number];
    static const char *const KINDS[] = {
        [JOB_FORWARD] = "forward", [JOB_BACKWARD] = "backward", [JOB_CONVOLVE] = "convolve"};
    text_add(text, "%s%s", job->real_axis < 0 ? "" : "real ", job->transformed ? KINDS[job->kind] : "copy");
    for (int i = 0; i < job->rank; i++)
        text_add(text, has_axis(job->transformed, i) ? "%s%" PRId64 : "%s[%" PRId64 "]", i ? "x" : " ",
                 job->length[i]);
    text_add(text, ", %s to %s",
             place_name(job->in.view.buffer, number > 0 && ends_on_shelf(pipeline, number - 1)),
             place_name(job->out.view.buffer, ends_on_shelf(pipeline, number)));
    describe_steps(text, "; on load", &job->in, false);
    describe_steps(text, "; on store", &job->out, true);
    text_add(text, "\n");
}

static void describe_pipeline(Description *description, const Pipeline *pipeline) {
    const Device *device = &description->plan->device;
    Text *text = &description->text;
    for (int i = 0; i < pipeline->lowered.count; i++) {
        text_add(text, "job %d: ", i + 1);
        describe_job(text, pipeline, i);
        if (pipeline->tasks[i])
            device->engine->describe(device, pipeline->tasks[i], text, description->with_code);
        if (text->chars[text->length - 1] != '\n')
            text_add(text, "\n");
    }
}

static void describe_variant(Description *description, const Variant *variant, bool for_one_pointer) {
    Text *text = &description->text;
    if (for_one_pointer && !variant->in_place)
        text_add(text, "the two layouts differ, so each call first copies its input\n");
    int64_t slices = 1;
    for (int i = 0; i < variant->loop_count; i++)
        slices *= variant->loops[i].count;
    if (variant->loop_count)
        text_add(text, "%" PRId64 " slices of the batch, each:\n", slices);
    describe_pipeline(description, &variant->slice);
    if (variant->remainder.lowered.count)
        text_add(text, "the remainder:\n");
    describe_pipeline(description, &variant->remainder);
}

static skfft_status describe_plan(void *context) {
    Description *description = context;
    const skfft_plan *plan = description->plan;
    Text *text = &description->text;
    size_t capacity = problem_format(NULL, 0, &plan->problem) + 1;
    char *problem = ARENA_NEW(text->arena, char, capacity);
    problem_format(problem, capacity, &plan->problem);
    text_add(text, "%s, on the %s, with a work area of %zu bytes\n", problem,
             plan->device.engine == &cpu_engine ? "CPU" : "GPU", plan->work_bytes);
    describe_variant(description, plan->apart, plan->problem.placement == SKFFT_IN_PLACE);
    if (plan->together != plan->apart) {
        text_add(text, "in place:\n");
        describe_variant(description, plan->together, true);
    }
    return SKFFT_OK;
}

size_t skfft_describe(char *text, size_t capacity, const skfft_plan *plan, bool with_code) {
    Arena arena = {0};
    Description description = {plan, with_code, {.arena = &arena}};
    skfft_status status = plan ? arena_run(&arena, describe_plan, &description) : refuse_null("plan");
    int length = snprintf(text, text ? capacity : 0, "%s", status == SKFFT_OK ? description.text.chars : "");
    arena_release(&arena);
    return (size_t)length;
}

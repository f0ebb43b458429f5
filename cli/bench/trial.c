#include "bench/trial.h"
#include "check/compare.h"
#include "check/reference.h"
#include <stdlib.h>

// In multiples of the promised error. A few samples estimate the L2 error only roughly, peers are
// not held to our promise, and the worst of a billion outputs is far from the typical one.
enum { SAMPLE_ALLOWANCE = 4, PEER_ALLOWANCE = 50, SINGLE_OUTPUT_ALLOWANCE = 100 };

static int64_t origin(const Array *a, const Array *b) {
    enum { ALIGNMENT = 256 };
    return (most(bytes_below(a), bytes_below(b)) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

int64_t trial_bytes(const Layout *layout) {
    const Array *in = &layout->arrays[IN], *out = &layout->arrays[OUT];
    return most(origin(in, out) + most(span_bytes(in), span_bytes(out)), bytes_moved(layout) / 2);
}

static char *lowest_address(const Trial *trial, Role role) {
    return trial->pointers[role] - bytes_below(&trial->layout.arrays[role]);
}

static bool fill(const Trial *trial, Role role) {
    const Array *array = &trial->layout.arrays[role];
    return rig_fill_with_noise(trial->rig, lowest_address(trial, role), array->type,
                               array->span * array->parts);
}

// The first output, the last, and a random one from each of equal stretches between them.
static void choose_samples(Trial *trial, int64_t budget) {
    enum { MIN_SAMPLES = 4 };
    const skfft_problem *p = &trial->layout.problem;
    const Array *out = &trial->layout.arrays[OUT];
    int count = (int)least(most(budget / index_count(p->shape, p->axes), MIN_SAMPLES), MAX_SAMPLES);
    int64_t outputs = element_count(out);
    Random random = {outputs};
    for (int i = 0; i < count; i++) {
        int64_t between = (int64_t)((i - 1 + random_fraction(&random)) / (count - 2) * (outputs - 1));
        set_index(&trial->samples[i], out->shape, (1U << p->rank) - 1,
                  i == 0           ? 0
                  : i == count - 1 ? outputs - 1
                                   : between);
    }
    trial->sample_count = count;
}

static void sum_samples(Trial *trial) {
    enum { POINTS = 1 << 23 }; // summed in about 50 ms on one core
    const Layout *layout = &trial->layout;
    choose_samples(trial, POINTS);
    for (int i = 0; i < trial->sample_count; i++)
        trial->wanted[i] = direct_sum(layout, &trial->samples[i]);
    // Each number of the noise has variance 1/3.
    double points = (double)index_count(layout->problem.shape, layout->problem.axes);
    trial->typical = fabs((double)layout_gain(layout)) * sqrt(points * layout->arrays[IN].parts / 3);
}

static void transform_samples(Trial *trial) {
    enum { POINTS = 1 << 19 }; // transformed in about half a second on one core
    choose_samples(trial, POINTS);
    Reference reference = reference_create(&trial->layout);
    double typical = 0;
#pragma omp parallel for num_threads(reference_threads) reduction(+ : typical)
    for (int i = 0; i < trial->sample_count; i++) {
        Member member = reference_member(&reference, &trial->samples[i]);
        trial->wanted[i] = reference_output(&reference, &member, &trial->samples[i]);
        typical += (double)member.typical / trial->sample_count;
        member_destroy(&member);
    }
    trial->typical = sqrt(typical);
    reference_destroy(&reference);
}

bool trial_begin(Trial *trial, Rig *rig, const skfft_problem *problem) {
    *trial = (Trial){.rig = rig};
    Layout *layout = &trial->layout;
    if (!layout_create(layout, problem, false) || !rig_reserve(rig, &rig->baseline, trial_bytes(layout)))
        return false;
    for (Role role = IN; role < ARRAY_COUNT; role++) {
        Array *array = &layout->arrays[role];
        if (!array->parts)
            continue;
        int64_t start =
            role <= OUT ? origin(&layout->arrays[IN], &layout->arrays[OUT]) : origin(array, array);
        if (!rig_reserve(rig, &rig->arrays[role],
                         role <= OUT ? trial_bytes(layout) : start + span_bytes(array)))
            return false;
        trial->pointers[role] = rig->arrays[role].memory + start;
        array->values = noise_pool(array->type);
        array->is_noise = true;
        if (role > OUT && !fill(trial, role))
            return false;
    }
    if (is_in_place(layout))
        trial->pointers[IN] = trial->pointers[OUT];
    if (is_fourier(layout) && !has_fused_steps(layout))
        sum_samples(trial);
    else
        transform_samples(trial);
    return true;
}

static bool run_skipper(const Trial *trial, void *plan) {
    skfft_call call = {.stream = trial->rig->stream,
                       .work_area = trial->rig->work.memory,
                       .in_multiplier = trial->pointers[IN_MULTIPLIER],
                       .out_multiplier = trial->pointers[OUT_MULTIPLIER],
                       .filter = trial->pointers[FILTER]};
    return succeeded(skfft_execute(plan, trial->pointers[IN], trial->pointers[OUT], &call));
}

skfft_status trial_plan(const Trial *trial, Contender *contender) {
    skfft_problem problem = trial->layout.problem;
    problem.caller_work_area = true;
    skfft_plan *plan = NULL;
    double start = seconds_now();
    skfft_status status = skfft_plan_create(&plan, &problem);
    *contender = (Contender){"Skipper", run_skipper, plan, .first_seconds = seconds_now() - start};
    if (!succeeded(status))
        return status;
    return rig_reserve(trial->rig, &trial->rig->work, (int64_t)skfft_work_size(plan)) ? SKFFT_OK
                                                                                      : SKFFT_OUT_OF_MEMORY;
}

// The plan is the number of bytes.
static bool run_copy(const Trial *trial, void *plan) {
    const Rig *rig = trial->rig;
    return rig_copy(rig, rig->arrays[OUT].memory, rig->arrays[IN].memory, (intptr_t)plan);
}

Contender copy_contender(const Trial *trial) {
    enum { ALIGNMENT = 16 }; // a ragged end would slow the copy
    int64_t bytes = bytes_moved(&trial->layout) / 2;
    return (Contender){"copy", run_copy,
                       (void *)(intptr_t)(bytes < ALIGNMENT ? bytes : bytes / ALIGNMENT * ALIGNMENT),
                       .error = 0};
}

static bool is_dense(const Array *array) {
    return array->span == element_count(array);
}

// Runs on fresh input. Unless there are gaps, which must match, the output's poison differs from
// the baseline's, so that an element that nobody writes shows.
static bool run_afresh(const Trial *trial, const Contender *contender, double *seconds) {
    const Array *out = &trial->layout.arrays[OUT];
    int poison = trial->baseline_name && is_dense(out) ? 0xfe : 0xff;
    if (!rig_set(trial->rig, lowest_address(trial, OUT), poison, span_bytes(out)) || !fill(trial, IN) ||
        !rig_wait(trial->rig))
        return false;
    double start = seconds_now();
    bool ok = contender->run(trial, contender->plan) && rig_wait(trial->rig);
    *seconds += seconds_now() - start;
    return ok;
}

static bool samples_match(const Trial *trial, Contender *contender, int allowance) {
    const Rig *rig = trial->rig;
    const Array *out = &trial->layout.arrays[OUT];
    double error = 0, size = 0, worst = -1;
    int worst_sample = 0;
    Complex found[MAX_SAMPLES] = {0};
    for (int i = 0; i < trial->sample_count; i++) {
        double element[2];
        const char *from =
            lowest_address(trial, OUT) + element_place(out, &trial->samples[i]) * element_bytes(out);
        if (!succeeded(skfft_copy(rig->info.device, element, from, element_bytes(out), rig->stream)) ||
            !rig_wait(rig))
            return false;
        found[i] = read_element(&(Array){.type = out->type, .parts = out->parts, .values = element}, 0);
        double miss = isnan(squared(found[i])) ? INFINITY : (double)squared(found[i] - trial->wanted[i]);
        error += miss;
        size += (double)squared(trial->wanted[i]);
        worst_sample = miss > worst ? i : worst_sample;
        worst = fmax(worst, miss);
    }
    contender->error = sqrt(error / fmax(size, trial->sample_count * trial->typical * trial->typical));
    Complex is = found[worst_sample], wanted = trial->wanted[worst_sample];
    return contender->error <= allowance * error_limit(&trial->layout) ||
           FAIL("error %.2g; out%s is %.9Lg%+.9Lgi and should be %.9Lg%+.9Lgi", contender->error,
                index_text(&trial->samples[worst_sample], out->rank), creall(is), cimagl(is), creall(wanted),
                cimagl(wanted));
}

// Replaces the samples' estimate of the error.
static bool all_match(const Trial *trial, Contender *contender, bool is_held_to_promise) {
    if (!trial->compares_all)
        return true;
    const Rig *rig = trial->rig;
    int64_t bytes = span_bytes(&trial->layout.arrays[OUT]);
    void *output = allocate(bytes, 1);
    contender->error = 0;
    bool ok =
        succeeded(skfft_copy(rig->info.device, output, lowest_address(trial, OUT), bytes, rig->stream)) &&
        rig_wait(rig) &&
        (matches_reference(&trial->layout, output, &contender->error) || !is_held_to_promise);
    free(output);
    return ok;
}

static bool keep_baseline(Trial *trial, const char *name) {
    trial->baseline_name = name;
    return rig_copy(trial->rig, trial->rig->baseline.memory, lowest_address(trial, OUT),
                    span_bytes(&trial->layout.arrays[OUT]));
}

static bool matches_baseline(const Trial *trial) {
    const Array *out = &trial->layout.arrays[OUT];
    double tolerance = SINGLE_OUTPUT_ALLOWANCE * error_limit(&trial->layout) * trial->typical;
    int64_t first = -1;
    return rig_compare(trial->rig, out->type, lowest_address(trial, OUT), trial->rig->baseline.memory,
                       out->span * out->parts, tolerance, &first) &&
           (first < 0 || FAIL("the samples are right, but element %lld of %lld differs from %s's result",
                              (long long)(first / out->parts), (long long)out->span, trial->baseline_name));
}

bool trial_check(Trial *trial, Contender *contender) {
    if (!run_afresh(trial, contender, &contender->first_seconds) ||
        !samples_match(trial, contender, SAMPLE_ALLOWANCE) || !all_match(trial, contender, true))
        return false;
    if (is_in_place(&trial->layout) && !is_dense(&trial->layout.arrays[OUT]))
        return true; // the gaps held input, and may now hold anything
    double unused = 0;
    return (trial->baseline_name ||
            (keep_baseline(trial, "the first run") && run_afresh(trial, contender, &unused))) &&
           matches_baseline(trial);
}

bool trial_check_peer(Trial *trial, Contender *contender) {
    if (!run_afresh(trial, contender, &contender->first_seconds))
        return false;
    contender->error = NAN;
    // Noise is no real signal's spectrum, and only Skipper says what C2R makes of such input.
    if (trial->layout.problem.kind == SKFFT_C2R)
        return true;
    return samples_match(trial, contender, PEER_ALLOWANCE) && all_match(trial, contender, false) &&
           (trial->baseline_name || !is_dense(&trial->layout.arrays[OUT]) ||
            keep_baseline(trial, contender->name));
}

static bool run_burst(const Trial *trial, const Contender *contender, int64_t burst, int mark) {
    // Without fresh input the data would grow to infinities, which cost a GPU less power. Short runs
    // are timed as a program meets them: warm, and launched onto a queue with no backlog.
    bool loses_input = is_in_place(&trial->layout) || trial->layout.problem.kind == SKFFT_C2R;
    bool ok = (!loses_input || fill(trial, IN)) &&
              (burst == 1 || (contender->run(trial, contender->plan) && rig_wait(trial->rig))) &&
              rig_mark(trial->rig, mark);
    for (int64_t i = 0; ok && i < burst; i++)
        ok = contender->run(trial, contender->plan);
    return ok && rig_mark(trial->rig, mark + 1);
}

// How many runs in a row take long enough for the stopwatch's own cost not to matter.
static bool choose_burst(const Trial *trial, const Contender *contender, int64_t *burst) {
    double enough = trial->rig->is_gpu ? 250e-6 : 2e-3, seconds = 0;
    for (*burst = 1;; *burst = (int64_t)(*burst * fmin(1.2 * enough / seconds, 100)) + 1) {
        if (!run_burst(trial, contender, *burst, 0) || !rig_wait(trial->rig) ||
            !rig_elapsed(trial->rig, 0, &seconds))
            return false;
        if (seconds >= enough)
            return true;
    }
}

bool trial_time(const Trial *trial, Contender **contenders, int count, int repeats) {
    int64_t bursts[MAX_CONTENDERS];
    for (int i = 0; i < count; i++)
        if (!choose_burst(trial, contenders[i], &bursts[i]))
            return false;
    // An untimed run keeps a GPU busy while the first timed one is being launched.
    if (trial->rig->is_gpu && !contenders[0]->run(trial, contenders[0]->plan))
        return false;
    for (int repeat = 0; repeat < repeats; repeat++)
        for (int i = 0; i < count; i++)
            if (!run_burst(trial, contenders[i], bursts[i], 2 * (i * repeats + repeat)))
                return false;
    if (!rig_wait(trial->rig))
        return false;
    for (int i = 0; i < count; i++) {
        double seconds[MAX_REPEATS];
        for (int repeat = 0; repeat < repeats; repeat++)
            if (!rig_elapsed(trial->rig, 2 * (i * repeats + repeat), &seconds[repeat]))
                return false;
        // Other programs only ever slow a CPU, so there the best run is the truest.
        contenders[i]->seconds = quantile(seconds, repeats, trial->rig->is_gpu ? 0.5 : 0) / bursts[i];
    }
    return true;
}

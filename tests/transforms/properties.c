// Checks transforms of any size without a reference transform: shifted impulses must give their
// phase ramps, and noise must come back from a round trip.
// usage: transforms_properties PROBLEM...   Each is a forward Fourier transform with no fused steps.
#include "bench/rig.h"
#include "check/reference.h"
#include "expect.h"

enum { IMPULSES = 3, PROBES = 200 };

typedef struct {
    const char *text;
    Rig *rig;
    Layout layout;
    skfft_plan *forward, *inverse;
    char *signal, *spectrum;
    void *work;
} Pair;

static bool run(const Pair *pair, const skfft_plan *plan, const void *in, void *out) {
    return succeeded(
        skfft_execute(plan, in, out, &(skfft_call){.stream = pair->rig->stream, .work_area = pair->work}));
}

static bool transfer(const Pair *pair, void *to, const void *from, int64_t bytes) {
    return succeeded(skfft_copy(pair->rig->info.device, to, from, bytes, pair->rig->stream)) &&
           rig_wait(pair->rig);
}

// Impulses are in the last member, where offsets are largest: at its start, its end and between.
static bool impulses_give_ramps(const Pair *pair) {
    const Layout *layout = &pair->layout;
    const Array *in = &layout->arrays[IN], *out = &layout->arrays[OUT];
    unsigned axes = layout->problem.axes, all = (1U << in->rank) - 1;
    int64_t points = index_count(in->shape, axes);
    Random random = random_from_text(pair->text);
    Index impulses[IMPULSES] = {0};
    double element[2] = {0};
    write_number(element, in->type, 0, 1);
    bool ok = rig_set(pair->rig, pair->signal, 0, span_bytes(in));
    for (int i = 0; ok && i < IMPULSES; i++) {
        set_index(&impulses[i], in->shape, all, element_count(in) - 1);
        set_index(&impulses[i], in->shape, axes,
                  i == 0   ? 0
                  : i == 1 ? points - 1
                           : random_between(&random, 1, points - 2));
        ok = transfer(pair, pair->signal + element_place(in, &impulses[i]) * element_bytes(in), element,
                      element_bytes(in));
    }
    ok = ok && run(pair, pair->forward, pair->signal, pair->spectrum);
    for (int probe = 0; ok && probe < PROBES; probe++) {
        Index index = impulses[0];
        set_index(&index, out->shape, probe % 2 ? axes : all,
                  probe ? random_between(&random, 0, INT64_MAX - 1) : element_count(out) - 1);
        Index member = index;
        set_index(&member, out->shape, axes, 0);
        Complex wanted = 0;
        for (int i = 0; i < IMPULSES && element_place(in, &member) == element_place(in, &impulses[0]); i++)
            wanted += fourier_term(&layout->problem, &impulses[i], &index);
        ok = transfer(pair, element, pair->spectrum + element_place(out, &index) * element_bytes(out),
                      element_bytes(out));
        Complex found = read_element(&(Array){.type = out->type, .parts = 2, .values = element}, 0);
        ok = ok && (cabsl(found - wanted) <= 4 * IMPULSES * error_limit(layout) ||
                    FAIL("out%s is off by %Lg", index_text(&index, out->rank), cabsl(found - wanted)));
    }
    return ok;
}

// In place, the padding of real rows is lost on the way, so it is left out of the comparison.
static bool noise_comes_back(const Pair *pair) {
    enum { MAX_ROWS = 2000, ALLOWANCE = 16 }; // two transforms, and the worst of billions of errors
    const Array *in = &pair->layout.arrays[IN];
    Rig *rig = pair->rig;
    int64_t numbers = in->span * in->parts, size = number_bytes(in->type);
    bool is_padded = in->span > element_count(in);
    int64_t row = is_padded ? in->shape[in->rank - 1] : numbers,
            pitch = is_padded ? in->strides[in->rank - 2] : numbers;
    if (!EXPECT(numbers / pitch <= MAX_ROWS, "%s has too many rows to compare one by one", pair->text))
        return true;
    bool ok = rig_fill_with_noise(rig, pair->signal, in->type, numbers) &&
              run(pair, pair->forward, pair->signal, pair->spectrum) &&
              (pair->signal == pair->spectrum || rig_set(rig, pair->signal, 0xff, span_bytes(in))) &&
              run(pair, pair->inverse, pair->spectrum, pair->signal);
    for (int64_t start = 0; start < numbers; start += pitch)
        for (int64_t at = start, count = 0, first = -1; ok && at < start + row; at += count) {
            count = least(start + row - at, NOISE_CHUNK - at % NOISE_CHUNK);
            ok = rig_compare(rig, in->type, pair->signal + at * size,
                             rig->noise[in->type].memory + noise_place(at) * size, count,
                             ALLOWANCE * error_limit(&pair->layout), &first) &&
                 (first < 0 || FAIL("number %lld did not come back", (long long)(at + first)));
        }
    return ok;
}

static skfft_problem inverse_of(const skfft_problem *forward) {
    skfft_problem inverse = *forward;
    inverse.kind = forward->kind == SKFFT_R2C ? SKFFT_C2R : SKFFT_C2C;
    inverse.direction = SKFFT_INVERSE;
    inverse.norm = SKFFT_NORM_BACKWARD;
    inverse.in = forward->out;
    inverse.out = forward->in;
    return inverse;
}

static bool prepare(Pair *pair) {
    const Layout *layout = &pair->layout;
    skfft_problem inverse = inverse_of(&layout->problem);
    skfft_device device = pair->rig->info.device;
    size_t forward_work = 0, inverse_work = 0;
    if (!succeeded(skfft_estimate(&forward_work, &layout->problem)) ||
        !succeeded(skfft_estimate(&inverse_work, &inverse)))
        return false;
    int64_t in_bytes = span_bytes(&layout->arrays[IN]), out_bytes = span_bytes(&layout->arrays[OUT]);
    int64_t work = most((int64_t)forward_work, (int64_t)inverse_work);
    // Two transforms, each padded for Bluestein's algorithm to less than three times its length.
    int64_t transform_bytes = out_bytes / index_count(layout->problem.shape, batch_axes(layout));
    EXPECT(work <= most(64 << 20, 6 * transform_bytes), "%s needs a work area of %lld bytes", pair->text,
           (long long)work);
    if ((double)((is_in_place(layout) ? 0 : in_bytes) + out_bytes + work) >
        0.9 * (double)pair->rig->info.memory) {
        printf("%s does not fit this device\n", pair->text);
        exit(failures ? EXIT_FAILURE : SKIPPED);
    }
    bool ok = succeeded(skfft_plan_create(&pair->forward, &layout->problem)) &&
              succeeded(skfft_plan_create(&pair->inverse, &inverse)) &&
              (!work || succeeded(skfft_allocate(device, &pair->work, work))) &&
              succeeded(skfft_allocate(device, (void **)&pair->spectrum, out_bytes));
    pair->signal = is_in_place(layout) ? pair->spectrum : NULL;
    return ok && (pair->signal || succeeded(skfft_allocate(device, (void **)&pair->signal, in_bytes)));
}

int main(int argc, char **argv) {
    static Rig rig;
    need_device();
    if (!EXPECT(argc > 1 && rig_open(&rig, SKFFT_DEFAULT_DEVICE), "no problem, or %s", failure()))
        return EXIT_FAILURE;
    for (int i = 1; i < argc; i++) {
        skfft_problem problem = parsed(argv[i]);
        problem.caller_work_area = true;
        Pair pair = {.text = argv[i], .rig = &rig};
        EXPECT(layout_create(&pair.layout, &problem, false) && prepare(&pair) && impulses_give_ramps(&pair) &&
                   noise_comes_back(&pair),
               "%s: %s", argv[i], failure());
        skfft_plan_destroy(pair.forward);
        skfft_plan_destroy(pair.inverse);
        if (pair.signal != pair.spectrum)
            skfft_free(rig.info.device, pair.signal);
        skfft_free(rig.info.device, pair.spectrum);
        skfft_free(rig.info.device, pair.work);
    }
    return failures > 0;
}

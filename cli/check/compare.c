#include "check/compare.h"
#include "check/reference.h"

typedef struct {
    long double error, size, typical_size; // sums of squares
    long double peak, worst;               // the largest squares of a value and of an error
    Index worst_index;
    Complex worst_found, worst_wanted;
} Tally;

static void merge(Tally *total, const Tally *part) {
    Tally merged = part->worst > total->worst ? *part : *total;
    merged.error = total->error + part->error;
    merged.size = total->size + part->size;
    merged.typical_size = total->typical_size + part->typical_size;
    merged.peak = fmaxl(total->peak, part->peak);
    *total = merged;
}

static Tally tally_member(const Reference *reference, const Array *out, Index index) {
    // Half precision has no relative accuracy below its smallest normal number.
    long double least_typical = out->type == SKFFT_F16 ? 0x1p-28 : 0;
    Member member = reference_member(reference, &index);
    long double typical = fmaxl(member.typical, least_typical);
    Tally tally = {.peak = typical};
    do {
        Complex wanted = reference_output(reference, &member, &index);
        Complex found = read_element(out, element_place(out, &index));
        long double error = isnan(squared(found)) ? INFINITY : squared(found - wanted);
        tally.error += error;
        tally.size += squared(wanted);
        tally.typical_size += typical;
        tally.peak = fmaxl(tally.peak, squared(wanted));
        if (error > tally.worst) {
            tally.worst = error;
            tally.worst_index = index;
            tally.worst_found = found;
            tally.worst_wanted = wanted;
        }
    } while (next_index(&index, out->shape, reference->layout->problem.axes));
    member_destroy(&member);
    return tally;
}

bool matches_reference(const Layout *layout, const void *output, double *largest_error) {
    // The largest error may be this many times the L2 limit, relative to the largest value.
    enum { PEAK_ALLOWANCE = 4 };
    Array out = layout->arrays[OUT];
    out.values = output;
    out.is_noise = false;
    Reference reference = reference_create(layout);
    int64_t members = index_count(out.shape, batch_axes(layout));
    Tally total = {0};
#pragma omp parallel for num_threads(reference_threads) if (members > 1)
    for (int64_t member = 0; member < members; member++) {
        Index index = {0};
        set_index(&index, out.shape, batch_axes(layout), member);
        Tally tally = tally_member(&reference, &out, index);
#pragma omp critical
        merge(&total, &tally);
    }
    reference_destroy(&reference);

    double limit = error_limit(layout);
    double error = total.error > 0 ? (double)sqrtl(total.error / fmaxl(total.size, total.typical_size)) : 0;
    *largest_error = fmax(*largest_error, error);
    if (error <= limit && sqrtl(total.worst) <= PEAK_ALLOWANCE * limit * sqrtl(total.peak))
        return true;
    return FAIL("error %.2g, limit %.2g; out%s is %.9Lg%+.9Lgi and should be %.9Lg%+.9Lgi", error, limit,
                index_text(&total.worst_index, out.rank), creall(total.worst_found),
                cimagl(total.worst_found), creall(total.worst_wanted), cimagl(total.worst_wanted));
}

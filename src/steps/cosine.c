// Cosine and sine transforms with SciPy's scaling, each as one DFT between index maps and twiddles.
// Types II and III follow Makhoul, "A fast cosine transform in one and two dimensions" (1980).
#include "steps/draft.h"

#include <math.h>

static void add_fold(Draft *draft, Side *side, int axis, int64_t at, Affine first, Affine second,
                     double factor) {
    add_step(
        draft, side,
        (Step){
            .kind = STEP_FOLD, .axis = axis, .at = at, .first = first, .second = second, .factor = factor});
}

static void add_pair(Draft *draft, Side *side, int axis, Affine first, Affine second) {
    add_step(draft, side, (Step){.kind = STEP_PAIR, .axis = axis, .first = first, .second = second});
}

static void add_weight(Draft *draft, Side *side, int axis, int64_t at, double factor) {
    add_step(draft, side, (Step){.kind = STEP_WEIGH, .axis = axis, .at = at, .factor = factor});
}

// The even points in order, then the odd ones backwards and times `odd_sign`.
static void add_evens_then_odds(Draft *draft, Side *side, int axis, int64_t n, double odd_sign) {
    add_fold(draft, side, axis, (n + 1) / 2, (Affine){2, 0}, (Affine){-2, 2 * n - 1}, odd_sign);
}

// The real part of the DFT of the signal mirrored about its end points.
static void add_dct1(Draft *draft, int axis, int64_t n, bool orthogonal) {
    Job *job = &draft->job;
    add_dft(draft, (Dft){.kind = DFT_FROM_REAL, .axis = axis, .length = 2 * (n - 1)});
    add_fold(draft, &job->in, axis, n, (Affine){1, 0}, (Affine){-1, 2 * (n - 1)}, 1);
    for (int end = 0; orthogonal && end < 2; end++) {
        add_weight(draft, &job->in, axis, end * (n - 1), M_SQRT2);
        add_weight(draft, &job->out, axis, end * (n - 1), M_SQRT1_2);
    }
}

// Minus the imaginary part of the DFT of (0, x, 0, -x backwards).
static void add_dst1(Draft *draft, int axis, int64_t n) {
    Job *job = &draft->job;
    add_dft(draft, (Dft){.kind = DFT_FROM_REAL, .axis = axis, .length = 2 * (n + 1)});
    add_fold(draft, &job->in, axis, n + 1, (Affine){1, -1}, (Affine){-1, 2 * n + 1}, -1);
    add_limit(draft, &job->in, axis, n);
    Affine nowhere = {0, -1};
    add_pair(draft, &job->out, axis, nowhere, (Affine){1, -1});
    add_limit(draft, &job->out, axis, n);
    draft->gain *= -1;
}

// Point k of the reordered signal's spectrum, times i exp(-pi i k / 2n), is y[n - k] + i y[k]. Type III
// takes the same way back. The sine transforms negate the odd points and count y from its other end.
static void add_type2_or_3(Draft *draft, int axis, int64_t n, bool sine, bool third, bool orthogonal) {
    Side *signal = third ? &draft->job.out : &draft->job.in;
    Side *spectrum = third ? &draft->job.in : &draft->job.out;
    add_dft(draft, (Dft){.kind = third ? DFT_TO_REAL : DFT_FROM_REAL, .axis = axis, .length = n});
    add_evens_then_odds(draft, signal, axis, n, sine ? -1 : 1);
    int sign = third ? -1 : 1;
    add_twiddle(draft, spectrum, axis, 4 * n, (Progression){n / 2 + 1, -sign * n, sign});
    if (orthogonal)
        add_weight(draft, spectrum, axis, 0, third ? M_SQRT2 : M_SQRT1_2);
    if (sine)
        add_pair(draft, spectrum, axis, (Affine){1, -1}, (Affine){-1, n - 1});
    else
        add_pair(draft, spectrum, axis, (Affine){-1, n}, (Affine){1, 0});
    add_limit(draft, spectrum, axis, n);
    draft->gain *= third ? 1 : 2;
}

// A complex DFT of half the length, on x[2j] + i x[n - 1 - 2j], gives y[2k] - i y[n - 1 - 2k]. The
// sine transform reads x backwards and negates the odd points of y.
static void add_even_type4(Draft *draft, int axis, int64_t n, bool sine) {
    Job *job = &draft->job;
    Affine rising = {2, 0};
    Affine falling = {-2, n - 1};
    add_dft(draft, (Dft){.kind = DFT_COMPLEX, .axis = axis, .length = n / 2});
    add_twiddle(draft, &job->in, axis, 8 * n, (Progression){n / 2, 1, 4});
    add_twiddle(draft, &job->out, axis, 4 * n, (Progression){n / 2, sine ? n : 0, 2});
    add_step(draft, &job->out, (Step){.kind = STEP_CONJUGATE});
    add_pair(draft, &job->in, axis, sine ? falling : rising, sine ? rising : falling);
    add_pair(draft, &job->out, axis, sine ? falling : rising, sine ? rising : falling);
    draft->gain *= 2;
}

// Reordered as for type II, point j has the phase pi (4j + 1)(2k + 1) / 4n in y[k], which is a complex
// DFT's between two twiddles. The sine transform wants the other part, a quarter turn away.
static void add_any_type4(Draft *draft, int axis, int64_t n, bool sine) {
    Job *job = &draft->job;
    add_dft(draft, (Dft){.kind = DFT_COMPLEX, .axis = axis, .length = n});
    add_twiddle(draft, &job->in, axis, 2 * n, (Progression){n, 0, 1});
    add_evens_then_odds(draft, &job->in, axis, n, sine ? 1 : -1);
    add_twiddle(draft, &job->out, axis, 8 * n, (Progression){n, sine ? 1 - 2 * n : 1, 2});
    draft->gain *= 2;
}

void add_cosine_or_sine(Draft *draft, int axis, int64_t length, skfft_basis basis, bool orthogonal) {
    bool sine = basis >= SKFFT_DST1;
    int type = 1 + (int)basis - (sine ? SKFFT_DST1 : SKFFT_DCT1);
    if (basis == SKFFT_DCT1)
        add_dct1(draft, axis, length, orthogonal);
    else if (basis == SKFFT_DST1)
        add_dst1(draft, axis, length);
    else if (type < 4)
        add_type2_or_3(draft, axis, length, sine, type == 3, orthogonal);
    else if (length % 2 == 0 && length > 2)
        add_even_type4(draft, axis, length, sine);
    else
        add_any_type4(draft, axis, length, sine);
}

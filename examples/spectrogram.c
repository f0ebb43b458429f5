// A power spectrogram of 16-bit audio as one plan: overlapping frames, a Hann window, a real
// transform and the squared magnitude. The signal is a rising tone, which the check follows.
#include "example.h"

enum { RATE = 16000, SAMPLES = RATE, FRAME = 400, HOP = 160 };
enum { FRAMES = (SAMPLES - FRAME) / HOP + 1, BINS = FRAME / 2 + 1 };

static const double START_HZ = 500, HZ_PER_SECOND = 4000;

int main(void) {
    static int16_t audio[SAMPLES];
    static float window[FRAME], power[FRAMES][BINS];
    for (int i = 0; i < SAMPLES; i++) {
        double t = (double)i / RATE;
        audio[i] = (int16_t)(30000 * sin(2 * M_PI * t * (START_HZ + HZ_PER_SECOND * t / 2)));
    }
    for (int i = 0; i < FRAME; i++)
        window[i] = (float)(0.5 - 0.5 * cos(2 * M_PI * i / FRAME));

    skfft_problem problem = {
        .kind = SKFFT_R2C,
        .shape = {FRAMES, FRAME},
        .axes = 1 << 1,
        .in = {.type = SKFFT_I16,
               .strides = {HOP, 1},
               .multiplier = SKFFT_REAL_MULTIPLIER,
               .multiplier_strides = {0, 1}},
        .scale = 1.0 / 32768,
        .result = SKFFT_POWER,
    };
    skfft_plan *plan = NULL;
    check(skfft_plan_create(&plan, &problem));
    void *in = upload(audio, sizeof audio);
    void *out = upload(power, sizeof power);
    void *multiplier = upload(window, sizeof window);
    check(skfft_execute(plan, in, out, &(skfft_call){.in_multiplier = multiplier}));
    download(power, out, sizeof power);
    skfft_plan_destroy(plan);
    release(in);
    release(out);
    release(multiplier);

    double worst_hz = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        int loudest = 0;
        for (int bin = 0; bin < BINS; bin++)
            loudest = power[frame][bin] > power[frame][loudest] ? bin : loudest;
        double tone_hz = START_HZ + HZ_PER_SECOND * (frame * HOP + FRAME / 2.0) / RATE;
        worst_hz = worse(worst_hz, (double)loudest * RATE / FRAME - tone_hz);
    }
    return report("distance in Hz from the loudest bin to the tone", worst_hz, (double)RATE / FRAME);
}

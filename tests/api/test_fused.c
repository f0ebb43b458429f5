// Fused steps follow SciPy's conventions, combine with each other, and cost no more jobs than they must.
#include "check/full.h"
#include "expect.h"

#include <math.h>

// Every answer is to as much of this as the problem reads, and comes from scipy.fft.
static const double SAMPLE[] = {3, -1, 4, 1, -5, 9};

typedef struct {
    const char *problem;
    int count;
    double values[6];
} Answer;

static const Answer ANSWERS[] = {
    {"d2d 5 dct1", 5, {6, 5.17157, -10, 10.8284, 6}},
    {"d2d 5 dct2", 5, {4, 12.8658, -11.2361, 13.2088, 6.76393}},
    {"d2d 5 dct3", 5, {5.65542, 5.54035, -15, 11.6957, 7.10851}},
    {"d2d 5 dct4", 5, {9.14461, 1.94084, -5.65685, 19.5791, -4.15545}},
    {"d2d 5 dst1", 5, {6, 10.3923, -12, 17.3205, 6}},
    {"d2d 5 dst2", 5, {6.76393, 5.60034, -11.2361, 17.568, 4}},
    {"d2d 5 dst3", 5, {4.05278, 9.24855, -7, 15.4039, 2.5997}},
    {"d2d 5 dst4", 5, {-2.40739, 15.0026, -11.3137, 6.51734, 10.8927}},
    {"d2d 6 dct1 inverse norm=ortho", 6, {3.34752, -0.050294, 1.63559, -5.00004, 9.41376, -2.34458}},
    {"d2d 6 dct2 inverse norm=ortho", 6, {2.9768, -0.379235, 2.24279, -6.68005, 8.60223, 0.585935}},
    {"d2d 6 dct3 inverse norm=ortho", 6, {4.49073, -1.26478, 3.5, -5.30723, 8.37158, -0.856536}},
    {"d2d 6 dct4 inverse norm=ortho", 6, {2.94099, 0.640621, -0.273726, -1.15889, 9.01423, -6.42386}},
    {"d2d 6 dst1 inverse norm=ortho", 6, {2.88121, 0.272806, 2.77239, -5.30813, 9.30121, -1.49979}},
    {"d2d 6 dst2 inverse norm=ortho", 6, {3.17845, 0.647395, 2.17845, -3.59267, 9.15056, -4.59267}},
    {"d2d 6 dst3 inverse norm=ortho", 6, {2.13205, 1.44338, 0.408248, -4.5, 9.88877, -2.85774}},
    {"d2d 6 dst4 inverse norm=ortho", 6, {4.35374, -1.21193, 4.87425, -6.89133, 6.12627, 1.94839}},
    {"z2z 3 dct2 norm=forward", 6, {0.666667, 3, 2.3094, -2.88675, -1.66667, 1}},
    {"z2z 3 inverse norm=backward", 6, {0.666667, 3, 3.47607, 0.598076, -1.14273, -4.59808}},
    {"z2z 3 real_input", 6, {6, 0, 1.5, 4.33013, 1.5, -4.33013}},
    {"d2z 5 inverse norm=backward", 6, {0.4, 0, -0.579837, 1.11352, 1.87984, -0.100406}},
    {"z2d 4 forward", 4, {6, 10, -10, 6}},
    {"d2z 8 in.shape=6 power", 5, {121, 5.63752, 85, 356.362, 49}},
    {"z2z 3 in.centred=0 out.centred=0", 6, {-3.66025, -9.9282, 2, 9, 13.6603, 3.9282}},
    {"z2z 5 in.shape=3 out.shape=2", 4, {2, 9, 14.5223, -8.83744}},
    {"z2z 6 in.shape=3 in.centred=0 magnitude", 6, {9.21954, 16.6806, 14.2138, 9.21954, 10.5814, 5.97967}},
};

typedef struct {
    const char *problem;
    int jobs;
    bool needs_temporary;
} Fusion;

// The counts are a GPU's, which has no butterfly for 131, 137 or 257. The CPU may do with fewer.
static const Fusion FUSIONS[] = {
    {"c2c 16x12 3 inverse norm=ortho in.centred=1,2 out.centred=1,2", 1, false},
    {"r2c 2x5x40 axes=2 in.type=i16 in.strides=104,16,1 in.multiplier=real in.multiplier_strides=0,0,1 power",
     1, false},
    {"r2r 2x3x64 axes=2 in.shape=2,3,32 out.shape=2,3,32 convolve filter_strides=0,33,1", 1, false},
    {"r2r 12x10 2 correlate inplace", 1, false},
    {"c2c 131 3 inverse in.shape=3,20 out.shape=3,70 out.centred=1 out.multiplier=complex magnitude", 1,
     false},
    {"c2c 257 3 inplace", 1, false},
    {"r2c 131 3 inplace", 1, false},
    {"c2r 262 2 forward scale=0.25", 1, false},
    {"r2r 30 4 dct2 inplace", 1, false},
    {"r2r 32 4 dst4 inplace", 1, false},
    {"r2r 131 2 dst3 norm=ortho", 1, false},
    {"c2c 1x1 5 scale=3", 1, false},
    {"r2r 12x10 2 dct3", 2, false},
    {"c2c 6x131x4 2 either", 2, false},
    {"r2c 137x6 2 inplace", 2, false},
    {"c2r 137x6 2", 2, true},
    {"h2h 131x4", 2, true},
    {"c2c 12 3 inplace out.centred=1", 2, true},
    {"c2c 9 2 dct1 in.multiplier=complex power", 3, true},
    {"c2c 131 2 correlate", 2, false},
    {"c2c 131x8 convolve", 3, false},
    {"r2r 8x6 basis=dct2,fourier convolve", 3, false},
    {"d2d 6x5 2 basis=fourier,dst1,dct4 convolve norm=ortho", 4, true},
};

static void test_answer(const Answer *answer) {
    skfft_plan *plan = planned(answer->problem);
    double values[COUNT(answer->values)];
    void *in = on_device(SAMPLE, sizeof SAMPLE);
    void *out = on_device(SAMPLE, sizeof values);
    SUCCEEDS(skfft_execute(plan, in, out, NULL));
    copy_now(values, out, sizeof values);
    for (int i = 0; i < answer->count; i++)
        EXPECT_OF(answer->problem, fabs(values[i] - answer->values[i]) < 1e-5 * (1 + fabs(values[i])));
    free_on_device(in);
    free_on_device(out);
    skfft_plan_destroy(plan);
}

static void test_fusion(const Fusion *fusion) {
    skfft_plan *plan = planned(fusion->problem);
    char text[8192];
    char job[32];
    EXPECT(skfft_describe(text, sizeof text, plan, false) < sizeof text);
    skfft_plan_destroy(plan);
    snprintf(job, sizeof job, "job %d:", fusion->jobs + 1);
    EXPECT_OF(text, strstr(text, "job 1:") && !strstr(text, job));
    EXPECT_OF(text, fusion->needs_temporary || !strstr(text, "to temporary"));
    skfft_problem problem = parsed(fusion->problem);
    double error = 0;
    EXPECT_OF(text, check_fully(&problem, NULL, &error));
}

// The imaginary parts that C2R ignores must not even add rounding errors.
static double large_ignored_parts(const Index *index, int part, Random *random) {
    return part == 1 && index->at[0] % 131 == 0 ? 1e6 : (double)random_between(random, -9, 9);
}

int main(void) {
    skfft_problem awkward = parsed("c2r 262");
    double error = 0;
    EXPECT(check_fully(&awkward, large_ignored_parts, &error));
    for (int i = 0; i < COUNT(ANSWERS); i++)
        test_answer(&ANSWERS[i]);
    for (int i = 0; i < COUNT(FUSIONS); i++)
        test_fusion(&FUSIONS[i]);
}

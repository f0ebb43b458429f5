// The text form says what it seems to, and survives a round trip.
#include "check/draw.h"
#include "expect.h"

enum { RANDOM_PROBLEMS = 5000 };

static void expect_text(const char *text, const char *wanted) {
    skfft_problem problem = parsed(text);
    char formatted[TEXT_CAPACITY];
    EXPECT_OF(text, skfft_format(formatted, sizeof formatted, &problem) == strlen(wanted));
    EXPECT_OF(formatted, strcmp(formatted, wanted) == 0);
}

static void test_spellings(void) {
    static const char *const SHORTEST[] = {
        "c2c 8",
        "z2d 1000 1",
        "b2b 1024 131072",
        "r2c 512 262144 columns",
        "r2c 1080x1920 64 inplace",
        "d2d 8x8 3 dst4 inverse norm=ortho",
        "r2c 4x5x6 axes=0,2 real_axis=0 basis=fourier,fourier,dct2",
        "c2c 9 2 either real_input in.type=i16 in.shape=2,5 in.strides=0,-1 in.centred=1 scale=0.1 power",
        "r2r 8 2 in.multiplier=real in.multiplier_strides=0,1 correlate filter_strides=5,1 out.type=f16",
        "c2c 8 scale=0.3333333333333333 device=gpu3 threads=2 caller_work_area",
    };
    for (int i = 0; i < COUNT(SHORTEST); i++)
        expect_text(SHORTEST[i], SHORTEST[i]);
    expect_text("\xef\xbb\xbf\r\n  R2C\t1080 X 1920   64 InPlace\r\n", "r2c 1080x1920 64 inplace");
    expect_text("c2c 8 2 in.strides = 16 , 2  direction=inverse", "c2c 8 2 inverse in.strides=16,2");
    expect_text("r2r 8 dct2 basis=dst1", "r2r 8 dst1");
    expect_text("c2c 8 basis=dst1 fourier", "c2c 8");
    expect_text("c2c 4x8 axes=1 in.strides=1,4 out.strides=1,4", "c2c 8 4 columns");
}

static void test_meaning(void) {
    skfft_problem problem = parsed("d2z 5x6 3 either");
    skfft_problem apart = problem;
    SUCCEEDS(skfft_resolve(&problem, true));
    SUCCEEDS(skfft_resolve(&apart, false));
    EXPECT(problem.rank == 3 && problem.shape[0] == 3 && problem.axes == 6 && problem.real_axis == 4);
    EXPECT(problem.out.type == SKFFT_F64 && problem.out.shape[2] == 4 && problem.out.strides[0] == 20);
    EXPECT(problem.placement == SKFFT_IN_PLACE && problem.in.strides[1] == 8 && apart.in.strides[1] == 6);
    problem = parsed("c2r 5x6 3 columns");
    EXPECT(problem.in.strides[0] == 1 && problem.in.strides[1] == 12 && problem.in.strides[2] == 3);
    EXPECT(problem.out.strides[1] == 18);
}

static void test_short_buffers(void) {
    skfft_problem problem = parsed("c2c 1024 16");
    char text[] = "????????";
    EXPECT(skfft_format(NULL, 0, &problem) == strlen("c2c 1024 16"));
    EXPECT(skfft_format(text, 6, &problem) == strlen("c2c 1024 16") && memcmp(text, "c2c 1\0??", 8) == 0);
}

static void expect_same_side(const char *text, const skfft_side *a, const skfft_side *b) {
    EXPECT_OF(text, a->type == b->type && a->centred == b->centred && a->multiplier == b->multiplier);
    for (int i = 0; i < SKFFT_MAX_RANK; i++)
        EXPECT_OF(text, a->shape[i] == b->shape[i] && a->strides[i] == b->strides[i] &&
                            a->multiplier_strides[i] == b->multiplier_strides[i]);
}

static void expect_round_trip(skfft_problem a) {
    char text[TEXT_CAPACITY];
    EXPECT(skfft_format(text, sizeof text, &a) < sizeof text);
    skfft_problem b = parsed(text);
    EXPECT_OF(text, skfft_resolve(&a, true) == SKFFT_OK && skfft_resolve(&b, true) == SKFFT_OK);
    EXPECT_OF(text, a.kind == b.kind && a.rank == b.rank && a.axes == b.axes && a.real_axis == b.real_axis);
    EXPECT_OF(text, a.direction == b.direction && a.placement == b.placement && a.norm == b.norm);
    EXPECT_OF(text, a.scale == b.scale && a.result == b.result && a.filter == b.filter);
    for (int i = 0; i < SKFFT_MAX_RANK; i++)
        EXPECT_OF(text, a.shape[i] == b.shape[i] && a.basis[i] == b.basis[i] &&
                            a.filter_strides[i] == b.filter_strides[i]);
    expect_same_side(text, &a.in, &b.in);
    expect_same_side(text, &a.out, &b.out);
}

int main(void) {
    test_spellings();
    test_meaning();
    test_short_buffers();
    Random random = {1};
    for (int i = 0; i < RANDOM_PROBLEMS; i++) {
        skfft_problem problem = random_problem(&random, 1 << 20, true);
        expect_round_trip(problem);
        SUCCEEDS(skfft_resolve(&problem, false));
        expect_round_trip(problem);
    }
}

// skfft draw: suites of problems that nobody has tuned for.
#include "check/draw.h"
#include "check/layout.h"
#include "commands.h"
#include "rows.h"
#include <stdio.h>
#include <stdlib.h>

enum { MIB = 1 << 20 };

// Draws what is transformed, as axes 1 and up. Axis 0 is the batch, which is sized afterwards.
typedef void Scene(Random *random, skfft_problem *problem);

static skfft_kind mostly_real(Random *random) {
    static const skfft_kind kinds[] = {SKFFT_R2C, SKFFT_R2C, SKFFT_C2R, SKFFT_C2C};
    return RANDOM_CHOICE(random, kinds);
}

// Users round to a power of two, or to a length with small factors, or take what they have.
static int64_t chosen_length(Random *random, int64_t low, int64_t high) {
    static const int largest_primes[] = {2, 2, 3, 5, 5, 7};
    int64_t n = random_magnitude(random, low, high);
    return one_in(random, 6) ? n : smooth_below(n, RANDOM_CHOICE(random, largest_primes));
}

static void image(Random *random, skfft_problem *p) {
    static const int64_t frames[][2] = {{480, 640},   {600, 800},   {720, 1280},  {768, 1024},  {1200, 1600},
                                        {1200, 1920}, {1440, 2560}, {2160, 3840}, {3000, 4000}, {3024, 4032},
                                        {299, 299},   {384, 384},   {368, 640},   {721, 1440},  {96, 96}};
    const int64_t *frame = RANDOM_CHOICE(random, frames);
    *p = (skfft_problem){mostly_real(random), 3, {1, frame[0], frame[1]}, .axes = 6};
    if (one_in(random, 2)) {
        p->shape[1] = chosen_length(random, 32, 2048);
        p->shape[2] = one_in(random, 3) ? chosen_length(random, 32, 2048) : p->shape[1];
    }
}

static void detector(Random *random, skfft_problem *p) {
    static const int64_t sensors[][2] = {{3838, 3710}, {4096, 4096}, {2048, 2048}, {2160, 2560}, {2304, 2304},
                                         {1679, 1475}, {1065, 1030}, {514, 1030},  {195, 487},   {2167, 2070},
                                         {192, 192},   {360, 360},   {420, 420},   {515, 515}};
    const int64_t *sensor = RANDOM_CHOICE(random, sensors);
    *p = (skfft_problem){mostly_real(random), 3, {1, sensor[0], sensor[1]}, .axes = 6};
}

static void grid(Random *random, skfft_problem *p) {
    *p = (skfft_problem){one_in(random, 3) ? SKFFT_C2C : mostly_real(random), 4, {1}, .axes = 14};
    bool is_cube = one_in(random, 2);
    for (int axis = 1; axis < p->rank; axis++)
        p->shape[axis] = is_cube && axis > 1 ? p->shape[1] : smooth_below(chosen_length(random, 24, 768), 7);
    p->in.type = one_in(random, 2) ? SKFFT_F64 : SKFFT_F32;
}

static void audio(Random *random, skfft_problem *p) {
    static const int64_t frames[] = {256,  320,  480,  512,  640,  800,  882,   960,   1024,  1102,  1200,
                                     1764, 1920, 2048, 2400, 4096, 4800, 16000, 22050, 32000, 44100, 88200};
    int64_t n = one_in(random, 4) ? chosen_length(random, 8000, 500000) : RANDOM_CHOICE(random, frames);
    *p = (skfft_problem){one_in(random, 3) ? SKFFT_C2R : SKFFT_R2C, 2, {1, n}, .axes = 2};
}

static void radio(Random *random, skfft_problem *p) {
    *p = (skfft_problem){SKFFT_C2C, 2, {1, chosen_length(random, 64, 1 << 23)}, .axes = 2};
}

// Channels last.
static void tensor(Random *random, skfft_problem *p) {
    static const int64_t channels[] = {32, 64, 96, 128, 192, 256, 384, 512, 768, 1024};
    static const int64_t sides[] = {14, 28, 32, 56, 64, 90, 112, 128, 180};
    int64_t side = RANDOM_CHOICE(random, sides), width = RANDOM_CHOICE(random, channels);
    if (one_in(random, 2))
        *p = (skfft_problem){mostly_real(random), 3, {1, chosen_length(random, 128, 8192), width}, .axes = 2};
    else
        *p = (skfft_problem){
            mostly_real(random), 4, {1, side, side * random_between(random, 1, 2), width}, .axes = 6};
}

// Rows that start on 512-byte boundaries, as cudaMallocPitch makes them.
static void pad_rows(skfft_side *side, const Array *array) {
    int64_t multiple = 512 / element_bytes(array), stride = 1;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        side->strides[axis] = stride;
        stride = (stride * array->shape[axis] + (axis == array->rank - 1 ? multiple - 1 : 0));
        stride -= axis == array->rank - 1 ? stride % multiple : 0;
    }
}

// False if one member is already larger than `most_bytes`.
static bool finish_problem(Random *random, skfft_problem *p, int64_t least_bytes, int64_t most_bytes) {
    if (!p->in.type && one_in(random, 8))
        p->in.type = SKFFT_F64;
    if (p->kind == SKFFT_C2C && one_in(random, 3))
        p->direction = SKFFT_INVERSE;
    bool has_rows = has_axis(p->axes, p->rank - 1);
    if (has_rows && one_in(random, 4))
        p->placement = SKFFT_IN_PLACE;
    Layout layout;
    if (!layout_create(&layout, p, false) || span_bytes(&layout.arrays[IN]) > most_bytes)
        return false;
    p->shape[0] = most(random_magnitude(random, least_bytes, most_bytes) / span_bytes(&layout.arrays[IN]), 1);
    if (has_rows && !p->placement && one_in(random, 8)) {
        pad_rows(&p->in, &layout.arrays[IN]);
        pad_rows(&p->out, &layout.arrays[OUT]);
    }
    return true;
}

static void draw_realistic(const Options *options) {
    static const struct {
        const char *class;
        Scene *draw;
    } scenes[] = {{"image", image}, {"detector", detector}, {"grid", grid},
                  {"audio", audio}, {"radio", radio},       {"tensor", tensor}};
    bool for_cpu = options->device == SKFFT_CPU;
    for (int64_t i = 0; i < options->random; i++) {
        Random random = random_stream(options->seed, i);
        skfft_problem problem;
        do
            scenes[i % COUNT(scenes)].draw(&random, &problem);
        while (
            !finish_problem(&random, &problem, for_cpu ? MIB / 64 : MIB, for_cpu ? 64 * MIB : 4096LL * MIB));
        printf("%s %s\n", scenes[i % COUNT(scenes)].class, problem_text(&problem));
    }
}

static void print_length(const Options *options, int64_t n) {
    int64_t bytes = options->device == SKFFT_CPU ? MIB / 4 : 256 * MIB; // within L2, or far beyond it
    printf("complex c2c %lld %lld\n", (long long)n, (long long)most(bytes / 8 / n, 1));
    printf("halved r2c %lld %lld\n", (long long)n, (long long)most(bytes / 4 / n, 1));
}

static void draw_sweep(const Options *options) {
    enum { LONGEST = 1 << 20 };
    for (int64_t n = 2; n <= options->lengths; n++)
        print_length(options, n);
    Random random = random_stream(options->seed, 0);
    for (int64_t i = 0; i < options->random; i++)
        print_length(options, random_magnitude(&random, options->lengths + 1, LONGEST));
}

int draw_command(const Options *options) {
    if (options->word_count || !(options->random || options->lengths)) {
        set_failure("draw takes --random N for realistic problems, or --lengths N for a sweep");
        return complain(EXIT_USAGE);
    }
    (options->lengths ? draw_sweep : draw_realistic)(options);
    return EXIT_SUCCESS;
}

// Random problems through the classic calls. Each has a seed of its own, which replays it.
// usage: classic_random [gpu] [COUNT [FIRST_SEED [POINTS]]]
#include "case.h"

#include "check/draw.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PADDING = 3, MOST_STRIDE = 3, MOST_SKEW = 3, RUNS_PER_PLAN = 2 };

// The defaults are quick on the simulator.
static long count = 200, first_seed = 1, max_points = 4096;

static void draw_shape(Random *random, Case *c) {
    int rank = (int)random_between(random, 1, 3);
    int64_t points = random_magnitude(random, most(1, max_points / 64), max_points);
    c->batch = one_in(random, 4) ? 1 : (int)random_magnitude(random, 1, (int64_t)sqrt((double)points));
    points /= c->batch;
    int first = (int)random_between(random, 0, rank - 1); // the axis drawn last tends to be the longest
    for (int i = 0; i < rank; i++) {
        int64_t limit = most(1, points >> (rank - 1 - i)); // leaves a factor of 2 for each later axis
        int64_t low = one_in(random, 8) ? 1 : i == rank - 1 ? (limit + 1) / 2 : least(2, limit);
        int n = (int)random_length(random, low, limit);
        c->n[(first + i) % rank] = n;
        points /= n;
    }
}

// `row` is the number of elements on the side's last axis.
static Embedding draw_embedding(Random *random, const Case *c, int row, bool may_overlap) {
    Embedding embedding = {0};
    int rank = rank_of(c), span = 1;
    for (int i = 0; i < rank; i++) {
        int padding = one_in(random, 2) ? (int)random_between(random, 1, MOST_PADDING) : 0;
        embedding.embed[i] = (i == rank - 1 ? row : c->n[i]) + padding;
        span *= embedding.embed[i];
    }
    int gap = (int)random_between(random, 0, MOST_PADDING);
    if (one_in(random, 4)) { // interleaved members
        embedding.stride = c->batch + gap;
        embedding.dist = 1;
        return embedding;
    }
    embedding.stride = one_in(random, 2) ? 1 : (int)random_between(random, 2, MOST_STRIDE);
    embedding.dist = span * embedding.stride + gap;
    if (may_overlap && one_in(random, 6))
        embedding.dist = (int)random_between(random, 1, embedding.dist);
    return embedding;
}

// Sides that lie over each other, as programs lay them out to work in place.
static void draw_matching_embeddings(Random *random, Case *c, int row) {
    c->in = c->out = draw_embedding(random, c, row, false);
    if (!has_real_input(c) && !has_real_output(c))
        return;
    Embedding *real = has_real_input(c) ? &c->in : &c->out;
    real->embed[rank_of(c) - 1] *= 2;
    if (real->dist > 1)
        real->dist *= 2;
}

static void draw_embeddings(Random *random, Case *c) {
    int n = c->n[rank_of(c) - 1];
    int in_row = has_real_output(c) ? n / 2 + 1 : n, out_row = has_real_input(c) ? n / 2 + 1 : n;
    if (one_in(random, 4))
        return; // both packed
    if (one_in(random, 3)) {
        draw_matching_embeddings(random, c, (int)least(in_row, out_row));
        return;
    }
    if (!one_in(random, 6))
        c->in = draw_embedding(random, c, in_row, true);
    if (!one_in(random, 6))
        c->out = draw_embedding(random, c, out_row, false);
}

static Case draw_case(Random *random) {
    static const mufftType types[] = {MUFFT_C2C, MUFFT_R2C, MUFFT_C2R, MUFFT_Z2Z, MUFFT_D2Z, MUFFT_Z2D};
    Case c = {RANDOM_CHOICE(random, types)};
    if (c.type < MUFFT_Z2Z && one_in(random, 3))
        c.storage = one_in(random, 2) ? SKFFT_F16 : SKFFT_BF16;
    draw_shape(random, &c);
    draw_embeddings(random, &c);
    return c;
}

// What a plan learns only at Exec.
static void draw_call(Random *random, Case *c) {
    bool is_complex = !has_real_input(c) && !has_real_output(c);
    c->direction = is_complex && one_in(random, 2) ? MUFFT_INVERSE : 0;
    c->untyped = one_in(random, 2);
    c->in_place = one_in(random, 2);
    c->in.skew = (int)random_between(random, 0, MOST_SKEW);
    c->out.skew = c->in_place ? c->in.skew : (int)random_between(random, 0, MOST_SKEW);
    if (c->in_place && !is_complex) // so that the two pointers are equal
        (has_real_input(c) ? &c->in : &c->out)->skew *= 2;
}

static void check_seed(long seed) {
    Random random = random_stream(seed, 0);
    Case c = draw_case(&random);
    bool lends_area = one_in(&random, 3);
    mufftHandle plan;
    size_t size = 0;
    if (lends_area || c.storage || one_in(&random, 3)) {
        plan = lends_area ? handle_without_work_area() : empty_handle();
        size = make_xt_plan(plan, c);
    } else {
        plan = plan_many(c);
    }
    for (int run = 0; run < RUNS_PER_PLAN; run++) {
        draw_call(&random, &c);
        void *area = lends_area ? dirty_area(size) : NULL;
        if (lends_area)
            SUCCEEDS(mufftSetWorkArea(plan, area));
        check_run(plan, c);
        SUCCEEDS(musaFree(area));
    }
    SUCCEEDS(mufftDestroy(plan));
}

static void random_problems(void) {
    for (long seed = first_seed; seed < first_seed + count; seed++) {
        int before = failure_count();
        check_seed(seed);
        if (failure_count() > before)
            fprintf(stderr, "  replay with the arguments 1 %ld %ld\n", seed, max_points);
    }
    printf("%ld problems, each run %d times\n", count, RUNS_PER_PLAN);
}

int main(int argc, char **argv) {
    enum { LARGEST_ARGUMENT = 1 << 22 }; // as POINTS, keeps every dist within an int
    long *const settings[] = {&count, &first_seed, &max_points};
    int first = argc > 1 && strcmp(argv[1], "gpu") == 0 ? 2 : 1;
    for (int i = 0; first + i < argc; i++) {
        char *end = NULL;
        long value = strtol(argv[first + i], &end, 10);
        if (i == COUNT(settings) || *end || value < 1 || value > LARGEST_ARGUMENT) {
            fprintf(stderr, "usage: %s [gpu] [COUNT [FIRST_SEED [POINTS]]], each from 1 to %d\n", argv[0],
                    LARGEST_ARGUMENT);
            return EXIT_FAILURE;
        }
        *settings[i] = value;
    }
    return run_tests(argc, argv, (void (*const[])(void)){random_problems, NULL});
}

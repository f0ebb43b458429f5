// skfft verify
#include "ahead.h"
#include "bench/trial.h"
#include "check/full.h"
#include "commands.h"
#include "workers.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

// Above this, the long double reference would take seconds and gigabytes.
enum { MAX_FULL_POINTS = 1 << 21 };

typedef struct {
    atomic_int right, wrong;
    atomic_bool has_no_device;
    skfft_device_info device;
} Score;

typedef struct {
    const Options *options;
    Rows rows;
    Score *score;
    Rig rig;
} Verifier;

static bool is_large(const Options *options, const Row *row) {
    Layout layout;
    return !options->full && layout_create(&layout, &row->problem, false) &&
           index_count(layout.problem.shape, (1U << layout.problem.rank) - 1) > MAX_FULL_POINTS;
}

static bool check_by_samples(Rig *rig, const skfft_problem *problem, double *error) {
    Trial trial;
    Contender skipper = {0};
    bool ok = (rig->info.device || rig_open(rig, problem->device)) && trial_begin(&trial, rig, problem) &&
              trial_plan(&trial, &skipper) == SKFFT_OK && trial_check(&trial, &skipper);
    skfft_plan_destroy(skipper.plan);
    *error = skipper.error;
    return ok;
}

static void report_wrong(void *context, int item) {
    Verifier *verifier = context;
    verifier->score->wrong++;
    if (item < 0)
        printf("FAILED: %s\n", failure());
    else
        printf("%4d FAILED '%s': %s\n", verifier->rows.rows[item].number,
               problem_text(&verifier->rows.rows[item].problem), failure());
}

// Selects the schedule too.
static bool has_choice(const Options *options, const Row *row, int choice) {
    if (choice >= options->candidates)
        return choice == 0;
    choose_schedule(choice);
    size_t work_size = 0;
    return choice == 0 || skfft_estimate(&work_size, &row->problem) != SKFFT_UNSUPPORTED;
}

static Outcome verify_choice(Verifier *verifier, int item, int choice) {
    const Row *row = &verifier->rows.rows[item];
    double error = 0;
    bool by_samples = is_large(verifier->options, row);
    if (!(by_samples ? check_by_samples(&verifier->rig, &row->problem, &error)
                     : check_fully(&row->problem, NULL, &error))) {
        if (verifier->options->candidates)
            set_failure("SKFFT_GPU_SCHEDULE=%d: %s", choice, failure());
        report_wrong(verifier, item);
        return after_failure(row->problem.device);
    }
    verifier->score->right++;
    if (!verifier->options->quiet)
        printf("%4d ok %7.1e%s %s\n", row->number, error, by_samples ? "~" : " ",
               problem_text(&row->problem));
    return CARRY_ON;
}

static Outcome verify_row(void *context, int item) {
    Verifier *verifier = context;
    const Row *row = &verifier->rows.rows[item];
    skfft_device_info device;
    skfft_status status = skfft_query_device(row->problem.device, &device);
    if (!succeeded(status)) {
        if (status != SKFFT_NO_DEVICE)
            report_wrong(verifier, item);
        else if (!atomic_exchange(&verifier->score->has_no_device, true))
            complain(EXIT_NO_DEVICE);
        return STOP_ALL;
    }
    if (item == 0)
        verifier->score->device = device;
    Outcome outcome = CARRY_ON;
    for (int choice = 0; outcome == CARRY_ON && has_choice(verifier->options, row, choice); choice++)
        outcome = verify_choice(verifier, item, choice);
    return outcome;
}

// Small problems run side by side. Large ones take turns, since each may need most of the memory.
// Returns the first row that was not started, or 0.
static int verify_rows(Verifier *verifier, const Rows *all, bool large, double deadline) {
    const Options *options = verifier->options;
    Rows *rows = &verifier->rows;
    rows->count = 0;
    for (int i = 0; i < all->count; i++)
        if (is_large(options, &all->rows[i]) == large)
            rows->rows[rows->count++] = all->rows[i];
    if (!rows->count || verifier->score->has_no_device)
        return 0;
    if (large)
        compile_ahead(rows, options, false);
    Crew crew = {rows->count,
                 (int)(large ? least(options->jobs, 1) : options->jobs),
                 (int)options->timeout,
                 deadline,
                 verify_row,
                 report_wrong,
                 verifier};
    int started = run_crew(&crew);
    return started < rows->count ? rows->rows[started].number : 0;
}

int verify_command(const Options *options) {
    static Verifier verifier;
    Rows all;
    if (!read_rows(&all, options)) {
        free(all.rows);
        return complain(EXIT_USAGE);
    }
    double start = seconds_now(), deadline = options->seconds ? start + (double)options->seconds : 0;
    Score *score = allocate_shared(1, sizeof *score);
    verifier = (Verifier){options, {allocate(all.count, sizeof(Row)), 0}, score, {.is_gpu = false}};
    int small_left = verify_rows(&verifier, &all, false, deadline);
    int large_left = verify_rows(&verifier, &all, true, deadline);
    free(verifier.rows.rows);
    free(all.rows);
    if (score->has_no_device)
        return EXIT_NO_DEVICE;
    printf("%d right, %d failed on %s in %.1f s\n", score->right, score->wrong, score->device.name,
           seconds_now() - start);
    if (small_left || large_left)
        printf("Stopped early; resume with --from %d\n",
               (int)(small_left && large_left ? least(small_left, large_left) : small_left + large_left));
    return score->wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}

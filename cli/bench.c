// skfft bench
#include "ahead.h"
#include "commands.h"
#include "report.h"
#include "workers.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// A GPU's times vary by a fraction of a percent; candidates are many, and are only ranked.
enum { GPU_REPEATS = 5, CANDIDATE_REPEATS = 3, CPU_REPEATS = 9 };

typedef struct {
    skfft_device_info device; // once a worker has opened it
    bool has_no_device;
    int failures;
} Shared;

typedef struct {
    Report report;
    Shared *shared;
    // The rest is the worker's own.
    Rig rig;
    bool has_peer[PEER_COUNT];
    const Row *row; // that the trial is for
    Trial trial;
    Result common; // the row's floor and peers, once timed
    bool has_no_more_choices;
} Bench;

// Allocates for the largest row at once, and lets the clocks rise.
static bool warm_up(Bench *bench) {
    enum { WARM_UP_BYTES = 64 << 20, WARM_UP_COPIES = 1000 }; // some 50 ms
    Rig *rig = &bench->rig;
    int64_t largest = 0;
    for (int i = 0; i < bench->report.rows->count; i++) {
        Layout layout;
        if (layout_create(&layout, &bench->report.rows->rows[i].problem, false) &&
            trial_bytes(&layout) < (int64_t)rig->info.memory / 8)
            largest = most(largest, trial_bytes(&layout));
    }
    Buffer *in = &rig->arrays[IN], *out = &rig->arrays[OUT];
    bool ok = rig_reserve(rig, in, largest) && rig_reserve(rig, out, largest) &&
              rig_reserve(rig, &rig->baseline, largest);
    for (int i = 0; ok && rig->is_gpu && largest >= WARM_UP_BYTES && i < WARM_UP_COPIES; i++)
        ok = rig_copy(rig, out->memory, in->memory, WARM_UP_BYTES);
    return ok;
}

static void print_heading(const Rig *rig, int threads) {
    printf("Running on %s", rig->info.name);
    if (!rig->is_gpu)
        printf(" with %d thread%s", threads, threads > 1 ? "s" : "");
    printf(". Times are in us. The floor is a copy of the data; (time / floor).\n");
}

static bool open_device(Bench *bench) {
    const Options *options = bench->report.options;
    Rig *rig = &bench->rig;
    if (!rig_open(rig, bench->report.rows->rows[0].problem.device))
        return false;
    if (options->candidates && !rig->is_gpu)
        return FAIL("--candidates needs a GPU");
    bool is_first = !bench->shared->device.device;
    bench->shared->device = rig->info;
    if (is_first)
        print_heading(rig, (int)most(options->threads, 1));
    for (int peer = 0; peer < PEER_COUNT && !options->no_peer; peer++) {
        if (peers[peer]->for_gpu != rig->is_gpu)
            continue;
        bench->has_peer[peer] = peers[peer]->open((int)most(options->threads, 1));
        if (is_first && !bench->has_peer[peer] && !options->quiet)
            printf("%s is not timed: it was not found\n", peers[peer]->name);
    }
    return warm_up(bench);
}

static int repeats(const Bench *bench) {
    const Options *options = bench->report.options;
    return options->repeats      ? (int)options->repeats
           : !bench->rig.is_gpu  ? CPU_REPEATS
           : options->candidates ? CANDIDATE_REPEATS
                                 : GPU_REPEATS;
}

// Checks and times the first schedule of a row, with the floor and the peers.
static bool race(Bench *bench, Contender *skipper) {
    Trial *trial = &bench->trial;
    Contender copy = copy_contender(trial), rivals[PEER_COUNT] = {0};
    Contender *field[MAX_CONTENDERS] = {&copy, skipper};
    int count = 2;
    for (int peer = 0; peer < PEER_COUNT; peer++) {
        if (!bench->has_peer[peer] || !peer_plan(peers[peer], &trial->layout, trial, &rivals[peer]))
            continue;
        if (trial_check_peer(trial, &rivals[peer]))
            field[count++] = &rivals[peer];
        else
            printf("%3d %s is left out: %s\n", bench->row->number, peers[peer]->name, failure());
    }
    bool ok = trial_check(trial, skipper) && trial_time(trial, field, count, repeats(bench));
    bench->common.floor = copy.seconds;
    for (int peer = 0; peer < PEER_COUNT; peer++) {
        bench->common.peers[peer] = rivals[peer].seconds;
        bench->common.peer_first_runs[peer] = rivals[peer].first_seconds;
        bench->common.peer_errors[peer] = rivals[peer].error;
        peer_destroy(&rivals[peer]);
    }
    return ok;
}

static void record_failure(void *context, int item) {
    Bench *bench = context;
    bench->shared->failures++;
    if (item < 0) {
        complain(EXIT_FAILURE);
        return;
    }
    bench->report.results[item].state = FAILED;
    report_item(&bench->report, item, failure());
}

static bool begin_row(Bench *bench, const Row *row) {
    skfft_problem problem = row->problem;
    problem.device = bench->rig.info.device;
    if (!bench->rig.is_gpu && (bench->report.options->threads || !problem.threads))
        problem.threads = (int)most(bench->report.options->threads, 1);
    bench->row = row;
    bench->common = (Result){0};
    bench->has_no_more_choices = !trial_begin(&bench->trial, &bench->rig, &problem);
    bench->trial.compares_all = bench->report.options->errors;
    return !bench->has_no_more_choices;
}

static bool measure(Bench *bench, int item) {
    const Report *report = &bench->report;
    const Row *row = &report->rows->rows[item / report->choices];
    int choice = item % report->choices;
    if (row != bench->row && !begin_row(bench, row))
        return false;
    if (bench->has_no_more_choices)
        return true;
    if (report->options->candidates)
        choose_schedule(choice);

    Trial *trial = &bench->trial;
    Contender skipper, *alone = &skipper;
    skfft_status status = trial_plan(trial, &skipper);
    bench->has_no_more_choices = status == SKFFT_UNSUPPORTED && choice > 0;
    bool ok = status == SKFFT_OK &&
              (bench->common.floor > 0
                   ? trial_check(trial, &skipper) && trial_time(trial, &alone, 1, repeats(bench))
                   : race(bench, &skipper));
    Result *result = &report->results[item];
    char *description = skipper.plan ? plan_text(skipper.plan, false) : NULL;
    // The first line only repeats the problem.
    const char *schedule = description ? strchr(description, '\n') + 1 : NULL;
    if (ok) {
        *result = bench->common;
        result->state = MEASURED;
        result->skipper = skipper.seconds;
        result->first_run = skipper.first_seconds;
        result->error = skipper.error;
        result->bytes = bytes_moved(&trial->layout);
        result->work_bytes = (int64_t)skfft_work_size(skipper.plan);
        report_item(report, item, schedule);
    } else if (schedule && report->options->candidates) {
        set_failure("%s\n%s", failure(), schedule);
    }
    free(description);
    skfft_plan_destroy(skipper.plan);
    return ok || bench->has_no_more_choices;
}

static Outcome bench_item(void *context, int item) {
    Bench *bench = context;
    if (!bench->rig.info.device && !open_device(bench)) {
        bench->shared->has_no_device = true;
        complain(EXIT_NO_DEVICE);
        return STOP_ALL;
    }
    if (measure(bench, item))
        return CARRY_ON;
    record_failure(bench, item);
    return rig_wait(&bench->rig) ? CARRY_ON : REPLACE_WORKER;
}

static int run_rows(Bench *bench) {
    const Report *report = &bench->report;
    const Options *options = report->options;
    if (!options->plan_times)
        compile_ahead(report->rows, options, !options->no_peer);
    double start = seconds_now();
    Crew crew = {.count = report->rows->count * report->choices,
                 .workers = (int)least(options->jobs, 1),
                 .timeout = (int)options->timeout,
                 .deadline = options->seconds ? start + (double)options->seconds : 0,
                 .work = bench_item,
                 .lost = record_failure,
                 .context = bench};
    int started = run_crew(&crew);
    if (bench->shared->has_no_device)
        return EXIT_NO_DEVICE;
    report_summary(report, bench->shared->device.device >= SKFFT_GPU);
    if (started < crew.count)
        printf("Stopped early; resume with --from %d\n",
               report->rows->rows[started / report->choices].number);
    if (bench->shared->failures)
        printf("%d FAILED, and are left out of the means (%.1f s)\n", bench->shared->failures,
               seconds_now() - start);
    else
        printf("Every result was checked and is right (%.1f s)\n", seconds_now() - start);
    return bench->shared->failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

static bool open_tsv(Report *report) {
    const Options *options = report->options;
    if (!options->tsv)
        return true;
    report->tsv = fopen(options->tsv, options->from > 1 ? "a" : "w");
    if (!report->tsv)
        return FAIL("%s: %s", options->tsv, strerror(errno));
    if (ftell(report->tsv) <= 0)
        report_tsv_heading(report);
    return fflush(report->tsv) == 0 || FAIL("%s: %s", options->tsv, strerror(errno));
}

int bench_command(const Options *options) {
    static Bench bench;
    Rows rows;
    Report *report = &bench.report;
    *report = (Report){.options = options, .rows = &rows, .choices = (int)most(options->candidates, 1)};
    bool is_ready = read_rows(&rows, options) && open_tsv(report);
    if (is_ready) {
        bench.shared = allocate_shared(1, sizeof(Shared));
        report->results = allocate_shared((size_t)rows.count * report->choices, sizeof(Result));
    }
    int status = is_ready ? run_rows(&bench) : complain(EXIT_USAGE);
    if (report->tsv)
        fclose(report->tsv);
    free(rows.rows);
    *report = (Report){0};
    return status;
}

#include "report.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Targets on an H100, as geometric means of time / floor.
static const struct {
    const char *class;
    double floors;
} floor_targets[] = {{"pow2", 1.04}, {"smooth", 1.04}, {"real", 1.15}, {"columns", 1.20}, {"half", 1.25},
                     {"2d", 1.45},   {"large", 1.60},  {"3d", 1.65},   {"awkward", 1.75}};

// Targets for speed-ups over a peer.
static const double headroom_target = 2, large_target = 1.6, small_target = 1.5, gpu_row_target = 0.97;
static const double fftw_target = 2, best_peer_target = 1.5, cpu_row_target = 0.9;
static const double choice_target = 1.05; // the chosen schedule's time over the best one's

static const double small_row_allowance = 0.3e-6; // seconds that a small row may lose to cuFFT

// Where cuFFT is nearer to the floor than this, a tie is about the best there is.
static const double headroom_floors = 1.5;
// A problem that moves less than this stays in L2, and its time is mostly latency.
enum { SMALL_BYTES = 16 << 20 };

typedef struct {
    double logs;
    int count;
} Mean;

static void add(Mean *mean, double ratio) {
    if (ratio > 0 && isfinite(ratio))
        *mean = (Mean){mean->logs + log(ratio), mean->count + 1};
}

static double value(Mean mean) {
    return mean.count ? exp(mean.logs / mean.count) : 0;
}

static double best_peer(const Result *result) {
    double best = 0;
    for (int peer = 0; peer < PEER_COUNT; peer++)
        if (result->peers[peer] > 0 && (best == 0 || result->peers[peer] < best))
            best = result->peers[peer];
    return best;
}

static void put_on_one_line(FILE *file, const char *text) {
    for (const char *c = text; *c; c++)
        if (!isspace((unsigned char)*c))
            fputc(*c, file);
        else if (*c == '\n' && c[1])
            fputs(" |", file), fputs(isspace((unsigned char)c[1]) ? "" : " ", file);
        else if (c[1] && !isspace((unsigned char)c[1]))
            fputc(' ', file);
    fputc('\n', file);
}

void report_tsv_heading(const Report *report) {
    fputs("row\tclass\tproblem\tchoice\tstatus\tfloor_us\tskipper_us\tcufft_us\tfftw_us\tmkl_us\tskipper_"
          "plan_ms\t"
          "cufft_plan_ms\tfftw_plan_ms\tmkl_plan_ms\terror\tbytes\twork_bytes\tnote\n",
          report->tsv);
}

static void put_field(FILE *file, double number) {
    fprintf(file, number > 0 ? "%.6g\t" : "-\t", number);
}

static void write_tsv(FILE *file, const Row *row, int choice, const Result *result, const char *note) {
    fprintf(file, "%d\t%s\t%s\t%d\t%s\t", row->number, row->class, problem_text(&row->problem), choice,
            result->state == MEASURED ? "ok" : "failed");
    put_field(file, 1e6 * result->floor);
    put_field(file, 1e6 * result->skipper);
    for (int peer = 0; peer < PEER_COUNT; peer++)
        put_field(file, 1e6 * result->peers[peer]);
    put_field(file, 1e3 * result->first_run);
    for (int peer = 0; peer < PEER_COUNT; peer++)
        put_field(file, 1e3 * result->peer_first_runs[peer]);
    fprintf(file, "%.2g\t%lld\t%lld\t", result->error, (long long)result->bytes,
            (long long)result->work_bytes);
    put_on_one_line(file, note);
}

static void print_time(const char *name, double seconds) {
    double us = 1e6 * seconds;
    printf(" %s %7.*f", name, us < 1 ? 4 : us < 100 ? 2 : us < 1e4 ? 1 : 0, us);
}

static void print_errors(const Result *result) {
    printf("  error %.1e", result->error);
    for (int peer = 0; peer < PEER_COUNT; peer++)
        if (result->peers[peer] > 0 && !isnan(result->peer_errors[peer]))
            printf(", %s %.1e", peers[peer]->name, result->peer_errors[peer]);
}

static void print_times(const Report *report, const Result *result) {
    print_time("floor", result->floor);
    print_time(" Skipper", result->skipper);
    printf(" (%.2f)", result->skipper / result->floor);
    for (int peer = 0; peer < PEER_COUNT; peer++)
        if (result->peers[peer] > 0) {
            print_time(peers[peer]->name, result->peers[peer]);
            printf(" %5.2fx", result->peers[peer] / result->skipper);
        }
    if (!report->options->plan_times)
        return;
    printf("  plan %.3g ms", 1e3 * result->first_run);
    for (int peer = 0; peer < PEER_COUNT; peer++)
        if (result->peers[peer] > 0)
            printf(", %s %.3g", peers[peer]->name, 1e3 * result->peer_first_runs[peer]);
}

void report_item(const Report *report, int item, const char *note) {
    const Row *row = &report->rows->rows[item / report->choices];
    const Result *result = &report->results[item];
    bool has_choices = report->options->candidates > 0;
    if (report->tsv)
        write_tsv(report->tsv, row, item % report->choices, result, note);
    if (result->state == MEASURED && (report->options->quiet || (has_choices && report->tsv)))
        return;
    printf("%3d %-7s %-25s", row->number, row->class, problem_text(&row->problem));
    if (has_choices)
        printf(" #%-2d", item % report->choices);
    if (result->state == MEASURED)
        print_times(report, result);
    if (result->state == MEASURED && report->options->errors)
        print_errors(result);
    fputs(result->state == FAILED ? " FAILED: " : has_choices ? "  " : "", stdout);
    put_on_one_line(stdout, result->state == FAILED || has_choices ? note : "");
}

typedef struct {
    Mean floors, speed_ups[PEER_COUNT], best_speed_up;
} Group;

static void add_result(Group *group, const Result *result) {
    add(&group->floors, result->skipper / result->floor);
    for (int peer = 0; peer < PEER_COUNT; peer++)
        add(&group->speed_ups[peer], result->peers[peer] / result->skipper);
    add(&group->best_speed_up, best_peer(result) / result->skipper);
}

static void print_target(bool has_target, bool is_met, double target) {
    if (has_target)
        printf(" (target %.2f, %s)", target, is_met ? "met" : "missed");
}

static void print_group(const char *name, const Group *group, double floors, double first_peer, double best) {
    if (!group->floors.count)
        return;
    printf("%-10s %4d rows  %5.2f floors", name, group->floors.count, value(group->floors));
    print_target(floors > 0, value(group->floors) <= floors, floors);
    int peer_count = 0;
    for (int peer = 0; peer < PEER_COUNT; peer++) {
        Mean mean = group->speed_ups[peer];
        if (!mean.count)
            continue;
        peer_count++;
        printf("  %.2fx %s", value(mean), peers[peer]->name);
        if (mean.count < group->floors.count)
            printf(" on %d", mean.count);
        print_target(first_peer > 0 && peer != MKL, value(mean) >= first_peer, first_peer);
    }
    if (peer_count > 1) {
        printf("  %.2fx the faster", value(group->best_speed_up));
        print_target(best > 0, value(group->best_speed_up) >= best, best);
    }
    printf("\n");
}

// The result of the cost model's own choice, or NULL.
static const Result *chosen(const Report *report, int row) {
    const Result *result = &report->results[row * report->choices];
    return result->state == MEASURED ? result : NULL;
}

static void summarise_classes(const Report *report, bool is_gpu) {
    const Row *rows = report->rows->rows;
    bool *counted = allocate(report->rows->count, sizeof *counted);
    for (int first = 0; first < report->rows->count; first++) {
        const char *class = rows[first].class;
        if (counted[first] || strcmp(class, "-") == 0)
            continue;
        Group group = {0};
        for (int i = first; i < report->rows->count; i++) {
            bool belongs = strcasecmp(rows[i].class, class) == 0;
            counted[i] |= belongs;
            if (belongs && chosen(report, i))
                add_result(&group, chosen(report, i));
        }
        double floors = 0;
        for (int i = 0; is_gpu && i < COUNT(floor_targets); i++)
            floors = strcasecmp(floor_targets[i].class, class) == 0 ? floor_targets[i].floors : floors;
        print_group(class, &group, floors, is_gpu && strcasecmp(class, "small") == 0 ? small_target : 0, 0);
    }
    free(counted);
}

static void summarise_all(const Report *report, bool is_gpu) {
    Group headroom = {0}, large = {0}, all = {0};
    for (int i = 0; i < report->rows->count; i++) {
        const Result *result = chosen(report, i);
        if (!result)
            continue;
        add_result(&all, result);
        if (is_gpu && result->bytes >= SMALL_BYTES)
            add_result(&large, result);
        if (result->bytes >= SMALL_BYTES && result->peers[CUFFT] >= headroom_floors * result->floor)
            add_result(&headroom, result);
    }
    print_group("headroom", &headroom, 0, headroom_target, 0);
    print_group("not small", &large, 0, large_target, 0);
    print_group("all", &all, 0, is_gpu ? 0 : fftw_target, best_peer_target);
}

static void list_losses(const Report *report, double target) {
    enum { MAX_LISTED = 40 };
    int losses = 0;
    for (int i = 0; i < report->rows->count; i++) {
        const Result *result = chosen(report, i);
        double speed_up = result ? best_peer(result) / result->skipper : 0;
        if (speed_up == 0 || speed_up >= target ||
            (result->bytes < SMALL_BYTES && result->skipper <= result->peers[CUFFT] + small_row_allowance &&
             result->peers[CUFFT] > 0))
            continue;
        if (!losses)
            printf("Rows under %.2fx the fastest peer (target: none):", target);
        if (losses++ < MAX_LISTED)
            printf(" %d (%.2f)", report->rows->rows[i].number, speed_up);
    }
    if (losses)
        printf("; %d in all\n", losses);
}

// Peer -1 is Skipper.
static void summarise_plan_times(const Report *report, int peer) {
    double *times = allocate(report->rows->count, sizeof *times), total = 0;
    int count = 0;
    for (int i = 0; i < report->rows->count; i++) {
        const Result *result = chosen(report, i);
        if (result && (peer < 0 || result->peers[peer] > 0))
            total += times[count++] = 1e3 * (peer < 0 ? result->first_run : result->peer_first_runs[peer]);
    }
    if (count)
        printf("Plan and first run, %s: median %.3g ms, worst %.4g ms, total %.0f ms\n",
               peer < 0 ? "Skipper" : peers[peer]->name, quantile(times, count, 0.5),
               quantile(times, count, 1), total);
    free(times);
}

static void summarise_choices(const Report *report) {
    Mean gaps = {0};
    int near = 0;
    for (int i = 0; i < report->rows->count; i++) {
        const Result *first = chosen(report, i), *best = first;
        if (!first)
            continue;
        int timed = 0;
        for (const Result *result = first; result < first + report->choices; result++) {
            timed += result->state == MEASURED;
            best = result->state == MEASURED && result->skipper < best->skipper ? result : best;
        }
        double gap = first->skipper / best->skipper;
        add(&gaps, gap);
        near += gap <= choice_target;
        printf("%3d %-25s #0 %.2f floors, best #%d of %d %.2f floors, %+.1f%%\n",
               report->rows->rows[i].number, problem_text(&report->rows->rows[i].problem),
               first->skipper / first->floor, (int)(best - first), timed, best->skipper / best->floor,
               100 * (gap - 1));
    }
    if (gaps.count)
        printf("Choice 0 takes %.3f times the best; %d of %d are within the target of %.2f\n", value(gaps),
               near, gaps.count, choice_target);
}

void report_summary(const Report *report, bool is_gpu) {
    if (report->options->candidates)
        summarise_choices(report);
    if (report->rows->count == 1)
        return;
    printf("Geometric means:\n");
    summarise_classes(report, is_gpu);
    summarise_all(report, is_gpu);
    list_losses(report, is_gpu ? gpu_row_target : cpu_row_target);
    for (int peer = -1; report->options->plan_times && peer < PEER_COUNT; peer++)
        summarise_plan_times(report, peer);
    if (report->options->plan_times && is_gpu)
        printf("Targets: median 100 ms and worst 600 ms with the driver's cache empty; median 2 ms with it "
               "warm\n");
}

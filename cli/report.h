// The benchmark's rows, its summaries and the project's targets.
#pragma once
#include "bench/peer.h"
#include "rows.h"
#include <stdio.h>

// One schedule of one problem. Times are in seconds, and 0 where there is none.
typedef struct {
    enum { NOT_RUN, MEASURED, FAILED } state;
    double floor, skipper, peers[PEER_COUNT];
    double first_run, peer_first_runs[PEER_COUNT]; // with planning
    double error, peer_errors[PEER_COUNT];
    int64_t bytes, work_bytes;
} Result;

typedef struct {
    const Options *options;
    const Rows *rows;
    int choices;     // results for each row
    Result *results; // shared with the worker
    FILE *tsv;
} Report;

void report_tsv_heading(const Report *report);
// The note is the schedule, or why the row failed.
void report_item(const Report *report, int item, const char *note);
void report_summary(const Report *report, bool is_gpu);

#include "ahead.h"
#include "bench/cuda.h"
#include "bench/peer.h"
#include "workers.h"
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const Rows *rows;
    int candidates; // 0 leaves the choice of schedule alone
    bool with_peer, is_open;
} Ahead;

void choose_schedule(int choice) {
    char text[16];
    snprintf(text, sizeof text, "%d", choice);
    setenv("SKFFT_GPU_SCHEDULE", text, true);
}

// Whatever fails here fails again, and is reported, when its row comes up.
static Outcome compile(void *context, int item) {
    Ahead *ahead = context;
    int choices = (int)most(ahead->candidates, 1), choice = item % choices;
    skfft_problem problem = ahead->rows->rows[item / choices].problem;
    if (!ahead->is_open) {
        skfft_device_info info;
        if (skfft_query_device(problem.device, &info) != SKFFT_OK || info.device == SKFFT_CPU ||
            !cuda_open(info.device - SKFFT_GPU))
            return STOP_ALL;
        ahead->with_peer = ahead->with_peer && cufft_peer.open(1);
        ahead->is_open = true;
    }
    if (ahead->candidates)
        choose_schedule(choice);
    Layout layout;
    if (!layout_create(&layout, &problem, false))
        return CARRY_ON;
    Contender peer;
    if (ahead->with_peer && choice == 0 && peer_plan(&cufft_peer, &layout, NULL, &peer))
        peer_destroy(&peer);
    skfft_plan *plan = NULL;
    layout.problem.caller_work_area = true;
    if (skfft_plan_create(&plan, &layout.problem) != SKFFT_OK)
        return after_failure(problem.device);
    skfft_plan_destroy(plan);
    return CARRY_ON;
}

void compile_ahead(const Rows *rows, const Options *options, bool with_peer) {
    enum { PLANS_PER_WORKER = 5 }; // a CUDA context costs about as much as compiling this many
    Ahead ahead = {rows, (int)options->candidates, with_peer, false};
    Crew crew = {.count = rows->count * (int)most(options->candidates, 1),
                 .timeout = (int)options->timeout,
                 .work = compile,
                 .context = &ahead};
    crew.workers = (int)least(options->jobs, crew.count / PLANS_PER_WORKER);
    if (crew.workers < 2 || rows->rows[0].problem.device == SKFFT_CPU)
        return;
    double start = seconds_now();
    if (run_crew(&crew) == crew.count && !options->quiet)
        printf("Compiled ahead in %.1f s\n", seconds_now() - start);
}

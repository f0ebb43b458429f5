// Plans inside a caller's graph capture, in its strictest mode.
#include "fixture.h"

static void begin_capture(void *stream) {
    DRIVER(cuStreamBeginCapture_v2, stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

static CUgraphExec end_capture(void *stream) {
    CUgraph graph = NULL;
    CUgraphExec executable = NULL;
    DRIVER(cuStreamEndCapture, stream, &graph);
    DRIVER(cuGraphInstantiateWithFlags, &executable, graph, 0);
    DRIVER(cuGraphDestroy, graph);
    return executable;
}

static CUgraphExec capture(const skfft_plan *plan, const Data *data, void *stream) {
    begin_capture(stream);
    OK(run(plan, data, stream));
    OK(run(plan, data, stream));
    return end_capture(stream);
}

// Two graphs and a stream all run one plan at once.
static void replay(void) {
    use_primary_context();
    skfft_plan *plan = make_plan(relayed_problem());
    Data data[3];
    void *streams[3];
    for (int i = 0; i < 3; i++) {
        data[i] = make_data(relayed_problem(), i);
        streams[i] = make_stream();
    }
    OK(run(plan, &data[2], streams[2]));
    CUgraphExec graphs[] = {capture(plan, &data[0], streams[0]), capture(plan, &data[1], streams[0])};
    empty_caches();
    for (int round = 0; round < 2; round++) {
        DRIVER(cuGraphLaunch, graphs[0], streams[0]);
        DRIVER(cuGraphLaunch, graphs[1], streams[1]);
        OK(run(plan, &data[2], streams[2]));
        for (int i = 0; i < 3; i++)
            check_output(&data[i], streams[i]);
    }
    skfft_plan_destroy(plan);
    for (int i = 0; i < 2; i++)
        DRIVER(cuGraphExecDestroy, graphs[i]);
    for (int i = 0; i < 3; i++)
        free_data(&data[i]);
}

static void life_cycle_during_capture(void) {
    use_primary_context();
    const char *problems[] = {"c2c 131 2", relayed_problem()};
    void *stream = make_stream();
    for (int i = 0; i < 2; i++) {
        Data data = make_data(problems[i], i);
        begin_capture(stream);
        skfft_plan *plan = make_plan(problems[i]);
        OK(run(plan, &data, stream));
        skfft_plan_destroy(make_plan("z2z 131"));
        empty_caches(); // the rudest that a destroy can be
        CUgraphExec graph = end_capture(stream);
        DRIVER(cuGraphLaunch, graph, stream);
        check_output(&data, stream);
        DRIVER(cuGraphExecDestroy, graph);
        skfft_plan_destroy(plan);
        free_data(&data);
    }
}

static void first_plan_during_capture(void) {
    use_primary_context();
    void *stream = make_stream();
    begin_capture(stream);
    skfft_plan_destroy(make_plan("z2z 131"));
    DRIVER(cuGraphExecDestroy, end_capture(stream));
}

static void graph_areas_go_with_their_graphs(void) {
    need_simulator();
    use_primary_context();
    skfft_plan *plan = make_plan(relayed_problem());
    Data data = make_data(relayed_problem(), 1);
    void *stream = make_stream();
    int64_t before = FOUND(simulator_state)().allocations;
    CUgraphExec graph = capture(plan, &data, stream);
    EXPECT(FOUND(simulator_state)().allocations == before + 1);
    DRIVER(cuGraphExecDestroy, graph);
    empty_caches();
    EXPECT(FOUND(simulator_state)().allocations == before);
    skfft_plan_destroy(plan);
    free_data(&data);
}

const Test graph_tests[] = {
    {"replay", replay},
    {"life_cycle_during_capture", life_cycle_during_capture},
    {"first_plan_during_capture", first_plan_during_capture},
    {"graph_areas_go_with_their_graphs", graph_areas_go_with_their_graphs},
    {NULL, NULL},
};

// Executions that overlap. The simulator faults any two that touch the same bytes in no order.
#include "fixture.h"

#include <pthread.h>
#include <stdlib.h>

enum { ROUNDS = 3, THREADS = 4 };

static void alternate(skfft_plan *const plans[2]) {
    Data data[] = {make_data(relayed_problem(), 1), make_data(relayed_problem(), 2)};
    void *streams[] = {make_stream(), make_stream()};
    EXPECT(skfft_work_size(plans[0]) > 0);
    for (int i = 0; i < 2 * ROUNDS; i++)
        OK(run(plans[i % 2], &data[i % 2], streams[i % 2]));
    for (int i = 0; i < 2; i++) {
        check_output(&data[i], streams[i]);
        free_data(&data[i]);
    }
}

static void one_plan_on_two_streams(void) {
    use_primary_context();
    skfft_plan *plan = make_plan(relayed_problem());
    alternate((skfft_plan *[]){plan, plan});
    skfft_plan_destroy(plan);
}

static void two_plans_at_once(void) {
    use_primary_context();
    skfft_plan *plans[] = {make_plan(relayed_problem()), make_plan(relayed_problem())};
    alternate(plans);
    skfft_plan_destroy(plans[0]);
    skfft_plan_destroy(plans[1]);
}

// The second stream may well get the first one's handle.
static void stream_destroyed_between_turns(void) {
    use_primary_context();
    skfft_plan *plan = make_plan(relayed_problem());
    Data data[] = {make_data(relayed_problem(), 1), make_data(relayed_problem(), 2)};
    void *stream = make_stream();
    OK(run(plan, &data[0], stream));
    DRIVER(cuStreamDestroy_v2, stream);
    stream = make_stream();
    OK(run(plan, &data[1], stream));
    for (int i = 0; i < 2; i++) {
        check_output(&data[i], stream);
        free_data(&data[i]);
    }
    skfft_plan_destroy(plan);
}

static void destroyed_while_running(void) {
    use_primary_context();
    Data data = make_data(relayed_problem(), 1);
    skfft_plan *plan = make_plan(relayed_problem());
    void *stream = make_stream();
    for (int i = 0; i < ROUNDS; i++)
        OK(run(plan, &data, stream));
    skfft_plan_destroy(plan);
    empty_caches();
    check_output(&data, stream);
    free_data(&data);
}

typedef struct {
    pthread_t thread;
    const skfft_plan *shared;
    Data data;
    void *stream;
} Worker;

static void *work(void *context) {
    Worker *worker = context;
    Data own_data = make_data("c2c 131 3", 7);
    for (int i = 0; i < ROUNDS; i++) {
        skfft_plan *own = make_plan("c2c 131 3");
        OK(run(worker->shared, &worker->data, worker->stream));
        OK(run(own, &own_data, worker->stream));
        skfft_plan_destroy(own);
    }
    check_output(&own_data, worker->stream);
    free_data(&own_data);
    EXPECT(current_context() == NULL);
    return NULL;
}

static void many_threads(void) {
    use_primary_context();
    skfft_plan *plan = make_plan(relayed_problem());
    Worker workers[THREADS];
    for (int i = 0; i < THREADS; i++)
        workers[i] =
            (Worker){.shared = plan, .data = make_data(relayed_problem(), i), .stream = make_stream()};
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        check_output(&workers[i].data, workers[i].stream);
        free_data(&workers[i].data);
    }
    skfft_plan_destroy(plan);
}

const Test stream_tests[] = {
    {"one_plan_on_two_streams", one_plan_on_two_streams},
    {"two_plans_at_once", two_plans_at_once},
    {"stream_destroyed_between_turns", stream_destroyed_between_turns},
    {"destroyed_while_running", destroyed_while_running},
    {"many_threads", many_threads},
    {NULL, NULL},
};

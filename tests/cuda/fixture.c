#include "fixture.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Other tests measure accuracy. These only tell a transform from one that was disturbed.
static const double TOLERANCE = 1e-4;

void give_up(const char *expected, const char *file, int line) {
    fprintf(stderr, "%s:%d: expected %s\nlast error: %s\n", file, line, expected, skfft_error());
    _Exit(1);
}

void *find_in_driver(const char *name) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    return library ? dlsym(library, name) : NULL;
}

bool is_simulated(void) {
    return FOUND(simulator_state) != NULL;
}

void need_simulator(void) {
    if (!is_simulated())
        exit(SKIPPED);
}

skfft_problem gpu_problem(const char *text) {
    skfft_problem problem;
    OK(skfft_parse(text, &problem));
    problem.device = SKFFT_GPU;
    return problem;
}

static const char *relayed;
static char relayed_choice[16];

skfft_status try_plan(const char *text, skfft_plan **plan) {
    skfft_problem problem = gpu_problem(text);
    if (text != relayed)
        return skfft_plan_create(plan, &problem);
    setenv("SKFFT_GPU_SCHEDULE", relayed_choice, 1);
    skfft_status status = skfft_plan_create(plan, &problem);
    unsetenv("SKFFT_GPU_SCHEDULE");
    return status;
}

skfft_plan *make_plan(const char *text) {
    skfft_plan *plan = NULL;
    OK(try_plan(text, &plan));
    return plan;
}

// Out of place, this transform needs a work area for nothing but counters or a ring.
const char *relayed_problem(void) {
    if (relayed)
        return relayed;
    if (is_simulated())
        setenv("SKFFT_GPU_LIMITS", "cluster=1,shared=8192,l2=262144,processors=1", 1);
    relayed = is_simulated() ? "c2c 64x64 16" : "c2c 1024x1024 16";
    skfft_problem problem = gpu_problem(relayed);
    size_t work_size = 0;
    for (int choice = 0; work_size == 0; choice++) {
        snprintf(relayed_choice, sizeof relayed_choice, "%d", choice);
        setenv("SKFFT_GPU_SCHEDULE", relayed_choice, 1);
        OK(skfft_estimate(&work_size, &problem));
    }
    unsetenv("SKFFT_GPU_SCHEDULE");
    return relayed;
}

static void upload(const Data *data, void *to, void *stream) {
    OK(skfft_copy(SKFFT_GPU, to, data->signal, data->points * sizeof *data->signal, stream));
    OK(skfft_synchronize(SKFFT_GPU, stream));
}

Data make_data(const char *text, unsigned seed) {
    Data data = {.problem = gpu_problem(text), .points = 1};
    OK(skfft_resolve(&data.problem, false));
    for (int axis = 0; axis < data.problem.rank; axis++)
        data.points *= data.problem.shape[axis];
    size_t bytes = data.points * sizeof *data.signal;
    EXPECT(data.signal = malloc(bytes));
    for (size_t i = 0; i < 2 * data.points; i++)
        ((float *)data.signal)[i] = (float)rand_r(&seed) / (float)RAND_MAX - 0.5F;
    OK(skfft_allocate(SKFFT_GPU, &data.in, bytes));
    OK(skfft_allocate(SKFFT_GPU, &data.out, bytes));
    upload(&data, data.in, NULL);
    return data;
}

void free_data(Data *data) {
    OK(skfft_free(SKFFT_GPU, data->in));
    OK(skfft_free(SKFFT_GPU, data->out));
    free(data->signal);
}

skfft_status run(const skfft_plan *plan, const Data *data, void *stream) {
    return skfft_execute(plan, data->in, data->out, &(skfft_call){.stream = stream});
}

// Every bin of a transform is in two sums: the bins add up to n times the first point, and their
// energy is n times the signal's.
static void check_transform(const float complex *signal, const float complex *spectrum, size_t n) {
    double complex sum = 0;
    double energy[2] = {0, 0};
    for (size_t i = 0; i < n; i++) {
        sum += spectrum[i];
        energy[0] += crealf(signal[i] * conjf(signal[i]));
        energy[1] += crealf(spectrum[i] * conjf(spectrum[i]));
    }
    EXPECT(cabs(sum / (double)n - signal[0]) < TOLERANCE);
    EXPECT(fabs(energy[1] / (double)n / energy[0] - 1) < TOLERANCE);
}

void check_output(const Data *data, void *stream) {
    size_t n = 1;
    for (int axis = 0; axis < data->problem.rank; axis++)
        n *= data->problem.axes >> axis & 1 ? data->problem.shape[axis] : 1;
    float complex *spectrum = malloc(data->points * sizeof *spectrum);
    EXPECT(spectrum);
    OK(skfft_copy(SKFFT_GPU, spectrum, data->out, data->points * sizeof *spectrum, stream));
    OK(skfft_synchronize(SKFFT_GPU, stream));
    for (size_t first = 0; first < data->points; first += n)
        check_transform(data->signal + first, spectrum + first, n);
    free(spectrum);
    upload(data, data->out, stream);
}

CUcontext use_primary_context(void) {
    CUcontext context = NULL;
    DRIVER(cuDevicePrimaryCtxRetain, &context, 0);
    DRIVER(cuCtxSetCurrent, context);
    return context;
}

CUcontext current_context(void) {
    CUcontext context = NULL;
    DRIVER(cuCtxGetCurrent, &context);
    return context;
}

void *make_stream(void) {
    CUstream stream = NULL;
    DRIVER(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
    return stream;
}

void empty_caches(void) {
    void *memory = NULL;
    EXPECT(skfft_allocate(SKFFT_GPU, &memory, (size_t)1 << 42) == SKFFT_OUT_OF_MEMORY);
}

int main(int argc, char **argv) {
    const Test *lists[] = {stream_tests, graph_tests, context_tests, resource_tests, variable_tests};
    skfft_device_info info;
    OK(skfft_query_device(SKFFT_CPU, &info));
    if (info.gpu_count == 0)
        return SKIPPED;
    for (size_t i = 0; i < sizeof lists / sizeof(const Test *); i++)
        for (const Test *test = lists[i]; test->name; test++)
            if (argc == 2 && strcmp(argv[1], test->name) == 0) {
                test->run();
                EXPECT(!is_simulated() || FOUND(simulator_state)().faults == 0);
                return 0;
            }
    fprintf(stderr, "name one of the tests in tests/cuda/CMakeLists.txt\n");
    return 2;
}

// What the tests of the CUDA layer share. They use the public API, and the driver as a caller would.
#pragma once
#include "simulator.h"
#include "skfft.h"

#include <complex.h>

enum { SKIPPED = 77 };

#define EXPECT(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))
#define OK(call) EXPECT((call) == SKFFT_OK)
_Noreturn void give_up(const char *expected, const char *file, int line);

// A function of whichever libcuda.so.1 the loader finds, or NULL.
void *find_in_driver(const char *name);
#define FOUND(name) ((__typeof__(&(name)))find_in_driver(#name))
#define DRIVER(name, ...) EXPECT(FOUND(name)(__VA_ARGS__) == CUDA_SUCCESS)

bool is_simulated(void);
void need_simulator(void); // skips the test on a real GPU

// A problem whose plans hand over through counters in a work area, whatever the cost model prefers.
const char *relayed_problem(void);
skfft_problem gpu_problem(const char *text);
skfft_status try_plan(const char *text, skfft_plan **plan);
skfft_plan *make_plan(const char *text);

// Random input for a packed f32 C2C problem, and room for the output.
typedef struct {
    skfft_problem problem;
    size_t points;
    float complex *signal; // the host's copy of the input
    void *in, *out;
} Data;

Data make_data(const char *text, unsigned seed);
void free_data(Data *data);
skfft_status run(const skfft_plan *plan, const Data *data, void *stream);
// Checks the output once the stream has finished, and then overwrites it.
void check_output(const Data *data, void *stream);

// Makes the device's primary context current, as the CUDA runtime does.
CUcontext use_primary_context(void);
CUcontext current_context(void);
void *make_stream(void); // one that the default stream does not wait for
// An allocation that cannot succeed makes the library free all that it has kept.
void empty_caches(void);

typedef struct {
    const char *name;
    void (*run)(void);
} Test;

// Each list ends with a NULL name.
extern const Test stream_tests[], graph_tests[], context_tests[], resource_tests[], variable_tests[];

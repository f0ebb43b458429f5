#include "cuda/limits.h"

#include "cuda/module.h"
#include "support/error.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    OLDEST_TARGET = 75,
    ASYNC_COPY_TARGET = 80,
    CLUSTER_TARGET = 90,
    CLUSTER_DRIVER = 12080, // takes PTX 8.6
    LARGEST_CLUSTER = 16,
    LARGEST_BLOCK = 1024,
    LAST_CHOICE = 9999, // the scheduler keeps a ranking this long
};

// About an L4's. Devices that share the host's memory may report far too little, or nothing.
static const double SLOWEST_MEMORY = 5;

static const char SPACES[] = " \t\r\n";

// No attribute tells the largest cluster, which depends on how many processors the chip or its
// partition has in one group. So ask about an empty kernel whose blocks each fill a processor.
static skfft_status probe_clusters(Cache *cache, Limits *limits) {
    Kernel probe = {.ptx = ".version 8.0\n.target sm_90\n.address_size 64\n"
                           ".visible .entry skipper()\n{\nret;\n}\n",
                    .blocks = LARGEST_CLUSTER,
                    .threads = LARGEST_BLOCK,
                    .cluster_blocks = LARGEST_CLUSTER,
                    .shared_bytes = limits->shared_per_block};
    CUlaunchConfig config = launch_shape(&probe);
    Resource *module = NULL;
    int blocks = 0;
    TRY(module_take(cache, probe.ptx, &module));
    skfft_status status = module_prepare(module, &probe, 0);
    if (status == SKFFT_OK)
        status = CUDA(cuOccupancyMaxPotentialClusterSize, &blocks, module->function, &config);
    cache_drop(module);
    if (blocks >= PORTABLE_CLUSTER_BLOCKS)
        limits->cluster_blocks = blocks >= LARGEST_CLUSTER ? LARGEST_CLUSTER : PORTABLE_CLUSTER_BLOCKS;
    return status;
}

skfft_status limits_of_device(CUdevice device, Cache *cache, Limits *limits, int *capability) {
    int major = 0;
    int minor = 0;
    int l2_bytes = 0;
    int has_clusters = 0;
    int memory_kilohertz = 0;
    int bus_bits = 0;
    const struct {
        CUdevice_attribute attribute;
        int *value;
    } questions[] = {
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
        {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, &l2_bytes},
        {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, &memory_kilohertz},
        {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, &bus_bits},
        {CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, &has_clusters},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &limits->processors},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, &limits->threads_per_processor},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, &limits->shared_per_processor},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &limits->shared_per_block},
        {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, &limits->f64_slowdown},
    };
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++)
        TRY(CUDA(cuDeviceGetAttribute, questions[i].value, questions[i].attribute, device));
    *capability = 10 * major + minor;
    if (*capability < OLDEST_TARGET)
        return fail(SKFFT_UNSUPPORTED,
                    "the GPU has compute capability %d.%d and 7.5 is needed: set SKFFT_DEVICE=cpu", major,
                    minor);
    limits->l2_bytes = l2_bytes;
    double bytes_a_cycle = 2.0 * bus_bits / CHAR_BIT; // on both edges of the clock
    limits->memory_speed = fmax(SLOWEST_MEMORY, bytes_a_cycle * memory_kilohertz / 1e6 / limits->processors);
    limits->cluster_blocks = 1;
    limits->target = *capability >= ASYNC_COPY_TARGET ? ASYNC_COPY_TARGET : OLDEST_TARGET;
    if (*capability < CLUSTER_TARGET || driver.version < CLUSTER_DRIVER)
        return SKFFT_OK;
    limits->target = CLUSTER_TARGET;
    return has_clusters ? probe_clusters(cache, limits) : SKFFT_OK;
}

// Reads a whole number and the spaces around it. Returns -1 if there is none.
static int read_number(const char **text) {
    char *end = NULL;
    long long value = strtoll(*text, &end, 10);
    if (end == *text || value < 0)
        return -1;
    *text = end + strspn(end, SPACES);
    return value > INT_MAX ? INT_MAX : (int)value;
}

static int lesser(int64_t a, int b) {
    return a < b ? (int)a : b;
}

static bool lower(Limits *limits, const char *name, int value) {
    if (strcasecmp(name, "cluster") == 0 && (value & (value - 1)) == 0) {
        limits->cluster_blocks = lesser(limits->cluster_blocks, value);
    } else if (strcasecmp(name, "shared") == 0) {
        int cut = limits->shared_per_block - lesser(limits->shared_per_block, value);
        limits->shared_per_block -= cut;
        limits->shared_per_processor -= cut;
    } else if (strcasecmp(name, "l2") == 0) {
        limits->l2_bytes = lesser(limits->l2_bytes, value);
    } else if (strcasecmp(name, "processors") == 0) {
        limits->processors = lesser(limits->processors, value);
    } else if (strcasecmp(name, "target") == 0 &&
               (value == OLDEST_TARGET || value == ASYNC_COPY_TARGET || value == CLUSTER_TARGET)) {
        limits->target = lesser(limits->target, value);
    } else {
        return false;
    }
    return true;
}

static skfft_status lower_limits(Limits *limits, const char *text) {
    static const char SEPARATORS[] = ", \t\r\n";
    while (*(text += strspn(text, SEPARATORS))) {
        const char *item = text;
        char name[16] = "";
        int name_end = 0;
        bool named = sscanf(text, "%15[a-zA-Z0-9] =%n", name, &name_end) == 1 && name_end > 0;
        text += name_end;
        int value = named ? read_number(&text) : -1;
        if (value < 1 || (*text && *text != ',') || !lower(limits, name, value))
            return fail(
                SKFFT_INVALID_ARGUMENT,
                "SKFFT_GPU_LIMITS has \"%.40s\": it takes, with commas between, cluster=POWER_OF_TWO, "
                "shared=BYTES, l2=BYTES, processors=COUNT and target=75, 80 or 90",
                item);
    }
    if (limits->target < CLUSTER_TARGET)
        limits->cluster_blocks = 1;
    return SKFFT_OK;
}

static const char *variable(const char *name) {
    const char *text = getenv(name);
    return text ? text + strspn(text, SPACES) : "";
}

skfft_status limits_from_environment(Limits *limits, int *choice) {
    const char *schedule = variable("SKFFT_GPU_SCHEDULE");
    const char *rest = schedule;
    *choice = *schedule ? read_number(&rest) : 0;
    if (*choice < 0 || *rest)
        return fail(SKFFT_INVALID_ARGUMENT, "SKFFT_GPU_SCHEDULE is \"%.40s\": it takes a number from 0",
                    schedule);
    if (*choice > LAST_CHOICE)
        return fail(SKFFT_UNSUPPORTED, "SKFFT_GPU_SCHEDULE is past the last schedule of any problem");
    return lower_limits(limits, variable("SKFFT_GPU_LIMITS"));
}

// The devices that the simulator can present.
#include "driver/objects.h"

#include <stdlib.h>
#include <string.h>

enum { KIBIBYTE = 1024, MEBIBYTE_SHIFT = 20, GIBIBYTE_SHIFT = 30 };

static const Model MODELS[] = {
    {75, "Simulated T4", 40, 1024, 64 * KIBIBYTE, 1, 32, 4, 16, 5001, 256},
    {80, "Simulated A100", 108, 2048, 164 * KIBIBYTE, 1, 2, 40, 40, 1215, 5120},
    {90, "Simulated H100", 132, 2048, 228 * KIBIBYTE, 16, 2, 50, 80, 2619, 5120},
    {120, "Simulated RTX 5090", 170, 1536, 100 * KIBIBYTE, 8, 64, 96, 32, 14001, 512},
};

static const Model *devices[MAX_DEVICES];
static int device_count = -1;

static const Model *model_named(const char *name, size_t length) {
    for (const Model *model = MODELS; model < MODELS + sizeof MODELS / sizeof *MODELS; model++) {
        char own[16];
        if ((size_t)snprintf(own, sizeof own, "sm_%d", model->capability) == length &&
            strncasecmp(own, name, length) == 0)
            return model;
    }
    return NULL;
}

static CUresult read_devices(const char *list) {
    static const char SEPARATORS[] = ", \t\r\n";
    int count = 0;
    for (size_t length; *(list += strspn(list, SEPARATORS)) && strcasecmp(list, "none") != 0;
         list += length) {
        length = strcspn(list, SEPARATORS);
        if (count == MAX_DEVICES || !(devices[count++] = model_named(list, length)))
            return complain(
                CUDA_ERROR_INVALID_VALUE,
                "SKFFT_SIMULATOR_DEVICES takes none, or up to %d of sm_75, sm_80, sm_90 and sm_120",
                MAX_DEVICES);
    }
    device_count = count;
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
    (void)flags;
    DRIVER_CALL;
    if (device_count < 0)
        CHECK(read_devices(setting("DEVICES", "sm_90")));
    return device_count ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

int driver_version(void) {
    return (int)strtol(setting("VERSION", "13000"), NULL, 10);
}

CUresult cuDriverGetVersion(int *version) {
    DRIVER_CALL;
    *version = driver_version();
    return CUDA_SUCCESS;
}

CUresult device_model(CUdevice device, const Model **model) {
    if (device < 0 || device >= device_count)
        return device_count < 0 ? NOT_INITIALIZED : INVALID_DEVICE;
    *model = devices[device];
    return CUDA_SUCCESS;
}

// From sm_80 the system keeps a kibibyte of each block's shared memory.
int shared_per_block(const Model *model) {
    return model->shared_per_processor - (model->capability >= 80 ? KIBIBYTE : 0);
}

size_t total_memory(const Model *model) {
    return (size_t)model->memory_gibibytes << GIBIBYTE_SHIFT;
}

CUresult cuDeviceGetCount(int *count) {
    DRIVER_CALL;
    *count = device_count;
    return device_count < 0 ? NOT_INITIALIZED : CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    DRIVER_CALL;
    const Model *model;
    *device = ordinal;
    return device_model(ordinal, &model);
}

CUresult cuDeviceGetName(char *name, int capacity, CUdevice device) {
    DRIVER_CALL;
    const Model *model;
    CHECK(device_model(device, &model));
    snprintf(name, capacity, "%s", model->name);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device) {
    DRIVER_CALL;
    const Model *model;
    CHECK(device_model(device, &model));
    *bytes = total_memory(model);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    DRIVER_CALL;
    const Model *model;
    CHECK(device_model(device, &model));
    const struct {
        CUdevice_attribute attribute;
        int value;
    } answers[] = {
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, model->processors},
        {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, model->memory_megahertz * 1000},
        {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, model->bus_bits},
        {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, model->l2_mebibytes << MEBIBYTE_SHIFT},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, model->threads_per_processor},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, model->capability / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, model->capability % 10},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, model->shared_per_processor},
        {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, model->f64_slowdown},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, shared_per_block(model)},
        {CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, model->cluster_blocks > 1},
    };
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        if (answers[i].attribute == attribute) {
            *value = answers[i].value;
            return CUDA_SUCCESS;
        }
    }
    return complain(CUDA_ERROR_INVALID_VALUE, "device attribute %d is not simulated", attribute);
}

#include "cuda/toolkit.h"

#include "cuda/cache.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Of nvJitLinkInputType. The second tells raw LTO-IR from a fatbin.
enum { INPUT_PTX = 2, INPUT_ANY = 10 };
// LTO callbacks came with CUDA 12.6.
enum { OLDEST_MAJOR = 12 };

// Both libraries hand over each result in two calls.
typedef int GetSize(void *handle, size_t *bytes);
typedef int GetData(void *handle, void *data);

// clang-format off
#define COMPILER_FUNCTIONS(X) \
    X(nvrtcCreateProgram, void **program, const char *source, const char *name, int header_count, \
      const char *const *headers, const char *const *header_names) \
    X(nvrtcCompileProgram, void *program, int option_count, const char *const *options) \
    X(nvrtcGetProgramLogSize, void *program, size_t *bytes) \
    X(nvrtcGetProgramLog, void *program, void *log) \
    X(nvrtcGetLTOIRSize, void *program, size_t *bytes) \
    X(nvrtcGetLTOIR, void *program, void *lto) \
    X(nvrtcDestroyProgram, void **program)
#define LINKER_FUNCTIONS(X) \
    X(nvJitLinkCreate, void **link, uint32_t option_count, const char **options) \
    X(nvJitLinkAddData, void *link, int type, const void *data, size_t bytes, const char *name) \
    X(nvJitLinkComplete, void *link) \
    X(nvJitLinkGetErrorLogSize, void *link, size_t *bytes) \
    X(nvJitLinkGetErrorLog, void *link, void *log) \
    X(nvJitLinkGetLinkedPtxSize, void *link, size_t *bytes) \
    X(nvJitLinkGetLinkedPtx, void *link, void *ptx) \
    X(nvJitLinkGetLinkedCubinSize, void *link, size_t *bytes) \
    X(nvJitLinkGetLinkedCubin, void *link, void *cubin) \
    X(nvJitLinkDestroy, void **link)
// clang-format on

#define POINTER(name, ...) int (*name)(__VA_ARGS__);
static struct {
    COMPILER_FUNCTIONS(POINTER)
    LINKER_FUNCTIONS(POINTER)
} toolkit;

// Python packages keep the two libraries off the loader's path, side by side or in sibling folders.
static void *open_linker(void *compiler, int major) {
    static const char *const folders[] = {"", "/../../nvjitlink/lib"};
    char origin[PATH_MAX] = "";
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "libnvJitLink.so.%d", major);
    void *linker = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    bool located = dlinfo(compiler, RTLD_DI_ORIGIN, origin) == 0;
    for (size_t i = 0; located && !linker && i < sizeof folders / sizeof *folders; i++) {
        char beside[2 * PATH_MAX];
        snprintf(beside, sizeof beside, "%s%s/libnvJitLink.so.%d", origin, folders[i], major);
        linker = dlopen(beside, RTLD_NOW);
    }
    return linker ? linker : dlopen(path, RTLD_NOW);
}

static bool open_release(int major, int flags) {
    char name[32];
    snprintf(name, sizeof name, "libnvrtc.so.%d", major);
    void *compiler = dlopen(name, RTLD_NOW | flags);
    void *linker = compiler ? open_linker(compiler, major) : NULL;
    bool complete = linker != NULL;
#define IN_COMPILER(name, ...) complete = complete && FIND_FUNCTION(toolkit, compiler, name);
#define IN_LINKER(name, ...) complete = complete && FIND_FUNCTION(toolkit, linker, name);
    COMPILER_FUNCTIONS(IN_COMPILER)
    LINKER_FUNCTIONS(IN_LINKER)
    return complete;
}

// A release that the program has loaded is most likely the one that compiled its callbacks.
static skfft_status open_toolkit(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool opened;
    pthread_mutex_lock(&lock);
    for (int pass = 0; pass < 2; pass++)
        for (int major = driver.version / 1000; !opened && major >= OLDEST_MAJOR; major--)
            opened = open_release(major, pass == 0 ? RTLD_NOLOAD : 0);
    bool found = opened;
    pthread_mutex_unlock(&lock);
    return found ? SKFFT_OK
                 : fail(SKFFT_UNSUPPORTED,
                        "JIT callbacks need libnvrtc and libnvJitLink of CUDA 12.6 or later: "
                        "add their folder to LD_LIBRARY_PATH");
}

static skfft_status fetch(void *handle, GetSize *get_size, GetData *get_data, Code *code) {
    size_t bytes = 0;
    int result = get_size(handle, &bytes);
    void *data = calloc(1, bytes + 1);
    if (!data)
        return out_of_host_memory();
    if (result != 0 || get_data(handle, data) != 0) {
        free(data);
        return fail(SKFFT_DEVICE_FAILED, "the CUDA toolkit gave no code for a callback");
    }
    *code = (Code){data, bytes};
    return SKFFT_OK;
}

static skfft_status complain(const char *tool, int result, void *handle, GetSize *get_size,
                             GetData *get_log) {
    Code log = {0};
    if (handle)
        fetch(handle, get_size, get_log, &log);
    fail(SKFFT_DEVICE_FAILED, "%s failed on a callback with error %d; check its name, signature and code: %s",
         tool, result, log.data ? (const char *)log.data : "");
    free((void *)log.data);
    return SKFFT_DEVICE_FAILED;
}

skfft_status toolkit_compile_to_lto(const char *source, int capability, Code *lto) {
    TRY(open_toolkit());
    char architecture[32];
    snprintf(architecture, sizeof architecture, "-arch=compute_%d", capability);
    const char *options[] = {architecture, "-dlto", "-rdc=true"};
    void *program = NULL;
    int result = toolkit.nvrtcCreateProgram(&program, source, "callbacks.cu", 0, NULL, NULL);
    if (result == 0)
        result = toolkit.nvrtcCompileProgram(program, sizeof options / sizeof *options, options);
    skfft_status status = result == 0 ? fetch(program, toolkit.nvrtcGetLTOIRSize, toolkit.nvrtcGetLTOIR, lto)
                                      : complain("NVRTC", result, program, toolkit.nvrtcGetProgramLogSize,
                                                 toolkit.nvrtcGetProgramLog);
    if (program)
        toolkit.nvrtcDestroyProgram(&program);
    return status;
}

// From LTO-IR to PTX, or from PTX to machine code.
static skfft_status run_linker(const Code *inputs, int count, int capability, bool to_ptx, Code *output) {
    TRY(open_toolkit());
    char architecture[32];
    snprintf(architecture, sizeof architecture, "-arch=sm_%d", capability);
    const char *options[] = {architecture, "-lto", "-ptx"};
    void *link = NULL;
    int result = toolkit.nvJitLinkCreate(&link, to_ptx ? 3 : 1, options);
    for (int i = 0; result == 0 && i < count; i++)
        result = toolkit.nvJitLinkAddData(link, to_ptx ? INPUT_ANY : INPUT_PTX, inputs[i].data,
                                          inputs[i].bytes, "callback");
    if (result == 0)
        result = toolkit.nvJitLinkComplete(link);
    skfft_status status = SKFFT_OK;
    if (result != 0)
        status = complain("nvJitLink", result, link, toolkit.nvJitLinkGetErrorLogSize,
                          toolkit.nvJitLinkGetErrorLog);
    else if (to_ptx)
        status = fetch(link, toolkit.nvJitLinkGetLinkedPtxSize, toolkit.nvJitLinkGetLinkedPtx, output);
    else
        status = fetch(link, toolkit.nvJitLinkGetLinkedCubinSize, toolkit.nvJitLinkGetLinkedCubin, output);
    if (link)
        toolkit.nvJitLinkDestroy(&link);
    return status;
}

skfft_status toolkit_link_to_ptx(const Code *inputs, int count, int capability, Code *ptx) {
    return run_linker(inputs, count, capability, true, ptx);
}

skfft_status toolkit_assemble(const char *ptx, int capability, Code *cubin) {
    return run_linker(&(Code){ptx, strlen(ptx) + 1}, 1, capability, false, cubin);
}

// FFTW as a peer, and MKL through the FFTW interface that it exports.
#include "bench/library.h"
#include "bench/peer.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { FFTW_MEASURE = 0, FFTW_UNALIGNED = 2, FFTW_ALIGNMENT = 16 };

// One precision of one library. A Dimension is laid out as an fftw_iodim64.
typedef struct {
    void *(*plan_c2c)(int, const Dimension *, int, const Dimension *, void *, void *, int sign, unsigned);
    void *(*plan_r2c)(int, const Dimension *, int, const Dimension *, void *, void *, unsigned);
    void *(*plan_c2r)(int, const Dimension *, int, const Dimension *, void *, void *, unsigned);
    void *(*plan_r2r)(int, const Dimension *, int, const Dimension *, void *, void *, const int *kinds,
                      unsigned);
    void (*execute[SKFFT_R2R + 1])(void *plan, void *in, void *out);
    void (*destroy)(void *plan);
    int (*import_wisdom)(const char *path), (*export_wisdom)(const char *path);
    char wisdom_path[TEXT_CAPACITY];
} Interface;

typedef struct {
    const Interface *interface;
    skfft_kind kind;
    void *plan;
} Plan;

static const char *const prefixes[2] = {"fftwf_", "fftw_"};
static Interface fftw[2], mkl[2];

static bool load_interface(Interface *in, const char *const *files, const char *prefix) {
    const Symbol symbols[] = {
        {"plan_guru64_dft", &in->plan_c2c},
        {"plan_guru64_dft_r2c", &in->plan_r2c},
        {"plan_guru64_dft_c2r", &in->plan_c2r},
        {"plan_guru64_r2r", &in->plan_r2r},
        {"execute_dft", &in->execute[SKFFT_C2C]},
        {"execute_dft_r2c", &in->execute[SKFFT_R2C]},
        {"execute_dft_c2r", &in->execute[SKFFT_C2R]},
        {"execute_r2r", &in->execute[SKFFT_R2R]},
        {"destroy_plan", &in->destroy},
    };
    return load_library(files, prefix, symbols, COUNT(symbols));
}

static bool use_threads(const char *const *files, const char *prefix, int threads) {
    int (*init)(void) = NULL;
    void (*set)(int) = NULL;
    const Symbol symbols[] = {{"init_threads", &init}, {"plan_with_nthreads", &set}};
    if (!load_library(files, prefix, symbols, COUNT(symbols)))
        return false;
    init();
    set(threads);
    return true;
}

// On a few lengths of millions, measuring would outlast the time that a row is given.
static bool limit_planning(const char *const *files, const char *prefix) {
    enum { MOST_SECONDS = 240 };
    void (*set_timelimit)(double) = NULL;
    if (!load_library(files, prefix, &(Symbol){"set_timelimit", &set_timelimit}, 1))
        return false;
    set_timelimit(MOST_SECONDS);
    return true;
}

// Measuring takes up to minutes, so its results are kept in the user's cache folder.
static bool recall_wisdom(Interface *in, const char *const *files, const char *prefix, int threads) {
    const Symbol symbols[] = {{"import_wisdom_from_filename", &in->import_wisdom},
                              {"export_wisdom_to_filename", &in->export_wisdom}};
    if (!load_library(files, prefix, symbols, COUNT(symbols)))
        return false;
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *path = in->wisdom_path;
    int length = snprintf(path, TEXT_CAPACITY / 2, "%s%s",
                          cache  ? cache
                          : home ? home
                                 : ".",
                          cache ? "" : "/.cache");
    mkdir(path, S_IRWXU);
    snprintf(path + least(length, TEXT_CAPACITY / 2), TEXT_CAPACITY / 2, "/skfft-%swisdom-%d", prefix,
             threads);
    in->import_wisdom(path);
    return true;
}

static bool open_fftw(int threads) {
    const char *files[2][2] = {{"libfftw3f.so.3"}, {"libfftw3.so.3"}};
    const char *threaded[2][2] = {{"libfftw3f_omp.so.3"}, {"libfftw3_omp.so.3"}};
    for (int i = 0; i < 2; i++)
        if (!load_interface(&fftw[i], files[i], prefixes[i]) ||
            (threads > 1 && !use_threads(threaded[i], prefixes[i], threads)) ||
            !limit_planning(files[i], prefixes[i]) ||
            !recall_wisdom(&fftw[i], files[i], prefixes[i], threads))
            return false;
    return true;
}

static bool open_mkl(int threads) {
    const char *files[] = {"libmkl_rt.so.3", "libmkl_rt.so.2", NULL};
    setenv("MKL_THREADING_LAYER", threads > 1 ? "GNU" : "SEQUENTIAL", true);
    for (int i = 0; i < 2; i++)
        if (!load_interface(&mkl[i], files, prefixes[i]) || !use_threads(files, prefixes[i], threads))
            return false;
    return true;
}

static void *plan_r2r(const Interface *in, const Many *many, void *from, void *to, unsigned flags) {
    // FFTW_REDFT00 and the rest.
    static const int fftw_kinds[] = {[SKFFT_DCT1] = 3, 5, 4, 6, [SKFFT_DST1] = 7, 9, 8, 10};
    const skfft_problem *p = &many->layout->problem;
    int kinds[SKFFT_MAX_RANK], rank = 0;
    for (int axis = 0; axis < p->rank; axis++)
        if (has_axis(p->axes, axis))
            kinds[rank++] = fftw_kinds[p->basis[axis]];
    return in->plan_r2r(rank, many->transformed, 1, &many->batch, from, to, kinds, flags);
}

static void *make_plan(const Interface *interfaces, const Many *many, const Trial *trial) {
    const skfft_problem *p = &many->layout->problem;
    if (p->in.type != SKFFT_F32 && p->in.type != SKFFT_F64)
        return NULL;
    const Interface *in = &interfaces[p->in.type == SKFFT_F64];
    void *from = trial->pointers[IN], *to = trial->pointers[OUT];
    bool stays_aligned = many->loop.in * element_bytes(&many->layout->arrays[IN]) % FFTW_ALIGNMENT == 0 &&
                         many->loop.out * element_bytes(&many->layout->arrays[OUT]) % FFTW_ALIGNMENT == 0;
    unsigned flags = FFTW_MEASURE | (stays_aligned ? 0 : FFTW_UNALIGNED);
    void *inner =
        p->kind == SKFFT_R2R ? plan_r2r(in, many, from, to, flags)
        : p->kind == SKFFT_C2C
            ? in->plan_c2c(many->rank, many->transformed, 1, &many->batch, from, to, p->direction, flags)
            : (p->kind == SKFFT_R2C ? in->plan_r2c : in->plan_c2r)(many->rank, many->transformed, 1,
                                                                   &many->batch, from, to, flags);
    if (!inner)
        return NULL;
    if (in->export_wisdom)
        in->export_wisdom(in->wisdom_path);
    Plan *plan = allocate(1, sizeof *plan);
    *plan = (Plan){in, p->kind, inner};
    return plan;
}

static void *plan_fftw(const Many *many, const Trial *trial) {
    return make_plan(fftw, many, trial);
}

static void *plan_mkl(const Many *many, const Trial *trial) {
    return make_plan(mkl, many, trial);
}

static bool run_plan(void *state, void *in, void *out) {
    const Plan *plan = state;
    plan->interface->execute[plan->kind](plan->plan, in, out);
    return true;
}

static void destroy_plan(void *state) {
    Plan *plan = state;
    plan->interface->destroy(plan->plan);
    free(plan);
}

const Peer fftw_peer = {"FFTW", false, open_fftw, plan_fftw, NULL, run_plan, destroy_plan};
const Peer mkl_peer = {"MKL", false, open_mkl, plan_mkl, NULL, run_plan, destroy_plan};

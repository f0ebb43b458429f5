// NVIDIA's cuFFT as a peer.
#include "bench/library.h"
#include "bench/peer.h"
#include <stdlib.h>
#include <string.h>

enum { CUFFT_MAX_RANK = 3 };

static struct {
    int (*create)(int *handle);
    int (*set_auto_allocation)(int handle, int allocates);
    int (*make_plan)(int handle, int rank, long long *n, long long *in_embed, long long in_stride,
                     long long in_distance, int in_type, long long *out_embed, long long out_stride,
                     long long out_distance, int out_type, long long batch, size_t *work_size,
                     int execution_type);
    int (*set_work_area)(int handle, void *area);
    int (*set_stream)(int handle, void *stream);
    int (*execute)(int handle, void *in, void *out, int direction);
    int (*destroy)(int handle);
} cufft;

typedef struct {
    int handle, direction;
    size_t work_size;
} Plan;

static bool open_cufft(int threads) {
    (void)threads;
    const Symbol symbols[] = {
        {"Create", &cufft.create},
        {"SetAutoAllocation", &cufft.set_auto_allocation},
        {"XtMakePlanMany", &cufft.make_plan},
        {"SetWorkArea", &cufft.set_work_area},
        {"SetStream", &cufft.set_stream},
        {"XtExec", &cufft.execute},
        {"Destroy", &cufft.destroy},
    };
    const char *files[] = {"libcufft.so.12", "libcufft.so.11", "/usr/local/cuda/lib64/libcufft.so", NULL};
    return load_library(files, "cufft", symbols, COUNT(symbols));
}

// The values of cudaDataType.
static int data_type(skfft_type type, int parts) {
    static const int types[][2] = {
        [SKFFT_F32] = {0, 4}, [SKFFT_F64] = {1, 5}, [SKFFT_F16] = {2, 6}, [SKFFT_BF16] = {14, 15}};
    return types[type][parts - 1];
}

// Whether the layout is the one that cuFFT assumes when it is given none, and is fastest on.
static bool is_basic(const Many *many) {
    const skfft_problem *p = &many->layout->problem;
    skfft_problem packed = *p;
    memset(packed.in.strides, 0, sizeof packed.in.strides);
    memset(packed.out.strides, 0, sizeof packed.out.strides);
    return p->axes >> (p->rank - many->rank) == (1U << many->rank) - 1 &&
           skfft_resolve(&packed, false) == SKFFT_OK &&
           memcmp(packed.in.strides, p->in.strides, sizeof p->in.strides) == 0 &&
           memcmp(packed.out.strides, p->out.strides, sizeof p->out.strides) == 0;
}

static void destroy_plan(void *plan) {
    cufft.destroy(((Plan *)plan)->handle);
    free(plan);
}

static void *make_plan(const Many *many, const Trial *trial) {
    (void)trial;
    const Layout *layout = many->layout;
    const Dimension *axes = many->transformed;
    if (many->rank > CUFFT_MAX_RANK || layout->problem.kind == SKFFT_R2R || many->batch.in < 1 ||
        many->batch.out < 1)
        return NULL;
    long long n[CUFFT_MAX_RANK], in_embed[CUFFT_MAX_RANK], out_embed[CUFFT_MAX_RANK];
    for (int i = 0; i < many->rank; i++) {
        if (axes[i].in < 1 || axes[i].out < 1 ||
            (i && (axes[i - 1].in % axes[i].in || axes[i - 1].out % axes[i].out)))
            return NULL;
        n[i] = axes[i].n;
        in_embed[i] = i ? axes[i - 1].in / axes[i].in : n[i];
        out_embed[i] = i ? axes[i - 1].out / axes[i].out : n[i];
    }
    Plan *plan = allocate(1, sizeof *plan);
    plan->direction = layout->problem.direction;
    skfft_type type = layout->problem.in.type;
    bool basic = is_basic(many);
    const Dimension *last = &axes[many->rank - 1];
    if (cufft.create(&plan->handle) || cufft.set_auto_allocation(plan->handle, 0) ||
        cufft.make_plan(plan->handle, many->rank, n, basic ? NULL : in_embed, last->in, many->batch.in,
                        data_type(type, layout->arrays[IN].parts), basic ? NULL : out_embed, last->out,
                        many->batch.out, data_type(type, layout->arrays[OUT].parts), many->batch.n,
                        &plan->work_size, data_type(type, 2))) {
        destroy_plan(plan);
        return NULL;
    }
    return plan;
}

static bool bind_plan(void *state, Rig *rig) {
    const Plan *plan = state;
    return rig_reserve(rig, &rig->peer_work, (int64_t)plan->work_size) &&
           !cufft.set_work_area(plan->handle, rig->peer_work.memory) &&
           !cufft.set_stream(plan->handle, rig->stream);
}

static bool run_plan(void *state, void *in, void *out) {
    const Plan *plan = state;
    int result = cufft.execute(plan->handle, in, out, plan->direction);
    return !result || FAIL("cufftXtExec returned %d", result);
}

const Peer cufft_peer = {"cuFFT", true, open_cufft, make_plan, bind_plan, run_plan, destroy_plan};

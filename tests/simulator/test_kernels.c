// Each kernel here is right, and gives the right answer. Each edit plants one bug, which must be caught.
#include "expect.h"

enum { THREADS = 64, BLOCKS = 8, COUNT = THREADS * BLOCKS, TILE_BYTES = 4 * THREADS + 8 };

// %r0 is the thread and %r1 the block. The input, the output and two counters are at %d0, %d1 and %d2.
static const char PROLOGUE[] = ".version 8.6\n.target sm_90\n.address_size 64\n"
                               ".extern .shared .align 128 .b8 tile[];\n"
                               ".visible .entry test(.param .b64 in, .param .b64 out, .param .b64 counters)\n"
                               "{\n.reg .pred %p<4>;\n.reg .b16 %h<2>;\n.reg .b32 %r<16>;\n.reg .b64 %d<8>;\n"
                               "mov.u32 %r0, %tid.x;\nmov.u32 %r1, %ctaid.x;\nmov.u32 %r2, tile;\n"
                               "setp.eq.u32 %p0, %r0, 0;\ngriddepcontrol.wait;\n"
                               "ld.param.b64 %d0, [in];\nld.param.b64 %d1, [out];\n"
                               "ld.param.b64 %d2, [counters];\n";

typedef struct {
    const char *before, *after;
    const char *complaint;
} Bug;

typedef struct {
    const char *body;
    int cluster_blocks;
    uint32_t (*expected)(uint32_t index); // when the input is its own index
    Bug bugs[16];
} Case;

static uint32_t reversed(uint32_t index) {
    return index ^ (THREADS - 1);
}

// Reverses each block's values through shared memory, and then reuses that memory.
static const Case REVERSE = {
    "mad.lo.s32 %r3, %r1, 64, %r0;\nmad.wide.s32 %d3, %r3, 4, %d0;\nmad.wide.s32 %d4, %r3, 4, %d1;\n"
    "prefetch.global.L2 [%d3];\nld.global.u32 %r4, [%d3+0];\n"
    "mad.lo.s32 %r5, %r0, 4, %r2;\nst.shared.u32 [%r5+0], %r4;\nbar.sync 0;\n"
    "mad.lo.s32 %r6, %r0, -4, %r2;\nld.shared.u32 %r7, [%r6+252];\nbar.sync 1;\n"
    "st.shared.u32 [%r5], 0;\nst.global.u32 [%d4+0], %r7;\n",
    1,
    reversed,
    {{"bar.sync 0;", "", "or a race with its writer"},
     {"bar.sync 1;", "", "race: shared byte"},
     {"bar.sync 0;", "@%p0 bar.sync 0;", "divergent barrier"},
     {"bar.sync 0;", "setp.lt.u32 %p1, %r0, 32; @%p1 ret; bar.sync 0;", "divergent barrier"},
     {"[%d4+0]", "[%d4+4]", "out of bounds: 4 bytes at global"},
     {"[%d3+0]", "[%d3+-4]", "out of bounds: 4 bytes at global"},
     {"[%d3];", "[%d3+4];", "out of bounds: 1 bytes at global"},
     {"[%r5+0]", "[%r5+12]", "out of bounds: 4 bytes at byte 264"},
     {"[%d3+0]", "[%d3+2]", "misaligned"},
     {"[%r5+0]", "[%r5+2]", "misaligned"},
     {"[%d3+0]", "[%d4+0]", "never written: 4 bytes at global"},
     {"ld.global.u32", "@%p0 ld.global.u32", "unset register"},
     {"st.global.u32 [%d4+0]", "@%p0 st.global.u32 [%d1]", "race: global"},
     {"ld.global.u32 %r4, [%d3+0];", "ld.global.nc.u32 %r4, [%d3]; st.global.u32 [%d3], 0;", "as a constant"},
     {"griddepcontrol.wait;", "", "race with the previous kernel"},
     {"mad.lo.s32 %r5", "mad24.lo.s32 %r5", "unknown instruction"}},
};

static uint32_t from_first_ticket(uint32_t index) {
    return index < THREADS ? index : reversed(index % THREADS);
}

// The block with the first ticket copies its input, and the others wait for that and reverse it.
static const Case HAND_OVER = {
    "@!%p0 bra L0;\natom.relaxed.gpu.global.add.u32 %r3, [%d2], 1;\nst.shared.u32 [%r2], %r3;\nL0:\n"
    "bar.sync 0;\nld.shared.u32 %r4, [%r2];\n"
    "mad.lo.s32 %r5, %r4, 64, %r0;\nmad.wide.s32 %d3, %r5, 4, %d0;\nmad.wide.s32 %d4, %r5, 4, %d1;\n"
    "setp.eq.u32 %p1, %r4, 0;\n@!%p1 bra L1;\n"
    "ld.global.u32 %r6, [%d3];\nst.global.cg.u32 [%d4], %r6;\nbar.sync 1;\n"
    "@%p0 red.release.gpu.global.add.u32 [%d2+4], 1;\nret;\n"
    "L1:\n@!%p0 bra L3;\n"
    "L2:\nld.acquire.gpu.global.u32 %r7, [%d2+4];\nsetp.ge.u32 %p2, %r7, 1;\n@!%p2 bra L2;\n"
    "L3:\nbar.sync 2;\n"
    "mad.wide.s32 %d5, %r0, -4, %d1;\nld.global.cg.u32 %r8, [%d5+252];\nst.global.u32 [%d4], %r8;\n",
    1,
    from_first_ticket,
    {{"red.release", "red.relaxed", "race: global"},
     {"ld.acquire", "ld.relaxed", "race: global"},
     {"bar.sync 1;", "", "race: global"},
     {"bar.sync 2;", "", "race: global"},
     {"st.global.u32 [%d4], %r8", "st.global.u32 [%d5+252], %r8", "race: global"},
     {"ld.shared.u32 %r4, [%r2]", "mov.u32 %r4, %r1", "deadlock"},
     {"%r7, 1;", "%r7, 2;", "deadlock"},
     {"L2:\n", "L2: st.shared.u32 [%r2], 0;\n", "a loop may only"}},
};

static uint32_t from_neighbour(uint32_t index) {
    return reversed(index) ^ THREADS;
}

// Each block reverses its values in its tile, and sends them to the same tile of its neighbour.
static const Case CLUSTER = {
    "mad.lo.s32 %r3, %r1, 64, %r0;\nmad.wide.s32 %d3, %r3, 4, %d0;\nmad.wide.s32 %d4, %r3, 4, %d1;\n"
    "@!%p0 bra L0;\nmbarrier.init.shared.b64 [%r2+256], 1;\n"
    "mbarrier.arrive.expect_tx.shared.b64 _, [%r2+256], 256;\nfence.mbarrier_init.release.cluster;\nL0:\n"
    "ld.global.u32 %r4, [%d3];\nmad.lo.s32 %r5, %r0, 4, %r2;\nst.shared.u32 [%r5], %r4;\nbar.sync 0;\n"
    "mad.lo.s32 %r6, %r0, -4, %r2;\nld.shared.u32 %r7, [%r6+252];\n"
    "fence.release.sync_restrict::shared::cta.cluster;\n"
    "barrier.cluster.arrive.relaxed.aligned;\nbarrier.cluster.wait.aligned;\n"
    "mov.u32 %r8, %cluster_ctarank;\nxor.b32 %r9, %r8, 1;\n"
    "mapa.shared::cluster.u32 %r10, %r5, %r9;\nmapa.shared::cluster.u32 %r11, %r2, %r9;\n"
    "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.u32 [%r10], %r7, [%r11+256];\n"
    "L1:\nmbarrier.try_wait.parity.acquire.cluster.shared.b64 %p1, [%r2+256], 0;\n@!%p1 bra L1;\n"
    "ld.shared.u32 %r12, [%r5];\nst.global.u32 [%d4], %r12;\n",
    4,
    from_neighbour,
    {{"fence.release.sync_restrict::shared::cta.cluster;", "", "race: shared byte"},
     {"fence.mbarrier_init.release.cluster;", "barrier.cluster.arrive.relaxed.aligned;", "divergent barrier"},
     {"barrier.cluster.wait.aligned;", "", "may not be ready"},
     {"barrier.cluster.arrive.relaxed.aligned;", "", "without an arrival"},
     {"], 256;", "], 252;", "gets more than it expects"},
     {"], 256;", "], 260;", "deadlock: wrong byte count"},
     {"@!%p1 bra L1;", "", "ends too soon"},
     {"%r8, 1;", "%r8, 4;", "no rank"},
     {"st.shared.u32 [%r5]", "st.shared.u32 [%r5+4]", "counter or mailbox"}},
};

// Each block reads its neighbour's values in reverse, and stays until its own have been read.
static const Case VISIT = {
    "mad.lo.s32 %r3, %r1, 64, %r0;\nmad.wide.s32 %d3, %r3, 4, %d0;\nmad.wide.s32 %d4, %r3, 4, %d1;\n"
    "ld.global.u32 %r4, [%d3];\nmad.lo.s32 %r5, %r0, 4, %r2;\nst.shared.u32 [%r5], %r4;\n"
    "barrier.cluster.arrive.aligned;\nbarrier.cluster.wait.aligned;\n"
    "mov.u32 %r6, %cluster_ctarank;\nxor.b32 %r7, %r6, 1;\nmad.lo.s32 %r8, %r0, -4, %r2;\n"
    "mapa.shared::cluster.u32 %r9, %r8, %r7;\nld.shared::cluster.u32 %r10, [%r9+252];\n"
    "barrier.cluster.arrive.release.aligned;\nbarrier.cluster.wait.acquire.aligned;\n"
    "st.global.u32 [%d4], %r10;\n",
    4,
    from_neighbour,
    {{"arrive.aligned", "arrive.relaxed.aligned", "race: shared byte"},
     {"ld.shared::cluster.u32 %r10, [%r9+252]",
      "add.s32 %r11, %r9, -4096; ld.shared::cluster.u32 %r10, [%r11+4348]", "wraps round"},
     {"arrive.release", "arrive.relaxed", "may still read"},
     {"barrier.cluster.wait.acquire.aligned;", "", "ends too soon"}},
};

static CUresult run(const Case *test, const Bug *bug, uint32_t *values) {
    char right[4096], ptx[4096];
    snprintf(right, sizeof right, "%s%s}\n", PROLOGUE, test->body);
    const char *at = strstr(right, bug->before);
    EXPECT(at != NULL);
    snprintf(ptx, sizeof ptx, "%.*s%s%s", (int)(at - right), right, bug->after, at + strlen(bug->before));
    CUmodule module;
    CUfunction function;
    CUresult result = load_kernel(ptx, &module, &function);
    if (result != CUDA_SUCCESS)
        return result;

    CUdeviceptr buffers[3];
    for (int i = 0; i < 3; i++)
        SUCCEEDS(cuMemAlloc_v2(&buffers[i], COUNT * sizeof *values));
    for (int i = 0; i < COUNT; i++)
        values[i] = i;
    SUCCEEDS(cuMemcpyAsync(buffers[0], (uintptr_t)values, COUNT * sizeof *values, NULL));
    SUCCEEDS(cuMemsetD8Async(buffers[2], 0, 2 * sizeof *values, NULL));
    CUlaunchAttribute attributes[] = {
        {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, {.clusterDim = {test->cluster_blocks, 1, 1}}},
        {CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
         {.programmaticStreamSerializationAllowed = 1}}};
    CUlaunchConfig config = {BLOCKS, 1, 1, THREADS, 1, 1, TILE_BYTES, NULL, attributes, 2};
    result = cuLaunchKernelEx(&config, function, (void *[]){&buffers[0], &buffers[1], &buffers[2]}, NULL);
    SUCCEEDS(cuMemcpyAsync((uintptr_t)values, buffers[1], COUNT * sizeof *values, NULL));
    for (int i = 0; i < 3; i++)
        SUCCEEDS(cuMemFree_v2(buffers[i]));
    SUCCEEDS(cuModuleUnload(module));
    return result;
}

static void check_case(const Case *test) {
    uint32_t values[COUNT];
    SUCCEEDS(run(test, &(Bug){"", "", NULL}, values));
    for (int i = 0; i < COUNT; i++)
        EXPECT(values[i] == test->expected(i));
    for (size_t i = 0; i < sizeof test->bugs / sizeof(Bug) && test->bugs[i].before; i++) {
        fprintf(stderr, "planted: '%s' becomes '%s'\n", test->bugs[i].before, test->bugs[i].after);
        FAULTS(run(test, &test->bugs[i], values), test->bugs[i].complaint);
    }
}

// The expected bits are worked out from IEEE 754: ties, overflow, subnormals and their boundaries.
static void check_conversions(void) {
    static const struct {
        const char *code;
        uint32_t bits;
    } conversions[] = {
        {"cvt.rn.f16x2.f32 %r3, 0f3F801000, 0f3F803000;", 0x3c003c02},
        {"cvt.rn.f16x2.f32 %r3, 0f477FEFFF, 0fC77FF000;", 0x7bfffc00},
        {"cvt.rn.f16x2.f32 %r3, 0f33800000, 0f387FF000;", 0x00010400},
        {"cvt.rn.f16x2.f32 %r3, 0f80000000, 0f7FC00000;", 0x80007fff},
        {"cvt.rn.bf16x2.f32 %r3, 0f3F818000, 0f7F7FFFFF;", 0x3f827f80},
        {"mov.b16 %h0, 0x8001; cvt.f32.f16 %r3, %h0;", 0xb3800000},
        {"mov.b16 %h0, 0x7bff; cvt.f32.f16 %r3, %h0;", 0x477fe000},
        {"fma.rn.f32 %r3, 0f3F800001, 0f3F800001, 0fBF800002;", 0x28800000},
    };
    for (size_t i = 0; i < sizeof conversions / sizeof *conversions; i++) {
        static const Case STORE = {.body = "CODE setp.eq.u32 %p1, %r1, 0; and.pred %p2, %p0, %p1;\n"
                                           "@%p2 st.global.u32 [%d1], %r3;\n",
                                   .cluster_blocks = 1};
        uint32_t values[COUNT];
        SUCCEEDS(run(&STORE, &(Bug){"CODE", conversions[i].code, NULL}, values));
        EXPECT(values[0] == conversions[i].bits && values[1] == UINT32_MAX);
    }
}

// In each block, every thread reads every other word, and two threads write to one bank.
static void check_counts(void) {
    static const Case WASTEFUL = {.body = "mad.wide.s32 %d3, %r0, 8, %d0;\nld.global.u32 %r3, [%d3];\n"
                                          "setp.lt.u32 %p1, %r0, 2;\nmad.lo.s32 %r4, %r0, 128, %r2;\n"
                                          "@%p1 st.shared.u32 [%r4], %r3;\n",
                                  .cluster_blocks = 1};
    uint32_t values[COUNT];
    char printed[512] = "";
    FILE *real = stderr;
    stderr = fmemopen(printed, sizeof printed, "w");
    setenv("SKFFT_SIMULATOR_COUNTS", "1", true);
    CUresult result = run(&WASTEFUL, &(Bug){"", "", NULL}, values);
    fclose(stderr);
    stderr = real;
    EXPECT(result == CUDA_SUCCESS && strstr(printed, "code=13 instructions=208 "));
    EXPECT(strstr(printed, "sectors=128 full_sectors=64 wavefronts=16 conflicts=8\n"));
}

int main(void) {
    CUcontext context;
    SUCCEEDS(cuInit(0));
    SUCCEEDS(cuCtxCreate_v2(&context, 0, 0));
    check_case(&REVERSE);
    check_case(&HAND_OVER);
    check_case(&CLUSTER);
    check_case(&VISIT);
    check_conversions();
    check_counts();
    return 0;
}

// Constants are fitted to timings of candidate schedules on an H100, for each multiprocessor, and
// are taken to scale with their number.
#include "gpu/cost.h"

#include "gpu/radices.h"
#include "gpu/twiddle.h"
#include "math/integer.h"

#include <math.h>

// The same on every GPU from sm_75 on.
enum {
    REGISTER_FILE = 65536,
    MOST_REGISTERS = 255,
    REGISTER_GRANULE = 8,
    SCHEDULERS = 4,
    MOST_RESIDENT = 16,
    RESERVED_SHARED_BYTES = 1024,
};

// Rates, in nanoseconds of one multiprocessor.
static const double DRAM_BYTE = 0.0440;
static const double READ_SECTOR = 0.56;
static const double WRITE_SECTOR = 1.05;
static const double REMOTE_BYTE = 0.04;
static const double INSTRUCTION = 0.17;
static const double WAVEFRONT = 0.6;
// Latencies, in nanoseconds.
static const double LAUNCH = 1500;
static const double BLOCK_LATENCY = 1200;
static const double STAGE_LATENCY = 100;
static const double SERIAL_INSTRUCTION = 1.0;
static const double CLUSTER_LATENCY = 800;
static const double CLUSTER_BLOCK_LATENCY = 40;
static const double HANDOVER_LATENCY = 1500;
// How much of its own use of the multiprocessor, and of the memory, a block waits for.
static const double OWN_WORK = 0.7;
static const double OWN_TRAFFIC = 0.5;
// Each stretch of contiguous memory costs as much as this many more bytes.
static const double READ_STRETCH_BYTES = 8;
static const double WRITE_STRETCH_BYTES = 12;
// Beside the butterflies: registers, and instructions to find a butterfly's place, for each digit.
static const double SPARE_REGISTERS = 24;
static const double REGISTERS_PER_WORD = 1.15;
static const double PLACE_INSTRUCTIONS = 5;
// Padding against bank conflicts, as a part of the tile.
static const double PADDING = 0.03;
// A job that fits this part of L2 runs from it.
static const double CACHED_PART = 0.5;
// Points on each multiprocessor under which a job is small.
static const double SMALL_POINTS = 8192;

static double job_points(const Job *job) {
    double points = job->real_axis >= 0 ? 0.5 : 1;
    for (int axis = 0; axis < job->rank; axis++)
        points *= (double)job->length[axis];
    return points;
}

static bool is_cached(const Job *job, const Limits *limits) {
    return 2 * job_points(job) * point_bytes(job) <= CACHED_PART * (double)limits->l2_bytes;
}

bool is_small(const Pass *pass, const Limits *limits) {
    return job_points(pass->job) < SMALL_POINTS * limits->processors;
}

// The bytes of a side that a call really moves: padding and cropping leave some out.
static double side_bytes(const Job *job, const Side *side) {
    double bytes = job_points(job) * element_bytes(&side->view);
    if (job->real_axis >= 0 && !side->view.is_complex)
        bytes *= 2;
    for (int i = 0; i < side->step_count; i++)
        if (side->steps[i].kind == STEP_LIMIT)
            bytes *= fmin(1, (double)side->steps[i].at / (double)job->length[side->steps[i].axis]);
    return bytes;
}

// Units of `unit` bytes that a stretch touches, for each unit that it fills.
static double overreach(Stretch stretch, double bytes, double unit, double element) {
    bytes = fmin(bytes, (double)stretch.bytes);
    return (stretch.aligned ? ceil(bytes / unit) * unit : bytes + unit - element) / bytes;
}

static void add_end(Demand *demand, const Limits *limits, const Pass *pass, const Tile *tile,
                    const Stage *stage, const End *end) {
    bool writes = end == &pass->store;
    double element = element_bytes(&end->side->view);
    double bytes = side_bytes(pass->job, end->side);
    Stretch access = stretch_at(pass, tile, stage, end, false);
    Stretch whole = stretch_at(pass, tile, stage, end, true);
    double request = WARP * element;
    demand->wavefronts += bytes / LINE_BYTES * overreach(access, request, LINE_BYTES, element);
    // L1 gathers the reads of a block, but not its writes, nor what it is handed.
    double sectors = writes || end->is_handover ? overreach(access, request, SECTOR_BYTES, element)
                                                : overreach(whole, INFINITY, SECTOR_BYTES, element);
    *(writes ? &demand->write_sectors : &demand->read_sectors) += bytes / SECTOR_BYTES * sectors;
    if (!end->is_handover && !is_cached(pass->job, limits))
        demand->dram_bytes +=
            bytes * (1 + (writes ? WRITE_STRETCH_BYTES : READ_STRETCH_BYTES) / (double)whole.bytes);
}

static int step_instructions(const Side *side) {
    int instructions = 0;
    for (int i = 0; i < side->step_count; i++)
        instructions += side->steps[i].kind == STEP_DIRECTION  ? 1
                        : side->steps[i].kind == STEP_MULTIPLY ? 4
                                                               : 2;
    return instructions + (type_bytes(side->view.type) < 4 ? 2 : 0);
}

// What one thread does for one butterfly.
typedef struct {
    double arithmetic, others, wavefronts;
} Work;

static Work butterfly_work(const Pass *pass, const Tile *tile, const Stage *stage, int shared_accesses) {
    int radix = stage_radix(tile, stage);
    int ways = stage->forward + stage->backward;
    double points = is_halved(pass, stage->digit) ? radix / 2.0 : radix;
    double words = point_bytes(pass->job) / 4.0;
    Work work = {.arithmetic = ways * points * butterfly_cost(radix),
                 .others = 2 * radix + PLACE_INSTRUCTIONS * tile->digit_count,
                 .wavefronts = shared_accesses * points * words};
    if (stage->digit != NO_DIGIT) {
        Twiddles twiddles = plan_twiddles(pass, tile, stage->digit);
        work.arithmetic += ways * twiddles.instructions;
        work.others += ways * twiddles.loads;
        work.wavefronts += ways * twiddles.loads * words / 2;
    }
    if (stage->end)
        work.others += (double)radix * step_instructions(stage->end->side);
    if (ways == 2) {
        work.arithmetic += 4 * points;
        work.wavefronts += points * words;
    }
    return work;
}

static double count_blocks(const Pass *pass, const Tile *tile) {
    double blocks = tile->cluster;
    for (int i = 0; i < pass->split.piece_count; i++)
        if (!transforms(pass, i))
            blocks *= (double)ceil_div(pass->extent[i], tile_width(tile, i));
    return blocks;
}

void add_demand(Demand *demand, const Limits *limits, const Pass *pass, const Tile *tile) {
    Stage stages[MAX_STAGES];
    int count = list_stages(pass, tile, stages);
    double blocks = count_blocks(pass, tile);
    double slowdown = pass->job->precision == SKFFT_F64 ? limits->f64_slowdown : 1;
    int tile_bytes = block_points(pass, tile) * point_bytes(pass->job);
    for (int s = 0; s < count; s++) {
        const Stage *stage = &stages[s];
        Work work = butterfly_work(pass, tile, stage, (s > 0) + (s < count - 1));
        int rounds = (stage->items + tile->threads - 1) / tile->threads;
        double warps = blocks * (double)ceil_div(stage->items, WARP);
        double instructions = work.arithmetic * slowdown + work.others;
        demand->instructions += warps * instructions;
        demand->wavefronts += warps * work.wavefronts;
        demand->serial += blocks * rounds * instructions;

        // Stages that wait for other blocks or for memory read all of their rounds at once.
        bool sends = exchanges_after(stages, count, s);
        int held = stage_radix(tile, stage) * (s == 0 || sends ? rounds : 1);
        bool real = stage->is_real || is_halved(pass, stage->digit);
        int words = held * point_bytes(pass->job) / (real ? 8 : 4);
        demand->registers =
            (int)max64(demand->registers, (int)(words * REGISTERS_PER_WORD + SPARE_REGISTERS));
        demand->remote_bytes += sends ? blocks * tile_bytes : 0;
    }
    add_end(demand, limits, pass, tile, &stages[0], &pass->load);
    add_end(demand, limits, pass, tile, &stages[count - 1], &pass->store);
    demand->blocks += blocks;
    demand->stages += blocks * count;
    demand->threads = tile->threads;
    demand->cluster = tile->cluster;
    demand->hands_over |= pass->load.is_handover;
    demand->shared_bytes =
        (int)max64(demand->shared_bytes, SHARED_HEADER_BYTES + (count > 1 ? tile_bytes : 0));
}

int resident_blocks(const Demand *demand, const Limits *limits) {
    if (demand->registers > MOST_REGISTERS || demand->shared_bytes > limits->shared_per_block)
        return 0;
    int64_t warp_registers = round_up(demand->registers, REGISTER_GRANULE) * WARP;
    int64_t warps =
        min64(REGISTER_FILE / SCHEDULERS / warp_registers * SCHEDULERS, limits->threads_per_processor / WARP);
    int64_t shared = (int64_t)(demand->shared_bytes * (1 + PADDING)) + RESERVED_SHARED_BYTES;
    return (int)min64(min64(warps * WARP / demand->threads, max64(1, limits->shared_per_processor / shared)),
                      MOST_RESIDENT);
}

int shared_allowance(const Demand *demand, const Limits *limits) {
    int64_t share = limits->shared_per_processor / resident_blocks(demand, limits) - RESERVED_SHARED_BYTES;
    return (int)min64(share / LINE_BYTES * LINE_BYTES, limits->shared_per_block);
}

static double fourth(double x) {
    return x * x * x * x;
}

// The busiest resource sets the time, and others that are nearly as busy add to it. One of them is
// room: only so many blocks are resident, and each stays as long as its own latencies take.
double kernel_nanoseconds(const Demand *demand, const Limits *limits) {
    int resident = resident_blocks(demand, limits);
    if (!resident)
        return INFINITY;
    double blocks = demand->blocks;
    double memory = demand->dram_bytes * DRAM_BYTE / limits->processors;
    double traffic = (demand->read_sectors * READ_SECTOR + demand->write_sectors * WRITE_SECTOR +
                      demand->remote_bytes * REMOTE_BYTE) /
                     blocks;
    double issue = demand->instructions * INSTRUCTION / blocks;
    double exchange = demand->wavefronts * WAVEFRONT / blocks;
    double stay = BLOCK_LATENCY +
                  (demand->stages * STAGE_LATENCY + demand->serial * SERIAL_INSTRUCTION) / blocks +
                  OWN_WORK * fmax(issue, exchange) + OWN_TRAFFIC * traffic;
    if (demand->cluster > 1)
        stay += CLUSTER_LATENCY + CLUSTER_BLOCK_LATENCY * demand->cluster;
    if (demand->hands_over)
        stay += HANDOVER_LATENCY;

    double each = ceil(blocks / limits->processors);
    double sum = fourth(memory) + fourth(each * traffic) + fourth(each * issue) + fourth(each * exchange) +
                 fourth(ceil(each / resident) * stay);
    return LAUNCH * (demand->hands_over ? 3 : 1) + sqrt(sqrt(sum));
}

double least_nanoseconds(const Job *job, const Limits *limits, int passes, int kernels) {
    double middle = job_points(job) * point_bytes(job);
    double ends = side_bytes(job, &job->in) + side_bytes(job, &job->out);
    double memory = is_cached(job, limits) ? 0 : (ends + 2 * middle * (kernels - 1)) * DRAM_BYTE;
    double traffic = (ends / 2 + middle * (passes - 1)) * (READ_SECTOR + WRITE_SECTOR) / SECTOR_BYTES;
    return kernels * LAUNCH +
           fmax(sqrt(sqrt(fourth(memory) + fourth(traffic))) / limits->processors, kernels * BLOCK_LATENCY);
}

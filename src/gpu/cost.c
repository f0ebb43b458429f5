// Constants are fitted together, to rank timed candidate schedules. They are an H100's, for each
// multiprocessor, and are taken to scale with their number.
#include "gpu/cost.h"

#include "math/integer.h"

#include <math.h>

// The same on every GPU from sm_75 on.
enum {
    REGISTER_FILE = 65536,
    REGISTER_GRANULE = 8,
    SCHEDULERS = 4,
    MOST_RESIDENT = 16,
    RESERVED_SHARED_BYTES = 1024,
    LEAST_L1_BYTES = 28 << 10,
    L1_STEP_BYTES = 32 << 10,
};

// Most groups of an H100 have this many multiprocessors, and the others two more.
enum { PROCESSORS_IN_GROUP = 16 };

// The bytes that the memory could move at its peak, in the time that each of these takes.
static const double DRAM_BYTE = 0.942;
static const double READ_STRETCH = 1.48;
static const double STREAMED_STRETCH = 8.71; // that a relay reads, with nothing fetched ahead
static const double WRITE_STRETCH = 2.79;
static const double SHORT_BYTE = 0.118;
static const double PAGE = 26;
static const double RAGGED_READ = 5.19; // stretches that share a sector with another block's
static const double RAGGED_WRITE = 1.06;
// More for each, when the loads in flight would fill all of shared memory.
static const double CROWDED_BYTE = 0.141;
static const double CROWDED_PARTIAL_SECTOR = 19.2;
// The part by which ragged writes and pages get dearer with each further block of a cluster.
static const double CLUSTER_RAGGED = 1.08;
static const double CLUSTER_PAGE = 0.0949;

// Nanoseconds of its share of L2, and of the network that leads there and to other multiprocessors.
static const double L2_READ_SECTOR = 0.0215;
static const double L2_WRITE_SECTOR = 0.879;
static const double L2_PARTIAL_SECTOR = 0.331;
static const double L2_READ_LINE = 0.219;
static const double L2_WRITE_LINE = 2.1;
static const double NETWORK_READ_SECTOR = 0.197;
static const double NETWORK_REMOTE_SECTOR = 1.2;
static const double NETWORK_SENDER = 0.02; // added to a remote sector by each resident warp

// Nanoseconds of the multiprocessor itself.
static const double INSTRUCTION = 0.123;
static const double WAVEFRONT = 0.561;
static const double BLOCK_START = 133;
static const double CLUSTER_BLOCK_START = 212;
// Instructions cost double in code of this length, which outgrows their cache.
static const double LONG_CODE = 15600;
// Repeated reads miss L1 half of the time when tables are this many times its size.
static const double CROWDED_BY_TABLES = 16.7;
static const double CROWDED_BY_LOADS = 0.706; // likewise, of what the resident blocks load

// What a block waits for, in nanoseconds.
static const double BLOCK_LATENCY = 157;
static const double DRAM_LATENCY = 1210;
static const double L1_FILL_LATENCY = 629; // loads in flight need room in L1
static const double TABLE_LATENCY = 61.4;
static const double STAGE_LATENCY = 141;
static const double SERIAL_INSTRUCTION = 0.764;
static const double MEETING_LATENCY = 988;
static const double HANDOVER_LATENCY = 37.1;
// And how much of its own use of the multiprocessor and of the network it waits for.
static const double OWN_WORK = 0.563;
static const double OWN_TRAFFIC = 0.733;
// Room stands idle while a cluster gathers: this part for each block, if each fills a multiprocessor.
static const double CLUSTER_GATHERING = 0.0172;

// The part that is added to a kernel's time for each of these.
static const double FEW_WARPS = 0.0377; // one resident warp
static const double LONE_BLOCK = 0.0213;
static const double LARGE_BLOCKS = 0.036;     // more threads, or in a cluster fewer blocks, than is nimble
static const double LITTLE_L1 = 0.0303;       // the least
static const double CRAMPED_CLUSTER = 0.0296; // more, for such a cluster with the least L1
static const double SHIPPING = 0.1;           // a chain whose blocks wait for each other between jobs
static const double MANY_REGISTERS = 0.15;    // the most that a thread can have
enum { NIMBLE_THREADS = 256, NIMBLE_RESIDENT = 4 };

// The gap at which a relay's readers no longer wait, and the part that the square of a shortfall adds.
static const double AMPLE_GAP = 1.09;
static const double WAITING = 0.337;
static const double WAITING_GROUPS = 0.383; // running groups at which half of the readers wait

// A kernel's start on the device, clearing counters before it, and either of them on the host.
static const double KERNEL_START = 568;
static const double CLEARING = 8270;
static const double HOST_LAUNCH = 3620;
// More for a kernel of clusters, and for the first fetch of each instruction.
static const double CLUSTER_START = 856;
static const double COLD_INSTRUCTION = 0.493;

// Padding against bank conflicts, as a part of the tile.
static const double PADDING = 0.03;
// Points on each multiprocessor under which a job is small.
static const double SMALL_POINTS = 8192;
// Scratch beyond this may be what keeps a problem from fitting, so it counts as another trip.
static const double MODEST_SCRATCH_BYTES = 2.5e9;

bool is_small(const Job *job, const Limits *limits) {
    return job_points(job) < SMALL_POINTS * limits->processors;
}

static int64_t resident_warps(const Demand *demand, const Limits *limits) {
    int64_t warp_registers = round_up(demand->registers, REGISTER_GRANULE) * WARP;
    return min64(REGISTER_FILE / SCHEDULERS / warp_registers * SCHEDULERS,
                 limits->threads_per_processor / WARP);
}

int resident_blocks(const Demand *demand, const Limits *limits) {
    if (demand->registers > MOST_REGISTERS || demand->shared_bytes > limits->shared_per_block)
        return 0;
    int64_t warps = resident_warps(demand, limits);
    int64_t shared = (int64_t)(demand->shared_bytes * (1 + PADDING)) + RESERVED_SHARED_BYTES;
    return (int)min64(min64(warps * WARP / demand->threads, max64(1, limits->shared_per_processor / shared)),
                      MOST_RESIDENT);
}

int shared_allowance(const Demand *demand, const Limits *limits) {
    int64_t share =
        limits->shared_per_processor / max64(1, resident_blocks(demand, limits)) - RESERVED_SHARED_BYTES;
    return (int)min64(share / LINE_BYTES * LINE_BYTES, limits->shared_per_block);
}

static double square(double x) {
    return x * x;
}

// L1 has what shared memory leaves, which is set aside in coarse steps.
static double l1_bytes(const Demand *demand, const Limits *limits, int resident) {
    int64_t spare =
        limits->shared_per_processor - resident * (int64_t)(demand->shared_bytes + RESERVED_SHARED_BYTES);
    int64_t steps = max64(0, spare) / L1_STEP_BYTES;
    return (double)(LEAST_L1_BYTES + steps * L1_STEP_BYTES);
}

// The part of their repeated reads that blocks fetch from L2, if they keep coming back to so many bytes.
static double l1_misses(double bytes, double half_missed) {
    double crowding = square(bytes / half_missed);
    return crowding / (1 + crowding);
}

static double moving_time(double bytes, const Limits *limits) {
    return bytes / limits->memory_speed / limits->processors;
}

// The more data the resident blocks have on its way, the less orderly the memory's work, above all
// for sectors that are written in parts. A cluster's stretches have fewer neighbours in flight.
static double memory_time(const Demand *d, const Limits *limits, int resident) {
    double bytes = d->reads.dram_bytes + d->writes.dram_bytes + d->spilled_bytes;
    double crowding = resident * d->reads.dram_bytes / d->blocks / limits->shared_per_processor;
    double disorder = bytes * CROWDED_BYTE +
                      (d->writes.dram_bytes > 0 ? d->writes.partial_sectors * CROWDED_PARTIAL_SECTOR : 0);
    int further = d->cluster - 1;
    double stretches = d->reads.stretches * (d->hands_over ? STREAMED_STRETCH : READ_STRETCH) +
                       d->writes.stretches * WRITE_STRETCH + d->reads.ragged * RAGGED_READ +
                       d->writes.ragged * RAGGED_WRITE * (1 + CLUSTER_RAGGED * further) +
                       (d->reads.short_bytes + d->writes.short_bytes) * SHORT_BYTE;
    double pages = (d->reads.pages + d->writes.pages) * PAGE * (1 + CLUSTER_PAGE * further);
    return moving_time(bytes * DRAM_BYTE + crowding * disorder + stretches + pages, limits);
}

// The busiest resource sets the time, and others that are nearly as busy add to it.
static double overlap(const double *times, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += square(square(times[i]));
    return sqrt(sqrt(sum));
}

// Resources overlap less well with few warps, little L1, many registers, or few and large blocks.
static double unevenness(const Demand *d, int resident, double l1) {
    // A tile that is loaded from narrow or padded data needs less of L1.
    double cramped =
        LEAST_L1_BYTES / l1 * square(fmin(1, d->reads.lines * LINE_BYTES / d->blocks / d->shared_bytes));
    double part = FEW_WARPS * WARP / (resident * d->threads) + LITTLE_L1 * cramped +
                  MANY_REGISTERS * square((double)d->registers / MOST_REGISTERS);
    part += d->ships ? SHIPPING : 0;
    part += resident == 1 ? LONE_BLOCK : 0;
    part += d->threads > NIMBLE_THREADS ? LARGE_BLOCKS : 0;
    part += d->cluster > 1 && resident < NIMBLE_RESIDENT ? LARGE_BLOCKS + CRAMPED_CLUSTER * cramped : 0;
    return 1 + part;
}

// The first readers of each group wait for its last writers, unless the gap is ample.
static double waiting(const Demand *d) {
    return d->gap
               ? 1 + WAITING * square(fmax(0, AMPLE_GAP - d->gap)) / (1 + WAITING_GROUPS / d->running_groups)
               : 1;
}

// For blocks, on each multiprocessor. A cluster lies within one group of those, whose rest may stand idle.
static double usable_places(int cluster, int resident) {
    int places = PROCESSORS_IN_GROUP * resident;
    return (double)(places - places % cluster) / PROCESSORS_IN_GROUP;
}

// How a kernel's blocks fill one multiprocessor.
typedef struct {
    double blocks, turns; // that it runs in all, and the times that it fills up with them
    double l1, loading;   // bytes that L1 has, and that the resident blocks load
    double misses;        // the part of a block's table entries that come from L2
} Filling;

static Filling fill_processor(const Demand *d, const Limits *limits, int resident) {
    double usable = usable_places(d->cluster, resident);
    double turns = ceil(d->blocks / limits->processors / usable);
    double l1 = l1_bytes(d, limits, resident);
    bool empties_l1 = d->cluster > 1 || d->hands_over; // by waiting for another block
    return (Filling){.blocks = fmax(ceil(d->blocks / limits->processors), (turns - 1) * usable),
                     .turns = turns,
                     .l1 = l1,
                     .loading = resident * d->reads.lines * LINE_BYTES / d->blocks,
                     .misses = empties_l1 ? 1 : l1_misses(d->table_footprint, CROWDED_BY_TABLES * l1)};
}

static double l2_time(const Demand *d, const Limits *limits, double read_sectors) {
    return (read_sectors * L2_READ_SECTOR + d->writes.sectors * L2_WRITE_SECTOR +
            d->writes.partial_sectors * L2_PARTIAL_SECTOR + d->reads.lines * L2_READ_LINE +
            d->writes.lines * L2_WRITE_LINE) /
           limits->processors;
}

// Of one block.
static double issue_time(const Demand *d) {
    double code = d->code / LONG_CODE;
    return d->instructions * INSTRUCTION * (1 + square(code) * code) / d->blocks;
}

// What one block waits for, apart from its own use of the resources.
static double latency(const Demand *d, const Filling *filling) {
    double stages = d->stages * STAGE_LATENCY;
    double meetings = d->meetings * MEETING_LATENCY;
    double lookups = d->lookups * filling->misses * TABLE_LATENCY;
    double loads = d->reads.dram_bytes > 0 ? d->batches * DRAM_LATENCY : 0;
    return (stages + meetings + lookups + loads + d->serial * SERIAL_INSTRUCTION) / d->blocks +
           BLOCK_LATENCY + L1_FILL_LATENCY * filling->loading / filling->l1 +
           (d->hands_over ? HANDOVER_LATENCY : 0);
}

static double kernel_time(const Demand *d, const Limits *limits, int resident) {
    Filling filling = fill_processor(d, limits, resident);
    double reads = d->reads.sectors + d->table_bytes * filling.misses / SECTOR_BYTES +
                   d->reads.repeated_sectors * l1_misses(filling.loading, CROWDED_BY_LOADS * filling.l1);
    double memory = memory_time(d, limits, resident);
    double l2 = l2_time(d, limits, reads);

    // For one block
    double sending = NETWORK_REMOTE_SECTOR + NETWORK_SENDER * resident * d->threads / WARP;
    double network = (reads * NETWORK_READ_SECTOR + d->remote_sectors * sending) / d->blocks;
    double issue = issue_time(d);
    double exchange = d->wavefronts * WAVEFRONT / d->blocks;
    double start = d->cluster > 1 ? CLUSTER_BLOCK_START : BLOCK_START;
    double stay = latency(d, &filling) + OWN_WORK * fmax(issue, exchange) + OWN_TRAFFIC * network;

    double idle = filling.blocks > 1 ? 1 + CLUSTER_GATHERING * (d->cluster - 1) / resident : 1;
    double each = filling.blocks * idle;
    // Room is a resource too: only so many blocks are resident, and each stays for its own latencies.
    double times[] = {
        memory, l2, each * network, each * issue, each * exchange, each * start, filling.turns * idle * stay};
    double steady =
        overlap(times, sizeof times / sizeof *times) * unevenness(d, resident, filling.l1) * waiting(d);
    return KERNEL_START + (d->cluster > 1 ? CLUSTER_START : 0) + d->code * COLD_INSTRUCTION +
           (d->hands_over ? CLEARING : 0) + steady;
}

double kernel_nanoseconds(const Demand *demand, const Limits *limits) {
    int resident = resident_blocks(demand, limits);
    return resident ? kernel_time(demand, limits, resident) : INFINITY;
}

// More resident blocks are not always faster, so each number is tried, with as many threads as suit it.
bool may_beat(Demand sketch, const Limits *limits, double nanoseconds) {
    sketch.threads = WARP;
    for (int resident = resident_blocks(&sketch, limits); resident > 0; resident--) {
        sketch.threads = (int)min64(resident_warps(&sketch, limits) / resident * WARP, NIMBLE_THREADS);
        if (kernel_time(&sketch, limits, resident) < nanoseconds)
            return true;
    }
    return false;
}

static double scratch_time(size_t bytes, const Limits *limits) {
    return moving_time(2 * fmax(0, (double)bytes - MODEST_SCRATCH_BYTES), limits);
}

double call_nanoseconds(double on_device, int launches, size_t scratch_bytes, const Limits *limits) {
    double times[] = {on_device + scratch_time(scratch_bytes, limits), launches * HOST_LAUNCH};
    return overlap(times, 2);
}

double device_nanoseconds(double of_call, int launches, size_t scratch_bytes, const Limits *limits) {
    double left = fmax(0, square(square(of_call)) - square(square(launches * HOST_LAUNCH)));
    return fmax(0, sqrt(sqrt(left)) - scratch_time(scratch_bytes, limits));
}

double least_nanoseconds(const Job *job, const Limits *limits, int passes, int kernels,
                         double spilled_bytes) {
    double middle = job_points(job) * point_bytes(job);
    double ends = side_bytes(job, &job->in) + side_bytes(job, &job->out);
    double memory =
        (spilled_bytes + (is_cached(job, limits) ? 0 : ends + 2 * middle * (kernels - 1))) * DRAM_BYTE;
    double l2 = (ends / 2 + middle * (passes - 1)) * ((L2_READ_SECTOR + L2_WRITE_SECTOR) / SECTOR_BYTES +
                                                      (L2_READ_LINE + L2_WRITE_LINE) / LINE_BYTES);
    double times[] = {moving_time(memory, limits), l2 / limits->processors, kernels * BLOCK_LATENCY};
    return kernels * KERNEL_START + (passes > kernels ? CLEARING : 0) + overlap(times, 3);
}

#include "gpu/demand.h"

#include "gpu/banks.h"
#include "gpu/radices.h"
#include "gpu/twiddle.h"
#include "math/integer.h"

#include <math.h>

// The registers that ptxas needs beside a butterfly's points, to compile it without spills.
enum { ADDRESS_REGISTERS = 15, TWIDDLE_REGISTERS = 5, PRIME_REGISTERS = 8, PAIR_REGISTERS = 16 };
// Likewise for each word of the points: uneven butterflies have more values on the way, and a
// convolution's filter should be loaded while the forward butterfly runs.
static const double UNEVEN_REGISTERS = 0.12;
static const double FILTER_REGISTERS = 0.6;
// What each line that a global access touches costs L1, in wavefronts.
static const double LINE_WAVEFRONTS = 0.508;
// Instructions to find each digit of a point that an unfolding stage stores.
static const double UNFOLD_INSTRUCTIONS = 17.8;
// Further sectors that a store of a halved digit touches, for each that it fills.
static const double HALVED_REACH = 0.0474;
// Sends in padded runs this short cost double, and the excess falls with the square of the length.
static const double PADDED_RUN_BYTES = 36.9;
// For points that go to another block's shelf: what each stray sector costs, and the instructions to find
// the block where its share is no power of two.
static const double STRAY_SECTOR_WAVEFRONTS = 3.5;
static const double DIVISION_INSTRUCTIONS = 18;
// Digits that are no powers of two keep some bank conflicts.
static const double UNEVEN_CONFLICTS = 0.401;
// A job that fits this part of L2 runs from it.
static const double CACHED_PART = 0.5;
static const double KEPT_TABLE_PART = 0.1;
// For a prime digit: instructions to pad a seat, for each inner radix, and extra turns at the banks.
static const double SEAT_INSTRUCTIONS = 16.4;
static const double SEAT_CONFLICTS = 1.63;
enum { PAGE_BYTES = 2 << 20, BURST_BYTES = 64 };

double job_points(const Job *job) {
    double points = job->real_axis >= 0 ? 0.5 : 1;
    for (int axis = 0; axis < job->rank; axis++)
        points *= (double)job->length[axis];
    return points;
}

bool is_cached(const Job *job, const Limits *limits) {
    return 2 * job_points(job) * point_bytes(job) <= CACHED_PART * (double)limits->l2_bytes;
}

// Padding and cropping leave some points out.
static double kept_part(const Job *job, const Side *side) {
    double part = 1;
    for (const Step *step = side->steps; step < side->steps + side->step_count; step++)
        if (step->kind == STEP_LIMIT)
            part *= fmin(1, (double)step->at / (double)job->length[step->axis]);
    return part;
}

double side_bytes(const Job *job, const Side *side) {
    bool is_signal = side == (job->kind == JOB_FORWARD ? &job->in : &job->out) ||
                     (job->kind == JOB_CONVOLVE && side == &job->in);
    int elements = (is_signal && job->real_axis >= 0 ? 2 : 1) * (pairs_reals(side) ? 2 : 1);
    return job_points(job) * elements * element_bytes(&side->view) * kept_part(job, side);
}

static double factor_bytes(const Job *job, const View *view) {
    double bytes = element_bytes(view);
    for (int axis = 0; axis < job->rank; axis++)
        bytes *= view->stride[axis] ? (double)job->length[axis] : 1;
    return bytes;
}

bool shares_large_factor(const Limits *limits, const Pass *pass, int piece) {
    const View *factors[MAX_FACTORS];
    for (int i = list_factors(pass, factors); i-- > 0;)
        if (!factors[i]->stride[pass->split.pieces[piece].axis] &&
            factor_bytes(pass->job, factors[i]) >= KEPT_TABLE_PART * (double)limits->l2_bytes)
            return true;
    return false;
}

// One pass, while it is being counted.
typedef struct {
    Demand *demand;
    const Pass *pass;
    const Tile *tile;
    double blocks;
    bool cached;
    double l2_bytes;
    bool is_sketch; // as if copies that cost nothing made every access a whole stretch
} Count;

// Units of `unit` bytes that requests of that size touch, for each unit that they fill.
static double overreach(Stretch stretch, double request, double unit, double element) {
    double bytes = fmin(request, (double)stretch.bytes);
    return (stretch.aligned ? ceil(bytes / unit) * unit : bytes + unit - element) / bytes;
}

static double pages_of_tile(const Tile *tile, const End *end) {
    double pages = 1;
    for (int d = 0; d < tile->digit_count; d++) {
        double size = tile->digits[d].size;
        pages *= fmax(1, fmin(size, size * (double)digit_stride(tile, d, end) / PAGE_BYTES));
    }
    return pages / tile->cluster;
}

// The turns at the banks that the stage's first threads take to reach a shelf.
static int shelf_turns(const Shelf *shelf, const Tile *tile, const Stage *stage, const End *end) {
    Order order = memory_order(tile, end, stage->digit);
    int element = element_bytes(&end->side->view);
    int banks = LINE_BYTES / element;
    int lanes = (int)min64(banks, stage->items);
    int places[WARP];
    for (int lane = 0; lane < lanes; lane++) {
        int64_t offset = 0;
        for (int i = 0, rest = lane; i < order.count; rest /= stage->extent[order.digits[i++]])
            offset += rest % stage->extent[order.digits[i]] * digit_stride(tile, order.digits[i], end);
        if (shelf->rotated_axis != NO_AXIS) {
            int64_t point = end->side->view.stride[shelf->rotated_axis] * element;
            int64_t turns = offset / shelf->pitch_bytes / SECTORS_A_LINE;
            offset += (offset + turns * point) % SECTOR_BYTES - offset % SECTOR_BYTES;
        }
        places[lane] = (int)(offset / element);
    }
    return bank_turns(places, lanes, banks);
}

// What a block sends to itself stays off the network.
static double remote_part(int cluster) {
    return 1 - 1.0 / cluster;
}

// A pass reaches other blocks' shelves in runs, whose stray sectors also hold up its own multiprocessor.
static void add_shelf(const Count *c, const Stage *stage, const End *end, bool writes) {
    const Shelf *own = c->pass->shelf;
    const Shelf *shelf = writes && own->receiver ? own->receiver : own;
    double bytes = side_bytes(c->pass->job, end->side);
    c->demand->wavefronts += bytes / LINE_BYTES * shelf_turns(shelf, c->tile, stage, end);
    if (shelf == own && (writes || !own->is_spanned))
        return;
    double element = element_bytes(&end->side->view);
    Stretch run = stretch_at(c->pass, c->tile, stage, end, false);
    double reach = overreach(run, WARP * element, SECTOR_BYTES, element);
    c->demand->remote_sectors += bytes / SECTOR_BYTES * remote_part(own->blocks) * reach;
    c->demand->wavefronts += bytes / SECTOR_BYTES * (reach - 1) * STRAY_SECTOR_WAVEFRONTS;
    c->demand->meetings += is_on_shelf(&c->pass->load) ? c->blocks : 0;
}

static void add_end(const Count *c, const Stage *stage, const End *end) {
    bool writes = end == &c->pass->store;
    if (is_on_shelf(end)) {
        add_shelf(c, stage, end, writes);
        return;
    }
    Traffic *traffic = writes ? &c->demand->writes : &c->demand->reads;
    double element = element_bytes(&end->side->view);
    double bytes = side_bytes(c->pass->job, end->side);
    Stretch whole = stretch_at(c->pass, c->tile, stage, end, true);
    Stretch access = c->is_sketch ? whole : stretch_at(c->pass, c->tile, stage, end, false);
    double request = WARP * element;

    c->demand->wavefronts +=
        bytes / LINE_BYTES * overreach(access, request, LINE_BYTES, element) * LINE_WAVEFRONTS;
    // L1 gathers the reads of a block, but not its writes, nor what it is handed.
    double reach = writes || end->is_handover ? overreach(access, request, SECTOR_BYTES, element)
                                              : overreach(whole, bytes, SECTOR_BYTES, element);
    // A halved digit's runs are odd, so warps start and end inside them.
    if (writes && end->mirror == MIRROR_PIECES && !stage->unfolds && !c->is_sketch &&
        digit_stride(c->tile, 0, end) == element_bytes(&end->side->view))
        reach += HALVED_REACH;
    traffic->lines += bytes / LINE_BYTES * overreach(whole, bytes, LINE_BYTES, element);
    traffic->sectors += bytes / SECTOR_BYTES * reach;
    traffic->repeated_sectors +=
        bytes / SECTOR_BYTES * fmax(0, overreach(access, request, SECTOR_BYTES, element) - reach);
    traffic->partial_sectors += bytes / SECTOR_BYTES * fmin(reach, 2 * (reach - 1));
    if (end->is_handover || c->cached)
        return;
    traffic->dram_bytes += bytes;
    traffic->short_bytes += bytes * fmax(0, BURST_BYTES / (double)whole.bytes - 1);
    traffic->stretches += bytes / (double)whole.bytes * overreach(whole, bytes, SECTOR_BYTES, element);
    traffic->ragged += whole.aligned ? 0 : bytes / (double)whole.bytes;
    traffic->pages += c->blocks * pages_of_tile(c->tile, end);
}

static void add_table(const Count *c, double bytes, double read_by_block) {
    c->demand->table_footprint += bytes;
    c->demand->table_bytes += c->blocks * fmin(bytes, read_by_block);
}

// A filter or a multiplier, which the members of a batch usually share.
static void add_factor(const Count *c, const Stage *stage, const View *view, double part) {
    double bytes = factor_bytes(c->pass->job, view) * part;
    double of_block = element_bytes(view) * part;
    for (int d = 0; d < c->tile->digit_count; d++)
        of_block *= view->stride[c->pass->split.pieces[c->tile->digits[d].piece].axis] ? stage->extent[d] : 1;
    add_table(c, bytes, of_block);
    // A large one does not stay in L2 while the data streams through.
    double missed = c->cached ? 0 : c->blocks * of_block * fmin(1, bytes / (c->l2_bytes * KEPT_TABLE_PART));
    missed = relays(c->pass) ? missed : fmin(missed, bytes); // the tiles that share it run together
    c->demand->reads.dram_bytes += missed;
    c->demand->reads.stretches +=
        missed / (double)stretch_at(c->pass, c->tile, stage, stage->end, true).bytes;
}

// What one thread does for one butterfly.
typedef struct {
    double arithmetic, others, wavefronts, lookups;
} Work;

static void add_steps(const Count *c, const Stage *stage, const Side *side, Work *work) {
    double part = kept_part(c->pass->job, side);
    double points = stage->radix * part;
    work->others += type_bytes(side->view.type) < 4 ? 2 * points : 0;
    for (const Step *step = side->steps; step < side->steps + side->step_count; step++) {
        work->others += points * (step->kind == STEP_MULTIPLY ? 5 : 1);
        if (step->kind == STEP_MULTIPLY) {
            work->wavefronts += points * element_bytes(&step->view) / 4;
            work->lookups++;
            add_factor(c, stage, &step->view, part);
        }
    }
}

// The lines that a warp's load of twiddles touches. In a later pass of an axis, each row of the
// tile's columns has a line of its own.
static double twiddle_lines(const Count *c, const Stage *stage) {
    double lines = point_bytes(c->pass->job) / 8.0;
    const Digit *digit = &c->tile->digits[stage->digit];
    if (stage->inner != NO_DIGIT || digit->late_weight == 1 ||
        c->pass->split.pieces[digit->piece].weight[DOMAIN_FREQUENCY] == 1)
        return lines;
    return fmax(lines, (double)WARP / tile_width(c->tile, digit->piece - 1));
}

// Inner stages read a filter. The others look seats up, which are as good as random among the banks,
// and one of them reads a twiddle for each point.
static void add_primes(const Count *c, const Stage *stage, double points, Work *work) {
    double bytes = point_bytes(c->pass->job);
    for (int d = 0; d < c->tile->radix_count; d++) {
        const Digit *digit = &c->tile->digits[d];
        if (!digit->inner_count)
            continue;
        int64_t values = earlier_values(c->pass, c->tile, d);
        bool filters = stage->digit == d && stage->forward && stage->backward;
        bool twiddles = values > 1 && precedes_primes(c->pass, stage);
        if (filters || twiddles) {
            work->arithmetic += 4 * points;
            work->wavefronts += points * bytes / 4;
            work->lookups++;
            add_table(c, bytes * digit->size * (filters ? 1 : (double)values), bytes * points * stage->items);
        }
        if (stage->inner == NO_DIGIT) {
            work->others += SEAT_INSTRUCTIONS * digit->inner_count;
            work->wavefronts += points * bytes / 4 * SEAT_CONFLICTS;
        }
    }
}

static double division_instructions(const Pass *pass, double points) {
    const Job *job = pass->job;
    const Shelf *receiver = pass->shelf->receiver;
    int64_t share = receiver->width[receiver->axis];
    double elements = side_bytes(job, &job->out) / element_bytes(&job->out.view) / job_points(job);
    return share & (share - 1) ? DIVISION_INSTRUCTIONS * elements * points : 0;
}

static Work butterfly_work(const Count *c, const Stage *stage, const Twiddles *twiddles,
                           int shared_accesses) {
    const Pass *pass = c->pass;
    int radix = stage->radix;
    int ways = stage->forward + stage->backward;
    double points = is_halved(pass, stage->digit) ? radix / 2.0 : radix;
    int words = point_bytes(pass->job) / 4;
    double conflicts = stage->items & (stage->items - 1) ? 1 + UNEVEN_CONFLICTS : 1;
    Work work = {.arithmetic = ways * points * butterfly_cost(radix),
                 .others = 2 * radix,
                 .wavefronts = shared_accesses * points * words * conflicts};
    if (stage->digit != NO_DIGIT) {
        work.arithmetic += ways * twiddles->instructions;
        work.others += ways * twiddles->loads;
        work.lookups += twiddles->part_count ? ways : 0;
        work.wavefronts += ways * twiddles->loads * twiddle_lines(c, stage);
        for (int i = 0; i < twiddles->part_count; i++) {
            double column = (double)twiddles->parts[i].rows * point_bytes(pass->job);
            add_table(c, column * (double)twiddles->parts[i].values.count, column * stage->items);
        }
    }
    if (stage->end)
        add_steps(c, stage, stage->end->side, &work);
    if (!shared_accesses &&
        pass->shelf) // a lone stage has both ends, and here no trip to hide the load's steps
        add_steps(c, stage, pass->load.side, &work);
    if (stage->end == &pass->store && ships(pass))
        work.others += division_instructions(pass, points);
    add_primes(c, stage, points, &work);
    work.others += stage->unfolds ? UNFOLD_INSTRUCTIONS * c->tile->radix_count : 0;
    if (ways == 2 && stage->inner == NO_DIGIT) {
        work.arithmetic += 4 * points;
        const End *turn = &pass->turn;
        double element = element_bytes(&turn->side->view);
        Stretch access = stretch_at(pass, c->tile, stage, turn, false);
        work.wavefronts += points * words * overreach(access, WARP * element, LINE_BYTES, element);
        work.lookups++;
        add_factor(c, stage, &turn->side->view, 1);
    }
    return work;
}

// If the receiver has butterflies along the fastest digit, even runs of it must be padded or conflict.
static double padded_reach(const Count *c, const Stage *stage, int fastest) {
    const Tile *tile = c->tile;
    bool is_to_come = fastest < tile->radix_count && (fastest >= tile->cut) == (stage->share == 0);
    double run = stage->extent[fastest] * point_bytes(c->pass->job);
    return is_to_come && stage->extent[fastest] % 2 == 0
               ? fmin(1, PADDED_RUN_BYTES * PADDED_RUN_BYTES / (run * run))
               : 0;
}

// Neighbouring threads send to neighbouring points until they reach a digit that is shared out.
static void add_exchange(const Count *c, const Stage *stage) {
    Order order = sending_order(c->pass, c->tile, stage);
    double element = point_bytes(c->pass->job);
    Stretch stretch = {(int64_t)element, false};
    for (int i = 0; i < order.count; i++) {
        int d = order.digits[i];
        stretch.bytes *= block_extent(c->pass, c->tile, d, d == c->tile->owner[1]);
        if (d == c->tile->owner[0] || d == c->tile->owner[1])
            break;
    }
    stretch.aligned = stretch.bytes % SECTOR_BYTES == 0;
    double bytes = c->blocks * block_points(c->pass, c->tile) * element * remote_part(c->tile->cluster);
    double reach = overreach(stretch, WARP * element, SECTOR_BYTES, element);
    c->demand->remote_sectors += bytes / SECTOR_BYTES * (reach + padded_reach(c, stage, order.digits[0]));
}

static int spare_registers(const Count *c, const Stage *stage, const Twiddles *twiddles) {
    // A real prime's butterfly has as many values on the way as a complex one's.
    bool is_real_prime = is_halved(c->pass, stage->digit) && smallest_factor(stage->radix) == stage->radix;
    int words = stage_words(c->pass, stage) * (is_real_prime ? 2 : 1);
    double spare = ADDRESS_REGISTERS +
                   (stage->radix & (stage->radix - 1) ? UNEVEN_REGISTERS * words * (1 + words / 64.0) : 0);
    if (twiddles->part_count)
        spare += TWIDDLE_REGISTERS +
                 (double)min64(twiddles->loads, (int64_t)TWIDDLE_REGISTERS * twiddles->part_count) *
                     point_bytes(c->pass->job) / 4;
    if (stage->unfolds && pairs_reals(stage->end->side))
        spare += PAIR_REGISTERS;
    if (stage->forward && stage->backward)
        spare += FILTER_REGISTERS * words;
    for (int d = 0; d < c->tile->radix_count; d++)
        spare += c->tile->digits[d].inner_count ? PRIME_REGISTERS : 0;
    return (int)spare;
}

// A prime cannot be cut into smaller radices, so what the registers do not hold is stored and loaded
// again through L1. Returns the spare registers that are left.
static int spill_prime(const Pass *pass, const Stage *stage, int spare, Work *work) {
    int excess = stage_words(pass, stage) + spare - MOST_REGISTERS;
    if (excess <= 0 || smallest_factor(stage->radix) < stage->radix)
        return spare;
    work->others += 2 * excess;
    work->wavefronts += 2 * excess;
    return spare - excess;
}

static double count_blocks(const Pass *pass, const Tile *tile) {
    double blocks = tile->cluster;
    for (int i = 0; i < pass->split.piece_count; i++)
        if (!transforms(pass, i))
            blocks *= (double)ceil_div(pass->extent[i], tile_width(tile, i));
    return blocks;
}

static void count_pass(Demand *demand, Rounds *rounds, const Limits *limits, const Pass *pass,
                       const Tile *tile, bool is_sketch) {
    Stage stages[MAX_STAGES];
    int count = list_stages(pass, tile, stages);
    Count c = {demand,
               pass,
               tile,
               count_blocks(pass, tile),
               is_cached(pass->job, limits),
               (double)limits->l2_bytes,
               is_sketch};
    double slowdown = pass->job->precision == SKFFT_F64 ? limits->f64_slowdown : 1;
    rounds->blocks = c.blocks;
    rounds->stage_count = count;
    rounds->pass = pass;
    rounds->first = stages[0];
    rounds->first_order = memory_order(tile, &pass->load, stages[0].digit);
    for (int s = 0; s < count; s++) {
        const Stage *stage = &stages[s];
        Twiddles twiddles = plan_twiddles(pass, tile, stage);
        Work work = butterfly_work(&c, stage, &twiddles, (s > 0) + (s < count - 1));
        bool sends = exchanges_after(stages, count, s);
        int spare = spill_prime(pass, stage, spare_registers(&c, stage, &twiddles), &work);
        rounds->stages[s] = (struct StageWork){
            .items = stage->items,
            .words = stage_words(pass, stage),
            .points = stage_points(pass, tile, stage, true),
            .spare_registers = spare,
            .vacates = vacates(pass, stages, count, s),
            .only_copies = stage->radix == 1,
            .instructions = fmax(work.arithmetic * slowdown, work.arithmetic + work.others),
            .code = work.arithmetic + work.others,
            .lookups = work.lookups};
        double warps = c.blocks * (double)ceil_div(stage->items, WARP);
        demand->instructions += warps * rounds->stages[s].instructions;
        demand->wavefronts += warps * work.wavefronts;
        if (sends)
            add_exchange(&c, stage);
        demand->meetings += rounds->stages[s].vacates ? c.blocks : 0;
    }
    add_end(&c, &stages[0], &pass->load);
    add_end(&c, &stages[count - 1], &pass->store);
    demand->blocks = c.blocks + (pass->shelf ? 0 : demand->blocks);
    demand->stages += c.blocks * count;
    demand->cluster = pass->shelf ? pass->shelf->blocks : tile->cluster;
    demand->hands_over |= relays(pass);
    demand->ships |= ships(pass);
    int tile_bytes = count > 1 ? block_points(pass, tile) * point_bytes(pass->job) : 0;
    demand->shared_bytes = (int)max64(demand->shared_bytes, first_slot(pass) + tile_bytes);
}

void add_pass(Demand *demand, Rounds *rounds, const Limits *limits, const Pass *pass, const Tile *tile) {
    count_pass(demand, rounds, limits, pass, tile, false);
}

void add_rounds(Demand *demand, const Rounds *rounds, int threads) {
    demand->threads = threads;
    for (const struct StageWork *stage = rounds->stages; stage < rounds->stages + rounds->stage_count;
         stage++) {
        bool is_first = stage == rounds->stages;
        int count = is_first ? deal_items(&rounds->first, &rounds->first_order, threads).rounds
                             : (stage->items + threads - 1) / threads;
        int held = rounds_held(rounds->pass, is_first, stage->vacates, count, stage->words);
        demand->batches += is_first && !is_on_shelf(&rounds->pass->load)
                               ? rounds->blocks * (double)ceil_div(count, held)
                               : 0;
        demand->serial += rounds->blocks * count * stage->instructions;
        demand->lookups += rounds->blocks * count * stage->lookups;
        demand->code += count * stage->code;
        int words = stage->words * held;
        demand->registers = (int)max64(demand->registers, words + stage->spare_registers);
    }
}

// Each thread has one butterfly of each stage.
Demand sketch_pass(const Limits *limits, const Pass *pass, const Tile *tile) {
    Demand sketch = {0};
    Rounds rounds;
    count_pass(&sketch, &rounds, limits, pass, tile, true);
    sketch.batches = sketch.blocks;
    for (const struct StageWork *stage = rounds.stages; stage < rounds.stages + rounds.stage_count; stage++) {
        sketch.registers = (int)max64(sketch.registers, stage->words + stage->spare_registers);
        sketch.serial += sketch.blocks * stage->instructions;
        sketch.lookups += sketch.blocks * stage->lookups;
        sketch.code += stage->code;
    }
    return sketch;
}

Demand sketch_share(Demand sketch, const Pass *pass, int cluster) {
    double exchanges = remote_part(cluster) * count_exchanges(pass);
    sketch.remote_sectors = exchanges * job_points(pass->job) * point_bytes(pass->job) / SECTOR_BYTES;
    sketch.cluster = cluster;
    sketch.shared_bytes /= cluster;
    sketch.blocks *= cluster;
    sketch.stages *= cluster;
    sketch.batches *= cluster;
    sketch.serial *= cluster;
    sketch.lookups *= cluster;
    return sketch;
}

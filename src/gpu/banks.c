// Digits nest in the order of the tile's early end, or of the stage that sends them from other blocks.
// The stages at the ends must follow global memory, and the others take whichever order suits them.
// The padding before each digit is then searched.
#include "gpu/banks.h"

#include "math/integer.h"

#include <math.h>

enum {
    SAMPLES = 4,        // groups of lanes that stand for a stage
    MOST_LANES = 16,    // single-precision points across the banks
    MOST_OPTIONS = 3,   // the order of either end, and the nest
    SENDING_WEIGHT = 8, // a stray sector between blocks costs as much as this many conflicts
    INNER_PADS = 5,     // tried for one digit together with every padding of the next
};
// Padding a tile by this part is as bad as doubling the time of one access.
static const double DOUBLING_WORTH = 0.25;
static const double GOOD_ENOUGH = 1.0 / SAMPLES; // no conflicts, and a few percent of padding

// One way to number a stage's butterflies, with the digits of some of them.
typedef struct {
    Order order;
    int lanes[SAMPLES];
    short digit[SAMPLES][MOST_LANES][MAX_DIGITS];
} Option;

// A stage that touches the layout.
typedef struct {
    int option_count;
    Option options[MOST_OPTIONS];
    int weight; // its accesses to each point
    bool sends; // into this layout from other blocks, where sectors count and banks do not
    Order *chosen;
} User;

typedef struct {
    int lanes; // that shared memory serves at once, each from its own bank
    Order nest;
    const int *extent;
    int user_count;
    User *users;
    int most_points, bare_points;
    int pad[MAX_DIGITS];
} Bank;

static void add_option(User *user, const Bank *bank, const Stage *stage, Order order) {
    // An unfolding stage meets the banks much as a plain copy would.
    const int *extent = stage->unfolds ? bank->extent : stage->extent;
    Option *option = &user->options[user->option_count++];
    option->order = order;
    for (int sample = 0; sample < SAMPLES; sample++) {
        int first = sample * bank->lanes;
        option->lanes[sample] = (int)max64(0, min64(bank->lanes, stage->items - first));
        for (int lane = 0; lane < option->lanes[sample]; lane++)
            for (int i = 0, rest = first + lane; i < order.count; i++) {
                int d = order.digits[i];
                // Two reals share a point.
                option->digit[sample][lane][i] =
                    (short)(rest % extent[d] / (stage->is_real && d == 0 ? 2 : 1));
                rest /= extent[d];
            }
    }
}

static int point_of(const Option *option, int sample, int lane, const int *stride) {
    int at = 0;
    for (int i = 0; i < option->order.count; i++)
        at += option->digit[sample][lane][i] * stride[option->order.digits[i]];
    return at;
}

// Turns that the samples take, over the one that each must.
static int count_conflicts(const Bank *bank, const Option *option, const int *stride) {
    int conflicts = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        int points[MOST_LANES];
        for (int lane = 0; lane < option->lanes[sample]; lane++)
            points[lane] = point_of(option, sample, lane, stride);
        conflicts += bank_turns(points, option->lanes[sample], bank->lanes) - 1;
    }
    return conflicts;
}

// Sectors that the samples touch, over those that they must.
static int count_stray_sectors(const Bank *bank, const Option *option, const int *stride) {
    int per_sector = bank->lanes / SECTORS_A_LINE;
    int stray = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        for (int lane = 0, previous = -1; lane < option->lanes[sample]; lane++) {
            int sector = point_of(option, sample, lane, stride) / per_sector;
            stray += sector != previous;
            previous = sector;
        }
        stray -= (int)ceil_div(option->lanes[sample], per_sector);
    }
    return stray;
}

static int set_strides(const Bank *bank, int *stride) {
    int points = 1;
    for (int i = 0; i < bank->nest.count; i++) {
        int d = bank->nest.digits[i];
        stride[d] = points + bank->pad[i];
        points = stride[d] * bank->extent[d];
    }
    return points;
}

// Also gives each stage its best order under the present padding. Gives up on reaching the bound.
static double badness(const Bank *bank, int *stride, double bound) {
    int points = set_strides(bank, stride);
    if (points > bank->most_points)
        return INFINITY;
    double bad = ((double)points / bank->bare_points - 1) / DOUBLING_WORTH;
    for (const User *user = bank->users; user < bank->users + bank->user_count && bad < bound; user++) {
        int fewest = INT32_MAX;
        for (int i = 0; i < user->option_count && fewest; i++) {
            int conflicts =
                (user->sends ? count_stray_sectors : count_conflicts)(bank, &user->options[i], stride);
            if (conflicts < fewest) {
                fewest = conflicts;
                *user->chosen = user->options[i].order;
            }
        }
        bad += (double)(user->weight * fewest) / SAMPLES;
    }
    return bad;
}

// Tries every padding of one digit with each of a few of its inner neighbour's, and keeps the best.
static double improve(Bank *bank, int *stride, int position, int inner_pads, double best) {
    int *pad = &bank->pad[position];
    int kept[2] = {pad[-1], pad[0]};
    for (int inner = 0; inner < inner_pads; inner++)
        for (int outer = 0; outer < bank->lanes; outer++) {
            pad[-1] = inner_pads > 1 ? inner : kept[0];
            pad[0] = outer;
            double bad = badness(bank, stride, best);
            if (bad < best) {
                best = bad;
                kept[0] = pad[-1];
                kept[1] = pad[0];
            }
        }
    pad[-1] = kept[0];
    pad[0] = kept[1];
    return best;
}

static int search_padding(Bank *bank, int *stride) {
    bank->bare_points = set_strides(bank, stride);
    bank->most_points = (int)max64(bank->most_points, bank->bare_points);
    double best = badness(bank, stride, INFINITY);
    for (int i = bank->nest.count - 1; i > 0 && best >= GOOD_ENOUGH; i--)
        best = improve(bank, stride, i, 1, best);
    for (int i = bank->nest.count - 1; i > 1 && best >= GOOD_ENOUGH; i--)
        best = improve(bank, stride, i, INNER_PADS, best);
    badness(bank, stride, INFINITY);
    return set_strides(bank, stride);
}

static Order without(Order order, int digit) {
    Order rest = {0};
    for (int i = 0; i < order.count; i++)
        if (order.digits[i] != digit)
            rest.digits[rest.count++] = order.digits[i];
    return rest;
}

static void add_user(Bank *bank, const Stage *stage, Order *order, int weight, bool sends) {
    User *user = &bank->users[bank->user_count++];
    user->option_count = 0;
    user->weight = weight;
    user->sends = sends;
    user->chosen = order;
    add_option(user, bank, stage, *order);
}

// Lays out the points on one side of the cluster's exchange, and returns how many slots they take.
static int lay_out_share(Arena *arena, Layout *layout, const Pass *pass, const Tile *tile,
                         const Stage *stages, int count, int share, int most_points) {
    int extent[MAX_DIGITS];
    Bank bank = {.lanes = LINE_BYTES / point_bytes(pass->job),
                 .nest = memory_order(tile, early_side(pass), NO_DIGIT),
                 .extent = extent,
                 .users = ARENA_NEW(arena, User, count),
                 .most_points = most_points};
    for (int d = 0; d < tile->digit_count; d++)
        extent[d] = block_slots(pass, tile, d, share);
    for (int s = 0; s < count; s++) {
        const Stage *stage = &stages[s];
        bool sends = exchanges_after(stages, count, s);
        int accesses = (s > 0) + (s + 1 < count && !sends);
        if (sends && stage->share != share) {
            bank.nest = layout->order[s];
            bank.nest.digits[bank.nest.count++] = stage->digit;
            add_user(&bank, stage, &layout->order[s], SENDING_WEIGHT, true);
        } else if (stage->inner != NO_DIGIT) {
            layout->order[s] = bank.nest; // and the prime digit pads itself
        } else if (stage->share == share && accesses) {
            add_user(&bank, stage, &layout->order[s], accesses, false);
            if (!stage->end && !sends)
                add_option(&bank.users[bank.user_count - 1], &bank, stage,
                           memory_order(tile, late_side(pass), stage->digit));
        }
    }
    // The nest itself is the likeliest order to be free of conflicts.
    for (User *user = bank.users; user < bank.users + bank.user_count; user++)
        if (user->option_count > 1) {
            const Stage *stage = &stages[user->chosen - layout->order];
            add_option(user, &bank, stage, without(bank.nest, stage->digit));
        }
    return bank.user_count ? search_padding(&bank, layout->stride[share]) : 0;
}

void choose_layout(Arena *arena, Layout *layout, const Pass *pass, const Tile *tile, const Stage *stages,
                   int stage_count, int most_points) {
    *layout = (Layout){0};
    for (int s = 0; s < stage_count; s++)
        layout->order[s] =
            exchanges_after(stages, stage_count, s)
                ? sending_order(pass, tile, &stages[s])
                : memory_order(tile, stages[s].end ? stages[s].end : early_side(pass), stages[s].digit);
    for (int share = 0; share <= (tile->cluster > 1); share++)
        layout->points = (int)max64(layout->points, lay_out_share(arena, layout, pass, tile, stages,
                                                                  stage_count, share, most_points));
}

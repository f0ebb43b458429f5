// Digits nest in the order of the tile's early end. The stages at the ends must follow global memory,
// and the others follow whichever end suits them; the padding before each digit is then searched.
#include "gpu/banks.h"

#include "math/integer.h"

#include <math.h>

enum {
    SAMPLES = 4, // groups of lanes that stand for a stage
    MOST_LANES = 16,
    MOST_OPTIONS = 2,
};
// Padding a tile by this part is as bad as doubling the time of one access.
static const double DOUBLING_WORTH = 0.25;

// One way to number a stage's butterflies, with the digits of some of them.
typedef struct {
    Order order;
    int lanes[SAMPLES];
    short digit[SAMPLES][MOST_LANES][MAX_DIGITS];
} Option;

typedef struct {
    int option_count;
    Option options[MOST_OPTIONS];
    int weight;
    Order *chosen;
} User;

typedef struct {
    int lanes; // that shared memory serves at once, each from its own bank
    Order nest;
    const int *extent;
    int user_count;
    User users[MAX_STAGES];
    int most_points, bare_points;
    int pad[MAX_DIGITS];
} Bank;

static void add_option(User *user, const Bank *bank, const Stage *stage, Order order) {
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
                    (short)(rest % stage->extent[d] / (stage->is_real && d == 0 ? 2 : 1));
                rest /= stage->extent[d];
            }
    }
}

// Turns that the samples take, over the one that each must.
static int count_conflicts(const Bank *bank, const Option *option, const int *stride) {
    int conflicts = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        int hits[MOST_LANES] = {0};
        int worst = 1;
        for (int lane = 0; lane < option->lanes[sample]; lane++) {
            int at = 0;
            for (int i = 0; i < option->order.count; i++)
                at += option->digit[sample][lane][i] * stride[option->order.digits[i]];
            int turns = ++hits[at & (bank->lanes - 1)];
            worst = turns > worst ? turns : worst;
        }
        conflicts += worst - 1;
    }
    return conflicts;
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

// Also gives each stage its best order under the present padding.
static double badness(const Bank *bank, int *stride) {
    int points = set_strides(bank, stride);
    if (points > bank->most_points)
        return INFINITY;
    double bad = ((double)points / bank->bare_points - 1) / DOUBLING_WORTH;
    for (const User *user = bank->users; user < bank->users + bank->user_count; user++) {
        int fewest = INT32_MAX;
        for (int i = 0; i < user->option_count && fewest; i++) {
            int conflicts = count_conflicts(bank, &user->options[i], stride);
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
            double bad = badness(bank, stride);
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
    const double good_enough = 1.0 / SAMPLES; // no conflicts, and a few percent of padding
    const int inner_pads = 5;
    bank->bare_points = set_strides(bank, stride);
    bank->most_points = (int)max64(bank->most_points, bank->bare_points);
    double best = badness(bank, stride);
    for (int i = bank->nest.count - 1; i > 0 && best >= good_enough; i--)
        best = improve(bank, stride, i, 1, best);
    for (int i = bank->nest.count - 1; i > 1 && best >= good_enough; i--)
        best = improve(bank, stride, i, inner_pads, best);
    badness(bank, stride);
    return set_strides(bank, stride);
}

void choose_layout(Layout *layout, const Pass *pass, const Tile *tile, const Stage *stages, int stage_count,
                   int most_points) {
    const End *early = early_side(pass);
    const End *late = late_side(pass);
    *layout = (Layout){0};
    for (int s = 0; s < stage_count; s++)
        layout->order[s] = memory_order(tile, stages[s].end ? stages[s].end : early, stages[s].digit);
    for (int share = 0; stage_count > 1 && share <= (tile->cluster > 1); share++) {
        int extent[MAX_DIGITS];
        for (int d = 0; d < tile->digit_count; d++)
            extent[d] = block_extent(pass, tile, d, share);
        Bank bank;
        bank.lanes = LINE_BYTES / point_bytes(pass->job);
        bank.nest = memory_order(tile, early, NO_DIGIT);
        bank.extent = extent;
        bank.user_count = 0;
        bank.most_points = most_points;
        for (int d = 0; d < MAX_DIGITS; d++)
            bank.pad[d] = 0;
        for (int s = 0; s < stage_count; s++) {
            const Stage *stage = &stages[s];
            int weight =
                (s > 0 && stage->share == share) + (s + 1 < stage_count && stages[s + 1].share == share);
            if (!weight)
                continue;
            User *user = &bank.users[bank.user_count++];
            user->option_count = 0;
            user->weight = weight;
            user->chosen = &layout->order[s];
            add_option(user, &bank, stage, layout->order[s]);
            if (!stage->end && !exchanges_after(stages, stage_count, s))
                add_option(user, &bank, stage, memory_order(tile, late, stage->digit));
        }
        layout->points = (int)max64(layout->points, search_padding(&bank, layout->stride[share]));
    }
}

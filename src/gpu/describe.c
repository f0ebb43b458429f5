// A schedule in words.
#include "gpu/schedule.h"

#include <inttypes.h>

static void describe_tile(const Pass *pass, const Tile *tile, Text *text) {
    static const char *const verbs[] = {"forward", "backward", "convolve"};
    text_add(text, "    %s", verbs[pass->kind]);
    for (int i = 0; i < pass->split.piece_count; i++) {
        const Piece *piece = &pass->split.pieces[i];
        if (transforms(pass, i))
            text_add(text, " %" PRId64 " of axis %d,", piece->length, piece->axis);
    }
    text_add(text, " stages%s", tile->staged_early ? " copy" : "");
    for (int d = 0; d < tile->radix_count; d++) {
        text_add(text, "%s %d%s", tile->cluster > 1 && d == tile->cut ? " |" : "", tile->digits[d].size,
                 is_halved(pass, d) ? "r" : "");
        for (int i = 0; i < tile->digits[d].inner_count; i++)
            text_add(text, "%s%d%s", i ? "x" : "=(", tile->digits[d].inner[i],
                     i + 1 == tile->digits[d].inner_count ? "+1)" : "");
    }
    text_add(text, "%s", tile->staged_late || !tile->radix_count ? " copy" : "");
    for (int d = tile->radix_count; d < tile->digit_count; d++)
        text_add(text, d == tile->radix_count ? ", columns %d" : "x%d", tile->digits[d].size);
    text_add(text, "\n");
}

static void describe_launch(const Launch *launch, const Limits *limits, Text *text) {
    const Demand *demand = &launch->demand;
    text_add(text, "  kernel: %.0f blocks of %d threads and %d KiB, %d resident", demand->blocks,
             demand->threads, demand->shared_bytes / 1024, resident_blocks(demand, limits));
    if (demand->cluster > 1)
        text_add(text, ", in clusters of %d", demand->cluster);
    if (launch->passes->shelf)
        text_add(text, ", handed over through shared memory");
    if (is_relay(launch))
        text_add(text, ", %" PRId64 " groups handed over through L2", launch->relay.groups);
    if (launch->relay.slots)
        text_add(text, " in a ring of %" PRId64, launch->relay.slots);
    text_add(text, "\n");
    for (int p = 0; p < launch->pass_count; p++)
        describe_tile(&launch->passes[p], &launch->tiles[p], text);
}

void schedule_describe(const Schedule *schedule, Text *text) {
    for (int k = 0; k < schedule->launch_count; k++)
        describe_launch(&schedule->launches[k], &schedule->limits, text);
    text_add(text, "  %zu bytes of scratch, about %.1f us\n", schedule->scratch_bytes,
             schedule->nanoseconds / 1000);
}

// Makes and frees the tables of a job's passes and steps.
#include "cpu/block.h"
#include "cpu/memory.h"
#include "support/error.h"

static skfft_status load_end(const End *end, HostDft *dft) {
    for (int i = 0; i <= end->side->step_count; i++) {
        const View *view = view_at(end->side, i);
        if (view->buffer != BUFFER_TABLE)
            continue;
        TRY(allocate_host((void **)&end->tables[i], table_bytes(&view->table)));
        TRY(table_fill(&view->table, end->tables[i], dft));
    }
    return SKFFT_OK;
}

skfft_status load_blocks(Blocks *blocks, HostDft *dft) {
    Pass root = {&(PassKind){0}, .children = {blocks->first, blocks->second}};
    TRY(allocate_host((void **)&blocks->tables, tree_table_bytes(&root)));
    TRY(fill_tree(&root, blocks->tables, dft));
    for (int side = 0; side < SIDES; side++)
        TRY(load_end(&blocks->ends[side], dft));
    return SKFFT_OK;
}

void unload_blocks(Blocks *blocks) {
    free(blocks->tables);
    for (const End *end = blocks->ends; end < blocks->ends + SIDES; end++)
        for (int i = 0; i <= end->side->step_count; i++)
            free(end->tables[i]);
}

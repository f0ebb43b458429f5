// The instructions that move data, branch or synchronise. To add one, add a row.
#include "machine/machine.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// Cache hints change nothing that the simulator can see.
#define EVICTION "?(.L1::evict_@(normal|unchanged|first|last)|.L1::no_allocate)"
#define LOAD_HINTS EVICTION "?(.L2::@(64|128|256)B)"
#define TYPE "?(.v[24]).@([bsu]8|[bsu]16|[bsuf]32|[bsuf]64)"
#define LOCAL ".shared?(::cta)"

static bool nothing(Warp *warp, const Instruction *instruction, Mask mask) {
    (void)warp, (void)instruction, (void)mask;
    return true;
}

static bool unpack(Warp *warp, const Instruction *instruction, Mask mask) {
    FOR_EACH_LANE (lane, mask) {
        uint64_t pair = lane_value(warp, &instruction->operands[2], lane);
        set_lane(warp, &instruction->operands[0], lane, pair & 0xffff);
        set_lane(warp, &instruction->operands[1], lane, pair >> 16);
    }
    return true;
}

static const struct {
    const char *pattern; // as fnmatch reads it, with FNM_EXTMATCH
    Execute *execute;
    int result_count, operand_count, flags, target;
} instructions[] = {
    {"bra?(.uni)", branch, 0, 0, REPEATABLE, 0},
    {"@(ret|exit)", finish, 0, 0, 0, 0},
    {"nanosleep.u32", nothing, 0, 1, REPEATABLE, 0},
    {"mov.b32.unpack", unpack, 2, 3, 0, 0},

    {"ld.param.[bsuf]@(32|64)", load_parameter, 1, 2, 0, 0},
    {"ld.global?(.c[ags])" LOAD_HINTS TYPE, load_global, 1, 2, VECTOR, 0},
    {"ld.global?(.c[ags]).nc" LOAD_HINTS TYPE, load_global, 1, 2, VECTOR | CONSTANT, 0},
    {"st.global?(.wb|.cg|.cs|.wt)" EVICTION TYPE, store_global, 0, 2, VECTOR | WRITES_GLOBAL, 0},
    {"ld" LOCAL TYPE, load_shared, 1, 2, VECTOR, 0},
    {"st" LOCAL TYPE, store_shared, 0, 2, VECTOR | WRITES_SHARED, 0},
    {"prefetch.global.L2?(::evict_@(last|normal))", prefetch, 0, 1, 0, 0},
    {"cp.async.bulk.prefetch.L2.global", prefetch, 0, 2, 0, 90},

    {"@(bar.sync|barrier.sync.aligned)", block_barrier, 0, 1, 0, 0},
    {"atom?(.relaxed)?(.gpu).global.add.[su]32", add_to_counter, 1, 3, WRITES_GLOBAL, 0},
    {"red?(.relaxed)?(.gpu).global.add.[su]32", add_to_counter, 0, 2, WRITES_GLOBAL, 0},
    {"red.release.gpu?(.global).add.[su]32", add_to_counter, 0, 2, WRITES_GLOBAL | RELEASES, 0},
    {"red.global.min.u64", lower_counter, 0, 2, WRITES_GLOBAL, 0},
    {"ld.relaxed.gpu?(.global).[bsu]32", read_counter, 1, 2, REPEATABLE, 0},
    {"ld.acquire.gpu?(.global).[bsu]32", read_counter, 1, 2, REPEATABLE | ACQUIRES, 0},
    {"griddepcontrol.launch_dependents", nothing, 0, 0, 0, 90},
    {"griddepcontrol.wait", await_previous_grid, 0, 0, 0, 90},

    {"barrier.cluster.arrive?(.release).aligned", cluster_arrive, 0, 0, RELEASES, 90},
    {"barrier.cluster.arrive.relaxed.aligned", cluster_arrive, 0, 0, 0, 90},
    {"barrier.cluster.wait?(.acquire).aligned", cluster_wait, 0, 0, 0, 90},
    {"fence.@(acq_rel|release.sync_restrict::shared::cta).cluster", cluster_fence, 0, 0, RELEASES, 90},
    {"fence.mbarrier_init.release.cluster", cluster_fence, 0, 0, 0, 90},
    {"ld.shared::cluster" TYPE, load_remote, 1, 2, VECTOR, 90},
    {"mapa.shared::cluster.u32", map_address, 1, 3, 0, 90},
    {"mbarrier.init" LOCAL ".b64", mailbox_init, 0, 2, WRITES_SHARED, 80},
    {"mbarrier.arrive.expect_tx?(.release|.relaxed)?(.cta|.cluster)" LOCAL ".b64", mailbox_expect, 0, 3, 0,
     90},
    {"mbarrier.try_wait.parity.acquire.cluster" LOCAL ".b64", mailbox_test, 1, 3, REPEATABLE, 90},
    {"st.async?(.weak).shared::cluster.mbarrier::complete_tx::bytes?(.v[24]).[bsuf]@(32|64)", mailbox_send, 0,
     3, VECTOR | WRITES_SHARED, 90},
};

bool find_instruction(const char *mnemonic, Meaning *meaning) {
    for (size_t i = 0; i < sizeof instructions / sizeof *instructions; i++) {
        if (fnmatch(instructions[i].pattern, mnemonic, FNM_EXTMATCH) != 0)
            continue;
        const char *type = strrchr(mnemonic, '.'), *vector = strstr(mnemonic, ".v");
        int elements = vector && (instructions[i].flags & VECTOR) ? vector[2] - '0' : 1;
        *meaning = (Meaning){
            .execute = instructions[i].execute,
            .result_count = instructions[i].result_count * elements,
            .operand_count = instructions[i].operand_count + elements - 1,
            .flags = instructions[i].flags,
            .target = instructions[i].target,
            .bytes = type ? (int)strtol(type + 2, NULL, 10) / 8 : 0,
            .elements = elements,
            .is_signed = type && type[1] == 's',
        };
        return true;
    }
    return false;
}

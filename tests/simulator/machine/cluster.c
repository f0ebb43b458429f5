// Cluster barriers, and the mailboxes through which blocks write to each other's shared memory.
#include "machine/machine.h"

#include <inttypes.h>
#include <string.h>

// The PTX manual's limit on the transaction count of an mbarrier.
enum { MOST_EXPECTED = (1 << 20) - 1 };

static void fence_mailboxes(const Warp *warp, Mask mask) {
    Block *block = warp->block;
    for (Mailbox *mailbox = block->mailboxes; mailbox < block->mailboxes + block->mailbox_count; mailbox++)
        FOR_EACH_LANE (lane, mailbox->fenced ? 0 : mask)
            mailbox->fenced |= is_ordered(warp, lane, mailbox->prepared);
}

bool cluster_fence(Warp *warp, const Instruction *instruction, Mask mask) {
    fence_mailboxes(warp, mask);
    if ((instruction->meaning.flags & RELEASES) && mask == warp->present)
        warp->fenced = now(warp);
    return true;
}

static void complete_cluster_barrier(Machine *machine, int parity) {
    machine->cluster_arrivals[parity] = 0;
    machine->cluster_barriers++;
    for (Block *block = machine->blocks; block < machine->blocks + machine->launch.cluster_blocks; block++) {
        block->released[parity] = block->releasing[parity];
        block->releasing[parity] = MAX_INSTRUCTIONS;
    }
}

bool cluster_arrive(Warp *warp, const Instruction *instruction, Mask mask) {
    Machine *machine = warp->machine;
    Block *block = warp->block;
    require_whole_warp(warp, mask);
    if (warp->cluster_arrivals != warp->cluster_waits)
        fault(warp, 0, "a second arrival at the cluster barrier, without a wait between");
    if (instruction->meaning.flags & RELEASES)
        cluster_fence(warp, instruction, mask);
    int parity = warp->cluster_arrivals++ % 2;
    if (warp->fenced < block->releasing[parity])
        block->releasing[parity] = warp->fenced;
    for (Mailbox *mailbox = block->mailboxes; mailbox < block->mailboxes + block->mailbox_count; mailbox++) {
        unsigned preparer = (mailbox->prepared >> TIME_BITS & SEVERAL_THREADS) - warp->first_thread;
        if (mailbox->fenced && !mailbox->open_after && preparer < WARP)
            mailbox->open_after = warp->cluster_arrivals;
    }
    if (++machine->cluster_arrivals[parity] == machine->launch.cluster_blocks * machine->warp_count)
        complete_cluster_barrier(machine, parity);
    return true;
}

bool cluster_wait(Warp *warp, const Instruction *instruction, Mask mask) {
    (void)instruction;
    const Machine *machine = warp->machine;
    require_whole_warp(warp, mask);
    if (warp->cluster_arrivals == warp->cluster_waits)
        fault(warp, 0, "a wait at the cluster barrier, without an arrival before");
    if (machine->cluster_barriers == warp->cluster_waits)
        return false;
    int parity = warp->cluster_waits++ % 2;
    for (const Block *block = machine->blocks; block < machine->blocks + machine->launch.cluster_blocks;
         block++)
        acquire(warp, mask, block->index, &block->released[parity], 1);
    return true;
}

static Block *block_of_rank(const Warp *warp, int lane, uint64_t rank) {
    if (rank >= (uint64_t)warp->machine->launch.cluster_blocks)
        fault(warp, lane, "out of bounds: the cluster has no rank %" PRIu64, rank);
    return &warp->machine->blocks[rank];
}

bool map_address(Warp *warp, const Instruction *instruction, Mask mask) {
    FOR_EACH_LANE (lane, mask) {
        uint64_t offset = lane_value(warp, &instruction->operands[1], lane) % (1 << RANK_SHIFT);
        uint64_t rank = lane_value(warp, &instruction->operands[2], lane);
        set_lane(warp, &instruction->operands[0], lane, rank << RANK_SHIFT | offset);
    }
    return true;
}

bool load_remote(Warp *warp, const Instruction *instruction, Mask mask) {
    FOR_EACH_LANE (lane, mask) {
        const Operand *source = &instruction->operands[instruction->meaning.elements];
        uint64_t address = lane_value(warp, source, lane);
        // An H100 adds the offset in 64 bits.
        if (warp->registers[source->slot].u32[lane] + source->number != (int64_t)address)
            fault(warp, lane, "out of bounds: the offset wraps round");
        Block *owner = block_of_rank(warp, lane, address >> RANK_SHIFT);
        if (!owner->running)
            fault(warp, lane, "race: the block of rank %d ends too soon", owner->rank);
        Time *visited = &owner->visited[warp->block->rank];
        *visited = owner == warp->block || *visited > now(warp) ? *visited : now(warp);
        read_shared(warp, (Mask)1 << lane, owner);
    }
    return true;
}

void require_no_visitors(const Warp *warp) {
    const Machine *machine = warp->machine;
    const Time *clock = warp->block->acquired + (machine->blocks->index - machine->clock_first);
    for (int rank = 0; rank < machine->launch.cluster_blocks; rank++)
        if (warp->block->visited[rank] && warp->block->visited[rank] >= clock[rank])
            fault(warp, 0, "race: the block ends too soon, as rank %d may still read from it", rank);
}

static Mailbox *mailbox_at(Block *block, uint32_t address) {
    for (int i = 0; i < block->mailbox_count; i++)
        if (block->mailboxes[i].address == address)
            return &block->mailboxes[i];
    return NULL;
}

static bool is_open(const Warp *warp, const Mailbox *mailbox) {
    return mailbox->open_after && warp->cluster_waits >= mailbox->open_after;
}

static Mailbox *own_mailbox(const Warp *warp, int lane, const Operand *operand) {
    Mailbox *mailbox = mailbox_at(warp->block, lane_value(warp, operand, lane));
    if (!mailbox || !(is_open(warp, mailbox) || is_ordered(warp, lane, mailbox->prepared)))
        fault(warp, lane, "race: the mailbox may not be initialised yet");
    return mailbox;
}

bool mailbox_init(Warp *warp, const Instruction *instruction, Mask mask) {
    Block *block = warp->block;
    FOR_EACH_LANE (lane, mask) {
        uint32_t address = lane_value(warp, &instruction->operands[0], lane);
        if (lane_value(warp, &instruction->operands[1], lane) != 1 || block->mailbox_count == MAX_MAILBOXES)
            fault(warp, lane, "the simulator takes %d mailboxes, of one arrival each", MAX_MAILBOXES);
        reserve_shared(warp, lane);
        block->mailboxes[block->mailbox_count++] =
            (Mailbox){.address = address, .prepared = stamp_of(warp, lane)};
    }
    return true;
}

bool mailbox_expect(Warp *warp, const Instruction *instruction, Mask mask) {
    FOR_EACH_LANE (lane, mask) {
        Mailbox *mailbox = own_mailbox(warp, lane, &instruction->operands[1]);
        uint64_t bytes = lane_value(warp, &instruction->operands[2], lane);
        if (mailbox->expected || bytes > MOST_EXPECTED)
            fault(warp, lane, "wrong byte count: %" PRIu64 ", for a mailbox that still expects %" PRId64,
                  bytes, mailbox->expected);
        mailbox->expected = (int64_t)bytes;
        mailbox->phase += bytes == 0;
    }
    return true;
}

// The threads that use the same mailbox as the first.
static Mask with_first(const Warp *warp, const Operand *mailbox, Mask mask) {
    const uint32_t *addresses = warp->registers[mailbox->slot].u32;
    uint32_t first = addresses[__builtin_ctz(mask)];
    Mask same = 0;
    for (int lane = 0; lane < WARP; lane++)
        same |= (Mask)(addresses[lane] == first) << lane;
    return same & mask;
}

bool mailbox_send(Warp *warp, const Instruction *instruction, Mask mask) {
    const Operand *signal = &instruction->operands[1 + instruction->meaning.elements];
    count_conflicts(warp, &instruction->operands[0], mask);
    for (Mask senders; mask; mask &= ~senders) {
        senders = with_first(warp, signal, mask);
        int lane = __builtin_ctz(senders);
        uint32_t address = lane_value(warp, signal, lane);
        Block *receiver = block_of_rank(warp, lane, address >> RANK_SHIFT);
        Mailbox *mailbox = mailbox_at(receiver, address);
        if (!mailbox || !is_open(warp, mailbox))
            fault(warp, lane, "race: the mailbox of rank %d may not be ready", receiver->rank);
        mailbox->expected -= __builtin_popcount(senders) * access_bytes(instruction);
        if (mailbox->expected < 0)
            fault(warp, lane, "wrong byte count: rank %d gets more than it expects", receiver->rank);
        write_shared(warp, senders, receiver);
        Time *sent = &mailbox->sent[warp->block->rank];
        *sent = *sent > now(warp) ? *sent : now(warp) + 1;
        if (mailbox->expected == 0) {
            mailbox->phase++;
            memcpy(mailbox->delivered, mailbox->sent, sizeof mailbox->sent);
        }
    }
    return true;
}

bool mailbox_test(Warp *warp, const Instruction *instruction, Mask mask) {
    const Machine *machine = warp->machine;
    FOR_EACH_LANE (lane, mask) {
        const Mailbox *mailbox = own_mailbox(warp, lane, &instruction->operands[1]);
        bool is_full = (uint64_t)mailbox->phase % 2 != lane_value(warp, &instruction->operands[2], lane);
        set_lane(warp, &instruction->operands[0], lane, is_full);
        if (is_full)
            acquire(warp, (Mask)1 << lane, machine->blocks[0].index, mailbox->delivered,
                    machine->launch.cluster_blocks);
    }
    return true;
}

void require_full_mailboxes(const Warp *warp, const char *what) {
    const Block *block = warp->block;
    for (const Mailbox *mailbox = block->mailboxes; mailbox < block->mailboxes + block->mailbox_count;
         mailbox++)
        if (mailbox->expected)
            fault(warp, 0, "%s: wrong byte count, as the mailbox still expects %" PRId64, what,
                  mailbox->expected);
}

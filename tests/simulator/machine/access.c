// Loads and stores, each checked for bounds, alignment, unwritten bytes and races.
#include "machine/machine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Global memory gets cells a page at a time, so that a launch pays only for what it touches.
enum { PAGE_SHIFT = 9, PAGE_CELLS = 1 << PAGE_SHIFT };

typedef struct {
    Cell *cells;
    Allocation *first_of; // the allocation whose page table was made for this page, if any
} Page;

// Pages are kept from launch to launch, because fresh memory is slow to touch.
static Page *pages;
static size_t page_count, pages_in_use;

static Cell *take_page(Allocation *first_of) {
    if (pages_in_use == page_count) {
        pages = grown(pages, page_count, sizeof *pages);
        pages[page_count++].cells = zeroed(PAGE_CELLS, sizeof(Cell));
    }
    pages[pages_in_use].first_of = first_of;
    return memset(pages[pages_in_use++].cells, 0, PAGE_CELLS * sizeof(Cell));
}

void release_pages(void) {
    for (; pages_in_use > 0; pages_in_use--) {
        Allocation *allocation = pages[pages_in_use - 1].first_of;
        if (allocation) {
            free(allocation->pages);
            allocation->pages = NULL;
        }
    }
}

static Allocation *allocation_of(const Warp *warp, int lane, uint64_t address, size_t size) {
    Allocation *allocation = memory_find(address);
    if (!allocation || !memory_holds(allocation, address, size))
        fault(warp, lane, "out of bounds: %zu bytes at global address %#" PRIx64 " are in no allocation",
              size, address);
    if (allocation->owner != warp->machine->launch.context)
        fault(warp, lane, "global address %#" PRIx64 " belongs to another context", address);
    return allocation;
}

static Cell *add_page(Allocation *allocation, uint64_t page, int shift) {
    bool is_first = !allocation->pages;
    if (is_first)
        allocation->pages = zeroed((allocation->size >> shift >> PAGE_SHIFT) + 1, sizeof(Cell *));
    return allocation->pages[page] = take_page(is_first ? allocation : NULL);
}

static inline Cell *cell_at(Allocation *allocation, uint64_t offset, int shift) {
    uint64_t index = offset >> shift, page = index >> PAGE_SHIFT;
    Cell *cells = allocation->pages && allocation->pages[page] ? allocation->pages[page]
                                                               : add_page(allocation, page, shift);
    return &cells[index % PAGE_CELLS];
}

static inline uint64_t read_bits(const unsigned char *from, int bytes) {
    uint64_t bits = 0;
    // Constant sizes let the compiler use single moves.
    if (bytes == 4)
        memcpy(&bits, from, 4);
    else if (bytes == 8)
        memcpy(&bits, from, 8);
    else
        bits = bytes == 1 ? from[0] : from[0] | from[1] << 8;
    return bits;
}

static inline void write_bits(unsigned char *to, uint64_t bits, int bytes) {
    if (bytes == 4)
        memcpy(to, &bits, 4);
    else if (bytes == 8)
        memcpy(to, &bits, 8);
    else
        memcpy(to, &bits, bytes);
}

// Some threads' accesses to one allocation or one block's shared memory. They go through each check
// together, which is several times quicker than taking each thread through all the checks.
typedef struct {
    Mask mask;
    int size;
    uint64_t offsets[WARP];
    Allocation *allocation; // NULL in shared memory
    Block *owner;
} Accesses;

// Returns the threads whose accesses lie in the `limit` bytes from `start`.
static Mask locate(const Warp *warp, const Operand *address, uint64_t start, uint64_t limit,
                   Accesses *accesses) {
    const Lanes *lanes = &warp->registers[address->slot];
    uint64_t bias = address->number - start, size = accesses->size, *restrict offsets = accesses->offsets;
    for (int lane = 0; address->bytes == 4 && lane < WARP; lane++)
        offsets[lane] = (uint32_t)(lanes->u32[lane] + bias);
    for (int lane = 0; address->bytes != 4 && lane < WARP; lane++)
        offsets[lane] = lanes->u64[lane] + bias;
    Mask inside = 0;
    for (int lane = 0; lane < WARP; lane++)
        inside |= (Mask)((offsets[lane] < limit) & (offsets[lane] + size <= limit)) << lane;
    return inside;
}

static uint64_t address_of(const Accesses *accesses, int lane) {
    return accesses->offsets[lane] + (accesses->allocation ? accesses->allocation->address : 0);
}

_Noreturn static void refuse(const Warp *warp, const Accesses *accesses, int lane, const char *what) {
    const Allocation *allocation = accesses->allocation;
    if (allocation)
        fault(warp, lane, "%s: %d bytes at global address %#" PRIx64 ", byte %" PRIu64 " of %zu", what,
              accesses->size, address_of(accesses, lane), accesses->offsets[lane], allocation->size);
    fault(warp, lane, "%s: %d bytes at byte %d of %d in shared memory", what, accesses->size,
          (int32_t)accesses->offsets[lane], warp->machine->launch.shared_bytes);
}

static void require_aligned(const Warp *warp, const Accesses *accesses) {
    uint64_t low_bits = accesses->size - 1, all = 0;
    for (int lane = 0; lane < WARP; lane++)
        all |= accesses->offsets[lane];
    FOR_EACH_LANE (lane, all & low_bits ? accesses->mask : 0)
        if (accesses->offsets[lane] & low_bits)
            refuse(warp, accesses, lane, "misaligned");
}

// Takes those of the threads that are in the same allocation as the first.
static void locate_global(const Warp *warp, const Operand *address, Mask mask, Accesses *accesses) {
    const Instruction *instruction = current(warp);
    int first = __builtin_ctz(mask);
    if (!warp->previous_grid_done && !(instruction->meaning.flags & CONSTANT))
        fault(warp, first, "race with the previous kernel: no griddepcontrol.wait came first");
    accesses->size = access_bytes(instruction);
    Allocation *found = accesses->allocation =
        allocation_of(warp, first, lane_value(warp, address, first), accesses->size);
    accesses->mask = mask & locate(warp, address, found->address, found->size, accesses);
    require_aligned(warp, accesses);
    Span *touched = &found->touched[(instruction->meaning.flags & WRITES_GLOBAL) != 0];
    Span span = touched->high ? *touched : (Span){UINT64_MAX, 0};
    FOR_EACH_LANE (lane, accesses->mask) {
        uint64_t low = found->address + accesses->offsets[lane], high = low + accesses->size;
        span = (Span){low < span.low ? low : span.low, high > span.high ? high : span.high};
    }
    *touched = span;
}

static void locate_shared(const Warp *warp, const Operand *address, Mask mask, Block *owner,
                          Accesses *accesses) {
    accesses->mask = mask;
    accesses->size = access_bytes(current(warp));
    accesses->allocation = NULL;
    accesses->owner = owner;
    uint64_t start = (owner->rank << RANK_SHIFT) + SHARED_START;
    Mask outside = mask & ~locate(warp, address, start, warp->machine->launch.shared_bytes, accesses);
    if (outside)
        refuse(warp, accesses, __builtin_ctz(outside), "out of bounds");
    require_aligned(warp, accesses);
}

typedef enum { READING, READING_CONSTANT, WRITING } Role;

// The common cases of is_ordered: nobody, this thread, or this block before a barrier.
static inline bool is_plainly_ordered(Stamp stamp, Stamp own, Time barrier) {
    return !stamp | ((stamp ^ own) >> TIME_BITS == 0) |
           (((stamp ^ own) >> BLOCK_SHIFT == 0) & (time_of(stamp) < barrier));
}

__attribute__((always_inline)) static inline void stamp_cell(Warp *warp, const Accesses *accesses, int lane,
                                                             Cell *cell, Role role, Stamp own, Time barrier) {
    if (role == READING_CONSTANT) {
        if (cell->writer)
            report_race(warp, lane, address_of(accesses, lane), cell->writer,
                        "loaded as a constant, but written");
        cell->reader = STAMP_CONSTANT | own;
    } else if (role == WRITING) {
        if (!is_plainly_ordered(cell->writer, own, barrier) ||
            !is_plainly_ordered(cell->reader, own, barrier))
            check_write(warp, lane, cell, address_of(accesses, lane));
        *cell = (Cell){.writer = own};
    } else {
        if (!cell->writer && !accesses->allocation)
            refuse(warp, accesses, lane, "never written, or a race with its writer");
        if (!is_plainly_ordered(cell->writer, own, barrier) && !is_ordered(warp, lane, cell->writer))
            report_race(warp, lane, address_of(accesses, lane), cell->writer, "written");
        cell->reader = is_plainly_ordered(cell->reader, own, barrier)
                           ? own
                           : add_reader(warp->machine, cell->reader, own);
    }
}

__attribute__((always_inline)) static inline void stamp_cells(Warp *warp, const Accesses *accesses,
                                                              Role role) {
    const Kernel *kernel = warp->machine->launch.kernel;
    Allocation *allocation = accesses->allocation;
    int shift = allocation ? kernel->global_shift : kernel->shared_shift,
        count = ((accesses->size - 1) >> shift) + 1;
    Stamp first = stamp_of(warp, 0);
    Time barrier = warp->block->known[warp->block->index - warp->machine->clock_first];
    FOR_EACH_LANE (lane, accesses->mask) {
        uint64_t offset = accesses->offsets[lane];
        Cell *cells =
            allocation ? cell_at(allocation, offset, shift) : &accesses->owner->cells[offset >> shift];
        for (int i = 0; i < count; i++)
            stamp_cell(warp, accesses, lane, &cells[i], role, first + ((Stamp)lane << TIME_BITS), barrier);
    }
}

static void require_written(const Warp *warp, const Accesses *accesses) {
    int step = accesses->size < 8 ? accesses->size : 8;
    for (int done = 0; done < accesses->size; done += step)
        FOR_EACH_LANE (lane, accesses->mask)
            if (read_bits(accesses->allocation->written + accesses->offsets[lane] + done, step) !=
                UINT64_MAX >> (64 - 8 * step))
                refuse(warp, accesses, lane, "never written");
}

static void mark_written(const Accesses *accesses) {
    unsigned char *written = accesses->allocation->written;
    int size = accesses->size, step = size < 8 ? size : 8;
    for (int done = 0; done < size; done += step)
        FOR_EACH_LANE (lane, accesses->mask)
            write_bits(written + accesses->offsets[lane] + done, UINT64_MAX, step);
}

static void to_registers(Warp *warp, const Accesses *accesses, const unsigned char *memory) {
    const Meaning meaning = current(warp)->meaning;
    int spare_bits = meaning.is_signed ? 64 - 8 * meaning.bytes : 0;
    for (int i = 0; i < meaning.elements; i++, memory += meaning.bytes) {
        const Operand target = current(warp)->operands[i];
        Lanes *lanes = &warp->registers[target.slot];
        FOR_EACH_LANE (lane, accesses->mask) {
            int64_t bits =
                (int64_t)(read_bits(memory + accesses->offsets[lane], meaning.bytes) << spare_bits) >>
                spare_bits;
            if (target.bytes == 4)
                lanes->s32[lane] = (int32_t)bits;
            else
                lanes->s64[lane] = bits;
        }
    }
}

static void from_registers(const Warp *warp, const Accesses *accesses, unsigned char *memory) {
    const Meaning meaning = current(warp)->meaning;
    for (int i = 0; i < meaning.elements; i++, memory += meaning.bytes) {
        const Operand source = current(warp)->operands[1 + i];
        Lanes spare;
        const Lanes *lanes = lanes_of(warp, &source, 8, &spare);
        FOR_EACH_LANE (lane, accesses->mask)
            write_bits(memory + accesses->offsets[lane],
                       source.bytes == 4 ? lanes->u32[lane] : lanes->u64[lane], meaning.bytes);
    }
}

bool load_parameter(Warp *warp, const Instruction *instruction, Mask mask) {
    const Launch *launch = &warp->machine->launch;
    int64_t offset = instruction->operands[1].number;
    if (offset < 0 || offset + instruction->meaning.bytes > launch->kernel->parameter_bytes)
        fault(warp, __builtin_ctz(mask), "out of bounds: byte %" PRId64 " of the parameters", offset);
    to_registers(warp, &(Accesses){.mask = mask}, launch->parameters + offset);
    return true;
}

bool load_global(Warp *warp, const Instruction *instruction, Mask mask) {
    const Operand *source = &instruction->operands[instruction->meaning.elements];
    count_sectors(warp, source, mask);
    for (Accesses accesses; mask; mask &= ~accesses.mask) {
        locate_global(warp, source, mask, &accesses);
        if (instruction->meaning.flags & CONSTANT)
            stamp_cells(warp, &accesses, READING_CONSTANT);
        else
            stamp_cells(warp, &accesses, READING);
        require_written(warp, &accesses);
        to_registers(warp, &accesses, accesses.allocation->bytes);
    }
    return true;
}

bool store_global(Warp *warp, const Instruction *instruction, Mask mask) {
    count_sectors(warp, &instruction->operands[0], mask);
    for (Accesses accesses; mask; mask &= ~accesses.mask) {
        locate_global(warp, &instruction->operands[0], mask, &accesses);
        stamp_cells(warp, &accesses, WRITING);
        mark_written(&accesses);
        from_registers(warp, &accesses, accesses.allocation->bytes);
    }
    return true;
}

void read_shared(Warp *warp, Mask mask, Block *owner) {
    Accesses accesses;
    locate_shared(warp, &current(warp)->operands[current(warp)->meaning.elements], mask, owner, &accesses);
    stamp_cells(warp, &accesses, READING);
    to_registers(warp, &accesses, owner->shared);
}

bool load_shared(Warp *warp, const Instruction *instruction, Mask mask) {
    count_conflicts(warp, &instruction->operands[instruction->meaning.elements], mask);
    read_shared(warp, mask, warp->block);
    return true;
}

void write_shared(Warp *warp, Mask mask, Block *owner) {
    Accesses accesses;
    locate_shared(warp, &current(warp)->operands[0], mask, owner, &accesses);
    stamp_cells(warp, &accesses, WRITING);
    from_registers(warp, &accesses, owner->shared);
}

bool store_shared(Warp *warp, const Instruction *instruction, Mask mask) {
    count_conflicts(warp, &instruction->operands[0], mask);
    write_shared(warp, mask, warp->block);
    return true;
}

void reserve_shared(Warp *warp, int lane) {
    Accesses accesses;
    locate_shared(warp, &current(warp)->operands[0], (Mask)1 << lane, warp->block, &accesses);
    stamp_cells(warp, &accesses, WRITING);
    int shift = warp->machine->launch.kernel->shared_shift;
    for (int i = 0; i < accesses.size >> shift; i++)
        warp->block->cells[(accesses.offsets[lane] >> shift) + i].writer |= STAMP_SYNC;
}

Cell *counter_cell(const Warp *warp, int lane, const Operand *address, void **value) {
    Accesses accesses;
    locate_global(warp, address, (Mask)1 << lane, &accesses);
    require_written(warp, &accesses);
    *value = accesses.allocation->bytes + accesses.offsets[lane];
    return cell_at(accesses.allocation, accesses.offsets[lane], warp->machine->launch.kernel->global_shift);
}

// The bulk form has a size, and wants it and the address in multiples of 16.
bool prefetch(Warp *warp, const Instruction *instruction, Mask mask) {
    bool is_bulk = instruction->meaning.operand_count == 2;
    FOR_EACH_LANE (lane, mask) {
        uint64_t address = lane_value(warp, &instruction->operands[0], lane);
        uint64_t size = is_bulk ? lane_value(warp, &instruction->operands[1], lane) : 1;
        if (is_bulk && (address | size) % 16)
            fault(warp, lane, "misaligned: a prefetch of %" PRIu64 " bytes at %#" PRIx64, size, address);
        allocation_of(warp, lane, address, size);
    }
    return true;
}

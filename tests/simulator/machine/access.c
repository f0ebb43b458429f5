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

Cell *global_cell(Warp *warp, int lane, uint64_t address, int size, Allocation **allocation) {
    Machine *machine = warp->machine;
    if (!machine->recent || !memory_holds(machine->recent, address, size))
        machine->recent = allocation_of(warp, lane, address, size);
    Allocation *found = *allocation = machine->recent;
    if (address & (size - 1))
        fault(warp, lane, "misaligned: %d bytes at global address %#" PRIx64, size, address);
    Span *span = &found->touched[(current(warp)->meaning.flags & WRITES_GLOBAL) != 0];
    span->low = span->high && span->low < address ? span->low : address;
    span->high = span->high > address ? span->high : address + size;
    int shift = machine->launch.kernel->global_shift;
    uint64_t index = (address - found->address) >> shift, page = index >> PAGE_SHIFT;
    Cell *cells = found->pages && found->pages[page] ? found->pages[page] : add_page(found, page, shift);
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

void require_written(const Warp *warp, int lane, const Allocation *allocation, uint64_t address, int size) {
    const unsigned char *marks = allocation->written + (address - allocation->address);
    int step = size < 8 ? size : 8;
    for (int done = 0; done < size; done += step)
        if (read_bits(marks + done, step) != UINT64_MAX >> (64 - 8 * step))
            fault(warp, lane, "never written: global address %#" PRIx64 ", byte %" PRIu64 " of %zu", address,
                  address - allocation->address, allocation->size);
}

uint32_t shared_offset(const Warp *warp, int lane, const Block *owner, uint32_t address, int size) {
    int64_t offset = (int64_t)address - (owner->rank << RANK_SHIFT) - SHARED_START;
    int limit = warp->machine->launch.shared_bytes;
    if (offset < 0 || offset + size > limit)
        fault(warp, lane, "out of bounds: %d bytes at byte %" PRId64 " of %d in shared memory", size, offset,
              limit);
    if (offset & (size - 1))
        fault(warp, lane, "misaligned: %d bytes at byte %" PRId64 " of shared memory", size, offset);
    return (uint32_t)offset;
}

static inline void to_registers(Warp *warp, const Instruction *instruction, int lane,
                                const unsigned char *from) {
    int bytes = instruction->meaning.bytes, spare_bits = 64 - 8 * bytes;
    for (int i = 0; i < instruction->meaning.elements; i++) {
        uint64_t bits = read_bits(from + i * bytes, bytes);
        if (instruction->meaning.is_signed)
            bits = (int64_t)(bits << spare_bits) >> spare_bits;
        set_lane(warp, &instruction->operands[i], lane, bits);
    }
}

static inline void from_registers(const Warp *warp, const Instruction *instruction, int lane,
                                  unsigned char *to) {
    int bytes = instruction->meaning.bytes;
    for (int i = 0; i < instruction->meaning.elements; i++)
        write_bits(to + i * bytes, lane_value(warp, &instruction->operands[1 + i], lane), bytes);
}

static inline void stamp_read(Warp *warp, int lane, Cell *cell, uint64_t address) {
    if (!is_ordered(warp, lane, cell->writer))
        report_race(warp, lane, address, cell->writer, "written");
    Stamp reader = stamp_of(warp, lane);
    cell->reader =
        is_ordered(warp, lane, cell->reader) ? reader : add_reader(warp->machine, cell->reader, reader);
}

static inline void stamp_constant_read(const Warp *warp, int lane, Cell *cell, uint64_t address) {
    if (cell->writer)
        report_race(warp, lane, address, cell->writer, "loaded as a constant, but written");
    cell->reader = STAMP_CONSTANT | stamp_of(warp, lane);
}

static inline void stamp_write(const Warp *warp, int lane, Cell *cell, uint64_t address) {
    if (!is_ordered(warp, lane, cell->writer) || !is_ordered(warp, lane, cell->reader))
        check_write(warp, lane, cell, address);
    *cell = (Cell){.writer = stamp_of(warp, lane)};
}

static inline int cells_in(int size, int shift) {
    return ((size - 1) >> shift) + 1;
}

static void begin_global(const Warp *warp, const Operand *address, Mask mask) {
    if (!warp->previous_grid_done && !(current(warp)->meaning.flags & CONSTANT))
        fault(warp, __builtin_ctz(mask), "race with the previous kernel: no griddepcontrol.wait came first");
    if (warp->machine->launch.counts)
        count_sectors(warp, address, mask);
}

bool load_parameter(Warp *warp, const Instruction *instruction, Mask mask) {
    const Launch *launch = &warp->machine->launch;
    int64_t offset = instruction->operands[1].number;
    if (offset < 0 || offset + instruction->meaning.bytes > launch->kernel->parameter_bytes)
        fault(warp, __builtin_ctz(mask), "out of bounds: byte %" PRId64 " of the parameters", offset);
    FOR_EACH_LANE (lane, mask)
        to_registers(warp, instruction, lane, launch->parameters + offset);
    return true;
}

__attribute__((flatten)) bool load_global(Warp *warp, const Instruction *instruction, Mask mask) {
    const Operand *source = &instruction->operands[instruction->meaning.elements];
    int size = access_bytes(instruction), count = cells_in(size, warp->machine->launch.kernel->global_shift);
    begin_global(warp, source, mask);
    FOR_EACH_LANE (lane, mask) {
        uint64_t address = lane_value(warp, source, lane);
        Allocation *allocation;
        Cell *cells = global_cell(warp, lane, address, size, &allocation);
        for (int i = 0; i < count; i++) {
            if (instruction->meaning.flags & CONSTANT)
                stamp_constant_read(warp, lane, &cells[i], address);
            else
                stamp_read(warp, lane, &cells[i], address);
        }
        require_written(warp, lane, allocation, address, size);
        to_registers(warp, instruction, lane, allocation->bytes + (address - allocation->address));
    }
    return true;
}

__attribute__((flatten)) bool store_global(Warp *warp, const Instruction *instruction, Mask mask) {
    int size = access_bytes(instruction), count = cells_in(size, warp->machine->launch.kernel->global_shift);
    int step = size < 8 ? size : 8;
    begin_global(warp, &instruction->operands[0], mask);
    FOR_EACH_LANE (lane, mask) {
        uint64_t address = lane_value(warp, &instruction->operands[0], lane);
        Allocation *allocation;
        Cell *cells = global_cell(warp, lane, address, size, &allocation);
        for (int i = 0; i < count; i++)
            stamp_write(warp, lane, &cells[i], address);
        uint64_t offset = address - allocation->address;
        from_registers(warp, instruction, lane, allocation->bytes + offset);
        for (int done = 0; done < size; done += step)
            write_bits(allocation->written + offset + done, UINT64_MAX, step);
    }
    return true;
}

__attribute__((flatten)) bool load_shared(Warp *warp, const Instruction *instruction, Mask mask) {
    const Operand *source = &instruction->operands[instruction->meaning.elements];
    Block *block = warp->block;
    int size = access_bytes(instruction), shift = warp->machine->launch.kernel->shared_shift;
    if (warp->machine->launch.counts)
        count_conflicts(warp, source, mask);
    FOR_EACH_LANE (lane, mask) {
        uint32_t offset = shared_offset(warp, lane, block, lane_value(warp, source, lane), size);
        Cell *cells = &block->cells[offset >> shift];
        for (int i = 0; i < cells_in(size, shift); i++) {
            if (!cells[i].writer)
                fault(warp, lane, "never written, or a race with its writer: byte %u of shared memory",
                      offset);
            stamp_read(warp, lane, &cells[i], offset);
        }
        to_registers(warp, instruction, lane, block->shared + offset);
    }
    return true;
}

void write_shared(Warp *warp, int lane, Block *owner, uint32_t address) {
    const Instruction *instruction = current(warp);
    int size = access_bytes(instruction), shift = warp->machine->launch.kernel->shared_shift;
    uint32_t offset = shared_offset(warp, lane, owner, address, size);
    for (int i = 0; i < cells_in(size, shift); i++)
        stamp_write(warp, lane, &owner->cells[(offset >> shift) + i], offset);
    from_registers(warp, instruction, lane, owner->shared + offset);
}

__attribute__((flatten)) bool store_shared(Warp *warp, const Instruction *instruction, Mask mask) {
    if (warp->machine->launch.counts)
        count_conflicts(warp, &instruction->operands[0], mask);
    FOR_EACH_LANE (lane, mask)
        write_shared(warp, lane, warp->block, lane_value(warp, &instruction->operands[0], lane));
    return true;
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

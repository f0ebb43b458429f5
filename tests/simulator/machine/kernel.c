// What is worked out about a kernel after it is read.
#include "machine/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_ACCESS_SHIFT = 4 };

static void *checked(void *memory) {
    if (!memory) {
        fputs("simulator: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *zeroed(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *grown(void *items, size_t count, size_t size) {
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? checked(realloc(items, (count ? 2 * count : 1) * size)) : items;
}

void kernel_free(Kernel *kernel) {
    free(kernel->text);
    free(kernel->code);
    free(kernel);
}

void kernel_line(const Kernel *kernel, int line, char *text, size_t capacity) {
    const char *start = kernel->text;
    for (; line > 1 && *start; start++)
        line -= *start == '\n';
    start += strspn(start, " \t");
    snprintf(text, capacity, "%.*s", (int)strcspn(start, "\n"), start);
}

// The guard counts as operand -1.
static Operand *operand_at(Instruction *instruction, int index) {
    return index < 0 ? &instruction->guard : &instruction->operands[index];
}

// Sets ends[i] to the last instruction that may run before instruction i is left for good.
static const Instruction *find_loops(const Kernel *kernel, int *ends) {
    for (int i = 0; i < kernel->count; i++) {
        const Instruction *last = &kernel->code[i];
        ends[i] = i;
        for (int j = last->meaning.execute == branch ? (int)last->operands[0].number : i + 1; j <= i; j++) {
            if (kernel->synchronises && !(kernel->code[j].meaning.flags & REPEATABLE))
                return &kernel->code[j];
            ends[j] = i;
        }
    }
    return NULL;
}

// A linear scan, which keeps a warp's registers within the processor's cache.
static void assign_slots(Kernel *kernel, const int *ends) {
    int *last_use = zeroed(kernel->register_count, sizeof(int));
    int *slot_of = zeroed(kernel->register_count, sizeof(int));
    int *busy_until = zeroed(kernel->register_count, sizeof(int));
    for (int i = 0; i < kernel->count; i++)
        for (int k = -1; k < kernel->code[i].meaning.operand_count; k++)
            last_use[operand_at(&kernel->code[i], k)->name] = ends[i];
    kernel->slot_count = SPECIAL_REGISTERS;
    for (int i = 0; i < kernel->count; i++) {
        for (int k = -1; k < kernel->code[i].meaning.operand_count; k++) {
            Operand *operand = operand_at(&kernel->code[i], k);
            if (operand->name >= SPECIAL_REGISTERS && !slot_of[operand->name]) {
                int slot = SPECIAL_REGISTERS;
                while (slot < kernel->slot_count && busy_until[slot] >= i)
                    slot++;
                kernel->slot_count += slot == kernel->slot_count;
                busy_until[slot] = last_use[operand->name];
                slot_of[operand->name] = slot;
            }
            operand->slot = operand->name < SPECIAL_REGISTERS ? operand->name : slot_of[operand->name];
        }
    }
    free(last_use);
    free(slot_of);
    free(busy_until);
}

static void measure_stores(Kernel *kernel) {
    kernel->shared_shift = kernel->global_shift = WIDEST_ACCESS_SHIFT;
    for (int i = 0; i < kernel->count; i++) {
        const Meaning *meaning = &kernel->code[i].meaning;
        if (!(meaning->flags & (WRITES_SHARED | WRITES_GLOBAL)))
            continue;
        int *shift = meaning->flags & WRITES_SHARED ? &kernel->shared_shift : &kernel->global_shift;
        while (1 << *shift > meaning->bytes * meaning->elements)
            --*shift;
        kernel->orders_blocks |= (meaning->flags & WRITES_GLOBAL) && (meaning->flags & RELEASES);
    }
}

const Instruction *kernel_analyse(Kernel *kernel) {
    int *ends = zeroed(kernel->count, sizeof(int));
    for (int i = 0; i < kernel->count; i++) {
        Execute *execute = kernel->code[i].meaning.execute;
        kernel->synchronises |= execute == block_barrier || execute == cluster_arrive ||
                                execute == read_counter || execute == mailbox_test;
    }
    const Instruction *effect = find_loops(kernel, ends);
    if (!effect)
        assign_slots(kernel, ends);
    measure_stores(kernel);
    free(ends);
    return effect;
}

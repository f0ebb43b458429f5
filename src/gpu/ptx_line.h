// Registers, operands and lines of PTX.
#pragma once
#include "ir/ir.h"

typedef enum { BANK_PREDICATE, BANK_16, BANK_32, BANK_64, BANK_COUNT } Bank;

// A bank and a number in it.
typedef int Register;

typedef struct {
    const Function *f;
    int target;
    Text body;
    Register *registers; // of each node
    int used[BANK_COUNT];
} Printer;

Register new_register(Printer *p, Bank bank);
Bank bank_of(const Printer *p, Value value);
// The value in a register of this bank, converted or negated first if need be.
Register in_register(Printer *p, Value value, Bank bank);
// A real that is to leave the thread, in a register.
Register outgoing(Printer *p, Value value);

// Prints one instruction. In the format,
//   $v is a Value, $w a Value as 32 bits, and $x a Value as 64 bits
//   $a is a Value as an address, and $? the guard for a Value that is a truth
//   $r is a Register, $n an int64_t and $s a string
//   $t, with no argument, is the type of reals
void line(Printer *p, const char *format, ...);

// A load or a store, with its conversions (ptx_memory.c).
void print_load(Printer *p, Value load);
void print_store(Printer *p, const Node *store);
// The same through a callback (ptx_call.c).
void print_load_call(Printer *p, Value load);
void print_store_call(Printer *p, const Node *store);

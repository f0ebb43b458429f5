// A kernel, decoded once from its PTX text.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WARP = 32, MAX_OPERANDS = 6, MAX_PARAMETERS = 256, MAX_INSTRUCTIONS = 1 << 20, MESSAGE_BYTES = 512 };

// A bit for each thread of a warp.
typedef uint32_t Mask;

// One register of a warp. Predicates and 16-bit values use the 32-bit lanes.
typedef union {
    uint32_t u32[WARP];
    int32_t s32[WARP];
    float f32[WARP];
    uint64_t u64[WARP];
    int64_t s64[WARP];
    double f64[WARP];
    char none[WARP]; // the type of an operand that is not there
} Lanes;

// The first registers are set before a thread starts.
enum {
    NO_REGISTER,
    THREAD_REGISTER,
    BLOCK_REGISTER,
    RANK_REGISTER,
    SHARED_REGISTER,
    THREADS_REGISTER,
    SPECIAL_REGISTERS
};

// A register, a number, or in an address their sum.
typedef struct {
    int name;  // the virtual register
    int slot;  // where it is kept, which registers with disjoint lives share
    int bytes; // of a lane: 4 or 8
    int64_t number;
} Operand;

typedef struct Instruction Instruction;
typedef struct Warp Warp;

// Runs an instruction for some threads. False means that the warp must wait and try again.
typedef bool Execute(Warp *warp, const Instruction *instruction, Mask mask);
typedef void Compute(Lanes *restrict result, const Lanes *a, const Lanes *b, const Lanes *c);

enum {
    REPEATABLE = 1 << 0, // has no effect, so may be part of a spin loop
    RELEASES = 1 << 1,
    ACQUIRES = 1 << 2,
    CONSTANT = 1 << 3,      // reads memory that the launch must never write
    WRITES_SHARED = 1 << 4, // as many bytes as its type has
    WRITES_GLOBAL = 1 << 5,
    VECTOR = 1 << 6, // `.v2` and `.v4` multiply the results, or else the operands
};

// What a mnemonic means.
typedef struct {
    Execute *execute;
    Compute *compute;
    int result_count, operand_count; // results come first, and count as operands
    int flags;
    int target;          // the oldest that has the instruction
    int lane_bytes[4];   // of a computation's operands
    int bytes, elements; // of the mnemonic's type, and of its vector
    bool is_signed;
} Meaning;

struct Instruction {
    Meaning meaning;
    int line;
    bool guard_negated;
    Operand guard;
    Operand operands[MAX_OPERANDS]; // a label is the index of its instruction
};

typedef struct {
    int offset, bytes;
} Parameter;

typedef struct {
    char *text;
    char entry[64];
    int version, target;                // 86 for PTX 8.6, and 90 for sm_90
    int required_threads, most_threads; // or 0
    Parameter parameters[MAX_PARAMETERS];
    int parameter_count, parameter_bytes;
    Instruction *code;
    int count;
    int register_count, slot_count;
    // Races are tracked in cells of 2^shift bytes: the smallest store, so that none splits a cell.
    int shared_shift, global_shift;
    bool synchronises;  // if not, time does not matter, and loops may do more than spin
    bool orders_blocks; // has a release to global memory
} Kernel;

// Returns NULL, and says why, if the text is outside the subset.
Kernel *kernel_parse(const char *text, char message[MESSAGE_BYTES]);
void kernel_free(Kernel *kernel);
// Copies a line of the text without its indentation.
void kernel_line(const Kernel *kernel, int line, char *text, size_t capacity);

// The instruction tables (instructions.c and arithmetic.c). False if the mnemonic is not in them.
bool find_instruction(const char *mnemonic, Meaning *meaning);
bool find_arithmetic(const char *mnemonic, Meaning *meaning);

// Fills in slots and shifts. Returns an instruction that a loop may not have, or NULL.
const Instruction *kernel_analyse(Kernel *kernel);

// Zeroed memory. The simulator is a test tool, so it aborts when there is none.
void *zeroed(size_t count, size_t size);
// Returns the array, moved if need be, with room for item number `count`. It must grow by ones.
void *grown(void *items, size_t count, size_t size);

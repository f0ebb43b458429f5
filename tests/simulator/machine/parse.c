// Reads the subset of PTX that Skipper prints, and refuses the rest.
#include "machine/kernel.h"

#include <ctype.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORD = 128 };

// A name and what it stands for. `%r<8>` is the name `%r` with a count of 8.
typedef struct {
    char name[MAX_WORD];
    int count;
    Operand operand;
} Symbol;

typedef struct {
    char name[MAX_WORD];
    int instruction;
} Label;

typedef struct {
    char mnemonic[MAX_WORD];
    Meaning meaning;
} Memo;

typedef struct {
    Kernel *kernel;
    const char *next;
    int line;
    char word[MAX_WORD]; // the current token, or empty at the end
    Symbol *symbols;
    Label *labels, *jumps;
    Memo *memos;
    int symbol_count, label_count, jump_count, memo_count;
    char *message;
    jmp_buf escape;
} Parser;

_Noreturn static void refuse(Parser *p, int line, const char *reason, const char *word) {
    char text[200];
    kernel_line(p->kernel, line, text, sizeof text);
    snprintf(p->message, MESSAGE_BYTES, "%s '%s' at line %d: %s", reason, word, line, text);
    longjmp(p->escape, 1);
}

static bool is_word_character(const char *c) {
    return isalnum((unsigned char)*c) || *c == '.' || *c == '%' || *c == '_' || *c == '$' ||
           (*c == ':' && (c[1] == ':' || c[-1] == ':'));
}

static void advance(Parser *p) {
    for (;; p->next++) {
        if (p->next[0] == '/' && p->next[1] == '/')
            p->next = strchrnul(p->next, '\n');
        if (!isspace((unsigned char)*p->next))
            break;
        p->line += *p->next == '\n';
    }
    int length = 0;
    while (length < MAX_WORD - 1 && is_word_character(p->next))
        p->word[length++] = *p->next++;
    if (length == 0 && *p->next)
        p->word[length++] = *p->next++;
    p->word[length] = '\0';
}

static bool accept(Parser *p, const char *word) {
    if (p->word[0] != word[0] || strcmp(p->word, word) != 0)
        return false;
    advance(p);
    return true;
}

static void expect(Parser *p, const char *word) {
    if (!accept(p, word))
        refuse(p, p->line, "expected", word);
}

static void take(Parser *p, char word[MAX_WORD]) {
    memcpy(word, p->word, MAX_WORD);
    advance(p);
}

// An integer, or the bits of a real that is written as 0f... or 0d...
static int64_t number(Parser *p) {
    bool negative = accept(p, "-");
    bool is_real = p->word[0] == '0' && (tolower(p->word[1]) == 'f' || tolower(p->word[1]) == 'd');
    char *end;
    uint64_t value = is_real ? strtoull(p->word + 2, &end, 16) : strtoull(p->word, &end, 0);
    if (end == p->word || *end || (is_real && negative))
        refuse(p, p->line, "bad number", p->word);
    advance(p);
    return (int64_t)(negative ? -value : value);
}

static void define(Parser *p, const char *name, int count, Operand operand) {
    p->symbols = grown(p->symbols, p->symbol_count, sizeof *p->symbols);
    Symbol *symbol = &p->symbols[p->symbol_count++];
    *symbol = (Symbol){.count = count, .operand = operand};
    snprintf(symbol->name, MAX_WORD, "%s", name);
}

static Operand symbol(Parser *p) {
    size_t stem = strlen(p->word);
    while (stem > 0 && isdigit((unsigned char)p->word[stem - 1]))
        stem--;
    long index = p->word[stem] ? strtol(p->word + stem, NULL, 10) : -1;
    for (int i = p->symbol_count - 1; i >= 0; i--) {
        const Symbol *known = &p->symbols[i];
        bool is_numbered = index >= 0 && index < known->count && !known->name[stem] &&
                           memcmp(known->name, p->word, stem) == 0;
        if (is_numbered || (known->count == 0 && strcmp(known->name, p->word) == 0)) {
            Operand operand = known->operand;
            operand.name += is_numbered ? (int)index : 0;
            advance(p);
            return operand;
        }
    }
    refuse(p, p->line, "undeclared name", p->word);
}

static Operand operand(Parser *p) {
    bool is_address = accept(p, "[");
    bool is_number = isdigit((unsigned char)p->word[0]) || p->word[0] == '-';
    Operand result = is_number ? (Operand){.number = number(p)} : symbol(p);
    if (is_address) {
        if (accept(p, "+"))
            result.number += number(p);
        expect(p, "]");
    }
    return result;
}

static int type_bytes(Parser *p) {
    int bytes = strcmp(p->word, ".pred") == 0 ? 1 : (int)strtol(p->word + 2, NULL, 10) / 8;
    if (p->word[0] != '.' || bytes < 1 || bytes > 8)
        refuse(p, p->line, "unknown type", p->word);
    advance(p);
    return bytes;
}

static void registers(Parser *p) {
    int bytes = type_bytes(p) == 8 ? 8 : 4;
    do {
        char name[MAX_WORD];
        take(p, name);
        int count = 0;
        if (accept(p, "<")) {
            count = (int)number(p);
            expect(p, ">");
        }
        define(p, name, count, (Operand){.name = p->kernel->register_count, .bytes = bytes});
        p->kernel->register_count += count ? count : 1;
    } while (accept(p, ","));
    expect(p, ";");
}

static void dynamic_shared(Parser *p) {
    expect(p, ".shared");
    expect(p, ".align");
    number(p);
    type_bytes(p);
    define(p, p->word, 0, (Operand){.name = SHARED_REGISTER, .bytes = 4});
    advance(p);
    expect(p, "[");
    expect(p, "]");
    expect(p, ";");
}

static void parameter(Parser *p) {
    Kernel *kernel = p->kernel;
    if (kernel->parameter_count == MAX_PARAMETERS)
        refuse(p, p->line, "too many parameters before", p->word);
    expect(p, ".param");
    int bytes = type_bytes(p);
    int offset = (kernel->parameter_bytes + bytes - 1) / bytes * bytes;
    define(p, p->word, 0, (Operand){.number = offset});
    advance(p);
    kernel->parameters[kernel->parameter_count++] = (Parameter){offset, bytes};
    kernel->parameter_bytes = offset + bytes;
}

static Meaning meaning_of(Parser *p, const char *mnemonic, int line) {
    for (int i = 0; i < p->memo_count; i++)
        if (p->memos[i].mnemonic[0] == mnemonic[0] && strcmp(p->memos[i].mnemonic, mnemonic) == 0)
            return p->memos[i].meaning;
    Memo memo = {0};
    if (!find_arithmetic(mnemonic, &memo.meaning) && !find_instruction(mnemonic, &memo.meaning))
        refuse(p, line, "unknown instruction", mnemonic);
    if (memo.meaning.target > p->kernel->target)
        refuse(p, line, "the .target is too old for", mnemonic);
    snprintf(memo.mnemonic, MAX_WORD, "%s", mnemonic);
    p->memos = grown(p->memos, p->memo_count, sizeof memo);
    p->memos[p->memo_count++] = memo;
    return memo.meaning;
}

static void add_label(Parser *p, Label **labels, int *count, const char *name) {
    *labels = grown(*labels, *count, sizeof **labels);
    Label *label = &(*labels)[(*count)++];
    label->instruction = p->kernel->count;
    snprintf(label->name, MAX_WORD, "%s", name);
}

// Vectors are flattened. Only they tell a move from packing and unpacking, which so get a suffix.
static int operands(Parser *p, Instruction *instruction, char mnemonic[MAX_WORD]) {
    int count = 0;
    do {
        if (accept(p, "{") && strncmp(mnemonic, "mov.", 4) == 0) {
            size_t length = strlen(mnemonic);
            snprintf(mnemonic + length, MAX_WORD - length, count ? ".pack" : ".unpack");
        }
        if (count == MAX_OPERANDS)
            refuse(p, p->line, "too many operands for", mnemonic);
        instruction->operands[count++] = operand(p);
        accept(p, "}");
    } while (accept(p, ","));
    return count;
}

static bool operands_fit(const Instruction *instruction, int count) {
    const Meaning *meaning = &instruction->meaning;
    for (int i = 0; i < count && count == meaning->operand_count; i++) {
        const Operand *given = &instruction->operands[i];
        if (given->name ? meaning->compute && given->bytes != meaning->lane_bytes[i]
                        : i < meaning->result_count)
            return false;
    }
    return count == meaning->operand_count;
}

static void statement(Parser *p) {
    Instruction instruction = {.line = p->line};
    if (accept(p, "@")) {
        instruction.guard_negated = accept(p, "!");
        instruction.guard = symbol(p);
    }
    char mnemonic[MAX_WORD];
    take(p, mnemonic);
    if (accept(p, ":")) {
        add_label(p, &p->labels, &p->label_count, mnemonic);
        return;
    }
    int count = 0;
    if (strncmp(mnemonic, "bra", 3) == 0) {
        add_label(p, &p->jumps, &p->jump_count, p->word);
        advance(p);
    } else if (p->word[0] != ';') {
        count = operands(p, &instruction, mnemonic);
    }
    instruction.meaning = meaning_of(p, mnemonic, instruction.line);
    if (!operands_fit(&instruction, count))
        refuse(p, instruction.line, "wrong operands for", mnemonic);
    expect(p, ";");
    Kernel *kernel = p->kernel;
    if (kernel->count == MAX_INSTRUCTIONS - 1)
        refuse(p, instruction.line, "too many instructions before", mnemonic);
    kernel->code = grown(kernel->code, kernel->count, sizeof instruction);
    kernel->code[kernel->count++] = instruction;
}

static void resolve_jumps(Parser *p) {
    for (const Label *jump = p->jumps; jump < p->jumps + p->jump_count; jump++) {
        Instruction *branch = &p->kernel->code[jump->instruction];
        int found = 0;
        for (const Label *label = p->labels; label < p->labels + p->label_count; label++) {
            if (strcmp(label->name, jump->name) == 0) {
                branch->operands[0].number = label->instruction;
                found++;
            }
        }
        if (found != 1)
            refuse(p, branch->line, "missing or repeated label", jump->name);
    }
}

// The size of a one-dimensional block.
static int extent(Parser *p) {
    int size = (int)number(p);
    while (accept(p, ","))
        expect(p, "1");
    return size;
}

static void header(Parser *p) {
    Kernel *kernel = p->kernel;
    expect(p, ".version");
    char *minor;
    kernel->version = 10 * (int)strtol(p->word, &minor, 10);
    kernel->version += *minor ? (int)strtol(minor + 1, NULL, 10) : 0;
    advance(p);
    expect(p, ".target");
    if (strncmp(p->word, "sm_", 3) != 0)
        refuse(p, p->line, "unknown target", p->word);
    kernel->target = (int)strtol(p->word + 3, NULL, 10);
    advance(p);
    expect(p, ".address_size");
    expect(p, "64");
    if (accept(p, ".extern"))
        dynamic_shared(p);
    expect(p, ".visible");
    expect(p, ".entry");
    snprintf(kernel->entry, sizeof kernel->entry, "%.63s", p->word);
    advance(p);
    expect(p, "(");
    while (!accept(p, ")")) {
        parameter(p);
        accept(p, ",");
    }
    while (!accept(p, "{")) {
        if (accept(p, ".reqntid"))
            kernel->required_threads = extent(p);
        else if (accept(p, ".maxntid"))
            kernel->most_threads = extent(p);
        else if (accept(p, ".minnctapersm") || accept(p, ".maxnreg"))
            number(p);
        else
            refuse(p, p->line, "unknown directive", p->word);
    }
}

static void module(Parser *p) {
    define(p, "_", 0, (Operand){0});
    define(p, "%tid.x", 0, (Operand){.name = THREAD_REGISTER, .bytes = 4});
    define(p, "%ntid.x", 0, (Operand){.name = THREADS_REGISTER, .bytes = 4});
    define(p, "%ctaid.x", 0, (Operand){.name = BLOCK_REGISTER, .bytes = 4});
    define(p, "%cluster_ctarank", 0, (Operand){.name = RANK_REGISTER, .bytes = 4});
    advance(p);
    header(p);
    for (int depth = 1; depth > 0;) {
        if (accept(p, "{"))
            depth++;
        else if (accept(p, "}"))
            depth--;
        else if (accept(p, ".reg"))
            registers(p);
        else
            statement(p);
    }
    expect(p, "");
    resolve_jumps(p);
    const Instruction *effect = kernel_analyse(p->kernel);
    if (effect)
        refuse(p, effect->line, "where threads synchronise, a loop may only", "spin");
}

static bool try_module(Parser *p) {
    if (setjmp(p->escape))
        return false;
    module(p);
    return true;
}

Kernel *kernel_parse(const char *text, char message[MESSAGE_BYTES]) {
    Kernel *kernel = zeroed(1, sizeof *kernel);
    // A space in front lets the tokeniser look back from any character.
    kernel->text = zeroed(strlen(text) + 2, 1);
    sprintf(kernel->text, " %s", text);
    kernel->register_count = SPECIAL_REGISTERS;
    message[0] = '\0';
    Parser parser = {.kernel = kernel, .next = kernel->text, .line = 1, .message = message};
    bool parsed = try_module(&parser);
    free(parser.symbols);
    free(parser.labels);
    free(parser.jumps);
    free(parser.memos);
    if (parsed)
        return kernel;
    kernel_free(kernel);
    return NULL;
}

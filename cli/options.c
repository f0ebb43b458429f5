#include "options.h"
#include "bench/trial.h"
#include <errno.h>
#include <getopt.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef enum { FLAG, NUMBER, TEXT, DEVICE } ValueKind;

typedef struct {
    const char *name, *value;
    unsigned commands;
    ValueKind kind;
    size_t field;
    int64_t low, high;
    const char *help;
} Option;

enum { MAX_ROWS = 1000000, MAX_JOBS = 1024, LISTS = VERIFY | BENCH };

#define AT(field) offsetof(Options, field)
static const Option table[] = {
    {"device", "cpu|gpu|gpuN", PLAN | LISTS | DRAW, DEVICE, AT(device),
     .help = "default: a GPU if there is one"},
    {"ptx", "", PLAN, FLAG, AT(ptx), .help = "print the kernels too"},
    {"suite", "FILE", LISTS, TEXT, AT(suite), .help = "a class and a problem on each line; - is stdin"},
    {"class", "A,B", LISTS, TEXT, AT(classes), .help = "only these classes"},
    {"random", "N", VERIFY | DRAW, NUMBER, AT(random), 1, MAX_ROWS, "N random problems"},
    {"seed", "S", VERIFY | DRAW, NUMBER, AT(seed), 0, INT64_MAX, "which random problems (1)"},
    {"points", "N", VERIFY, NUMBER, AT(points), 1, 1 << 30, "their largest size (65536)"},
    {"fused", "", VERIFY, FLAG, AT(fused), .help = "give them fused steps, filters, DCTs and DSTs"},
    {"lengths", "N", VERIFY | DRAW, NUMBER, AT(lengths), 1, MAX_ROWS / 8, "every length up to N"},
    {"full", "", VERIFY, FLAG, AT(full), .help = "compare every output of large problems too"},
    {"quiet", "", LISTS, FLAG, AT(quiet), .help = "print only failures and the summary"},
    {"from", "ROW", LISTS, NUMBER, AT(from), 1, MAX_ROWS, "resume at this row"},
    {"seconds", "S", LISTS, NUMBER, AT(seconds), 1, INT32_MAX, "start no row after this long"},
    {"timeout", "S", LISTS, NUMBER, AT(timeout), 1, INT32_MAX, "fail a row that takes this long (600)"},
    {"jobs", "N", LISTS, NUMBER, AT(jobs), 0, MAX_JOBS, "worker processes (one a core); 0 for a debugger"},
    {"threads", "N", BENCH, NUMBER, AT(threads), 1, MAX_JOBS, "CPU threads of each library (1)"},
    {"repeats", "N", BENCH, NUMBER, AT(repeats), 1, MAX_REPEATS,
     "timings of each row (5 on a GPU, 9 on a CPU)"},
    {"no-peer", "", BENCH, FLAG, AT(no_peer), .help = "time no other library"},
    {"plan-times", "", BENCH, FLAG, AT(plan_times),
     .help = "report planning plus the first run; compile nothing ahead"},
    {"errors", "", BENCH, FLAG, AT(errors), .help = "report each library's error over the whole output"},
    {"candidates", "N", LISTS, NUMBER, AT(candidates), 1, 1000,
     "try the first N GPU schedules of each problem"},
    {"tsv", "FILE", BENCH, TEXT, AT(tsv), .help = "write the rows here too; appends with --from"},
};

int core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static bool parse_number(const char *text, int64_t low, int64_t high, int64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return end != text && !*end && !errno && *number >= low && *number <= high;
}

static bool parse_device(const char *text, skfft_device *device) {
    int64_t ordinal = 0;
    bool is_gpu =
        strncasecmp(text, "gpu", 3) == 0 && (!text[3] || parse_number(text + 3, 0, INT16_MAX, &ordinal));
    *device = is_gpu ? SKFFT_GPU + (int)ordinal : SKFFT_CPU;
    return is_gpu || strcasecmp(text, "cpu") == 0 || FAIL("--device is cpu, gpu or gpuN, not \"%s\"", text);
}

static bool set_option(Options *options, const Option *option, const char *text) {
    void *field = (char *)options + option->field;
    switch (option->kind) {
    case FLAG:
        *(bool *)field = true;
        return true;
    case TEXT:
        *(const char **)field = text;
        return true;
    case DEVICE:
        return parse_device(text, field);
    default:
        return parse_number(text, option->low, option->high, field) ||
               FAIL("--%s takes a whole number from %lld to %lld, not \"%s\"", option->name,
                    (long long)option->low, (long long)option->high, text);
    }
}

bool parse_options(Options *options, Command command, int argc, char **argv) {
    *options = (Options){.from = 1, .timeout = 600, .jobs = core_count(), .seed = 1, .points = 1 << 16};
    struct option known[COUNT(table) + 1] = {0};
    for (int i = 0; i < COUNT(table); i++)
        known[i] =
            (struct option){table[i].name, table[i].kind == FLAG ? no_argument : required_argument, NULL, 0};
    opterr = 0;
    for (int found = 0, result; (result = getopt_long(argc, argv, ":", known, &found)) != -1;) {
        if (result == ':')
            return FAIL("%s needs a value", argv[optind - 1]);
        if (result != 0)
            return optopt ? FAIL("there is no option -%c", optopt)
                          : FAIL("there is no option %s", argv[optind - 1]);
        if (!(table[found].commands & command))
            return FAIL("--%s is not an option of %s", table[found].name, argv[0]);
        if (!set_option(options, &table[found], optarg))
            return false;
    }
    options->words = argv + optind;
    options->word_count = argc - optind;
    return true;
}

void print_options(Command command) {
    for (const Option *option = table; option < table + COUNT(table); option++)
        if (option->commands & command) {
            char usage[64];
            snprintf(usage, sizeof usage, "--%s %s", option->name, option->value);
            printf("  %-22s %s\n", usage, option->help);
        }
}

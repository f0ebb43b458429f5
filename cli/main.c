#include "commands.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name, *arguments, *purpose;
    Command command;
    int (*run)(const Options *options);
} Entry;

static const Entry commands[] = {
    {"info", "", "List the devices", INFO, info_command},
    {"plan", "PROBLEM...", "Show how a problem is computed", PLAN, plan_command},
    {"verify", "PROBLEM...", "Check results against a long double reference", VERIFY, verify_command},
    {"bench", "PROBLEM...", "Check and time problems, beside cuFFT, FFTW and MKL", BENCH, bench_command},
    {"draw", "", "Write a suite of realistic problems, or a sweep of lengths", DRAW, draw_command},
    {"run", "PROGRAM...", "Start a program with Skipper in the place of cuFFT", 0, NULL},
};

int complain(int status) {
    fflush(stdout);
    fprintf(stderr, "skfft: %s\n", failure());
    return status;
}

static void print_usage(void) {
    printf("usage: skfft COMMAND [OPTION...] [ARGUMENT...]\n\n");
    for (const Entry *entry = commands; entry < commands + COUNT(commands); entry++)
        printf("  %-7s%-12s%s\n", entry->name, entry->arguments, entry->purpose);
    printf("\nA problem is a type, lengths and a batch, such as: r2c 1080x1920 64 inplace\n"
           "skfft COMMAND --help lists a command's options.\n");
}

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int start(const Entry *entry, int argc, char **argv) {
    if (!entry->run && (argc < 2 || !is_help(argv[1]))) // any options are the program's
        return run_command(argv + 1);
    for (int i = 1; i < argc; i++)
        if (is_help(argv[i])) {
            printf("usage: skfft %s [OPTION...] %s\n%s.\n", entry->name, entry->arguments, entry->purpose);
            print_options(entry->command);
            return EXIT_SUCCESS;
        }
    Options options;
    return parse_options(&options, entry->command, argc, argv) ? entry->run(&options) : complain(EXIT_USAGE);
}

int main(int argc, char **argv) {
    if (argc < 2 || is_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        print_usage();
        return argc < 2 ? EXIT_USAGE : EXIT_SUCCESS;
    }
    for (const Entry *entry = commands; entry < commands + COUNT(commands); entry++)
        if (strcmp(argv[1], entry->name) == 0)
            return start(entry, argc - 1, argv + 1);
    set_failure("there is no command \"%s\"; skfft --help lists them", argv[1]);
    return complain(EXIT_USAGE);
}

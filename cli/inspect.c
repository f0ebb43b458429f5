// skfft info and skfft plan.
#include "commands.h"
#include "rows.h"
#include <stdio.h>
#include <stdlib.h>

int info_command(const Options *options) {
    if (options->word_count) {
        set_failure("info takes no arguments");
        return complain(EXIT_USAGE);
    }
    printf("Skipper %d.%d.%d\n", SKFFT_VERSION_MAJOR, SKFFT_VERSION_MINOR, SKFFT_VERSION_PATCH);
    skfft_device_info usual, info;
    if (!succeeded(skfft_query_device(SKFFT_DEFAULT_DEVICE, &usual)))
        return complain(EXIT_NO_DEVICE);
    for (skfft_device device = SKFFT_CPU; device < SKFFT_GPU + usual.gpu_count; device++) {
        if (!succeeded(skfft_query_device(device, &info)))
            return complain(EXIT_NO_DEVICE);
        if (device == SKFFT_CPU)
            printf("cpu   %s, %d threads", info.name, info.processors);
        else
            printf("gpu%-2d %s, %d multiprocessors", device - SKFFT_GPU, info.name, info.processors);
        printf(", %.1f GiB%s\n", (double)info.memory / (1 << 30), device == usual.device ? " (default)" : "");
    }
    return EXIT_SUCCESS;
}

char *plan_text(const skfft_plan *plan, bool with_code) {
    size_t capacity = skfft_describe(NULL, 0, plan, with_code) + 1;
    char *text = allocate(capacity, 1);
    skfft_describe(text, capacity, plan, with_code);
    return text;
}

int plan_command(const Options *options) {
    Rows rows;
    int status = read_rows(&rows, options) ? EXIT_SUCCESS : complain(EXIT_USAGE);
    for (int i = 0; i < rows.count && status == EXIT_SUCCESS; i++) {
        skfft_plan *plan = NULL;
        rows.rows[i].problem.caller_work_area = true;
        skfft_status planned = skfft_plan_create(&plan, &rows.rows[i].problem);
        if (succeeded(planned)) {
            char *text = plan_text(plan, options->ptx);
            fputs(text, stdout);
            free(text);
            skfft_plan_destroy(plan);
        } else {
            status = complain(planned == SKFFT_NO_DEVICE ? EXIT_NO_DEVICE : EXIT_FAILURE);
        }
    }
    free(rows.rows);
    return status;
}

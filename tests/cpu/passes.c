// Checks that the listed problems get the passes that they are listed for, so that verifying them
// covers every pass. Also checks the override, the work area's limit, and that any length gets a plan.
#include "api/expect.h"

#include <ctype.h>

static void simplify(char *text) {
    for (; *text; text++)
        *text = (char)(*text == ' ' ? '-' : tolower(*text));
}

static void test_choices(const char *path, const char *set) {
    FILE *file = fopen(path, "r");
    EXPECT(file);
    char line[256];
    int count = 0;
    while (fgets(line, sizeof line, file)) {
        char *problem = strchr(line, ' ');
        if (line[0] == '#' || !problem)
            continue;
        *problem++ = '\0';
        char description[4096];
        skfft_plan *plan = planned(problem);
        skfft_describe(description, sizeof description, plan, false);
        skfft_plan_destroy(plan);
        char *schedule = strstr(description, set);
        EXPECT_OF(description, schedule);
        simplify(schedule);
        EXPECT_OF(description, strstr(schedule, line));
        count++;
    }
    fclose(file);
    EXPECT(count > 0);
}

static void test_longest_lengths(void) {
    const char *problems[] = {"c2c 68719476736", "z2z 68719476731", "c2c 31381059609", "r2c 33038369407"};
    for (int i = 0; i < COUNT(problems); i++) {
        skfft_problem problem = parsed(problems[i]);
        size_t bytes = 0;
        EXPECT_OF(problems[i], skfft_estimate(&bytes, &problem) == SKFFT_OK && bytes > 0);
    }
}

static void test_work_limit(void) {
    const char *layouts[] = {"c2c %d 999 columns threads=64",    "h2h %d 999 columns threads=64",
                             "d2z %d 999 columns threads=64",    "c2r 4x%d 999 threads=64",
                             "c2r 9x2x%dx3 axes=1,2 threads=64", "r2c 9x8x%dx7 axes=1,2 threads=64",
                             "c2c 9x8x%dx40 axes=1,2 threads=64"};
    for (int i = 0; i < COUNT(layouts); i++) {
        for (int length = 1000; length < 150000; length += length / 4) {
            char text[64];
            snprintf(text, sizeof text, layouts[i],
                     length % 2 ? length : (int)skfft_next_fast_length(length, SKFFT_C2C));
            skfft_problem problem = parsed(text);
            size_t bytes = 0;
            EXPECT_OF(text, skfft_estimate(&bytes, &problem) == SKFFT_OK && bytes <= 64 << 20);
        }
    }
}

static skfft_status query_with(const char *setting, skfft_device_info *info) {
    setenv("SKFFT_CPU_ISA", setting, true);
    return skfft_query_device(SKFFT_CPU, info);
}

static void test_override(void) {
    skfft_device_info info;
    SUCCEEDS(query_with(" Baseline\r\n", &info));
    EXPECT(strstr(info.name, "baseline"));
    SUCCEEDS(query_with("", &info));
    REFUSED(query_with("mmx", &info), SKFFT_UNSUPPORTED, "SKFFT_CPU_ISA");
    REFUSED(query_with("baseline avx2", &info), SKFFT_UNSUPPORTED, "SKFFT_CPU_ISA");
}

int main(int argc, char **argv) {
    EXPECT(argc == 3);
    test_choices(argv[1], argv[2]);
    test_longest_lengths();
    test_work_limit();
    test_override();
    return 0;
}

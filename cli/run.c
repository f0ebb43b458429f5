// skfft run: become another program, with the drop-ins loaded ahead of any cuFFT.
#include "commands.h"
#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 }; // as shells report them

// Under OMP_PROC_BIND, loading OpenMP pins this process to one core, which the program must not
// inherit. So the cores are noted before any library starts.
static cpu_set_t given_cores;

static void note_cores(void) {
    sched_getaffinity(0, sizeof given_cores, &given_cores);
}
__attribute__((section(".preinit_array"), used)) static void (*const before_libraries)(void) = note_cores;

static bool find_folder(char folder[PATH_MAX]) {
    char path[PATH_MAX + sizeof DROP_INS_FROM_BIN];
    if (!realpath("/proc/self/exe", path))
        return FAIL("cannot find this program's own file: %s", strerror(errno));
    memcpy(strrchr(path, '/') + 1, DROP_INS_FROM_BIN, sizeof DROP_INS_FROM_BIN);
    if (!realpath(path, folder))
        return FAIL("cannot find the drop-ins in %s: %s", path, strerror(errno));
    if (strpbrk(folder, " :;$"))
        return FAIL("the loader cannot preload from \"%s\": install where the path has no space, colon, "
                    "semicolon or dollar sign",
                    folder);
    return true;
}

// Sets a variable to two lists joined, of which one may be missing.
static bool set_joined(const char *variable, const char *first, const char *second) {
    first = first ? first : "";
    second = second ? second : "";
    size_t size = strlen(first) + strlen(second) + 2;
    char *joined = allocate(size, 1);
    snprintf(joined, size, "%s%s%s", first, *first && *second ? ":" : "", second);
    bool done = setenv(variable, joined, 1) == 0;
    free(joined);
    return done || FAIL("cannot set %s: %s", variable, strerror(errno));
}

// The loader passes over a missing file with a warning, and the program would then run on cuFFT.
static bool preload(const char *folder, const char *name) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    if (access(path, R_OK) != 0)
        return FAIL("cannot read %s: %s", path, strerror(errno));
    return set_joined("LD_PRELOAD", getenv("LD_PRELOAD"), path); // a sanitizer's runtime stays first
}

int run_command(char **words) {
    if (words[0] && strcmp(words[0], "--") == 0)
        words++;
    if (!words[0]) {
        set_failure("run needs a program to start, as in: skfft run python train.py");
        return complain(EXIT_USAGE);
    }
    // With both versions loaded, the SONAME and symbol versions pick the program's own. The search
    // path serves those that open plain "libcufft.so".
    char folder[PATH_MAX];
    if (!find_folder(folder) || !preload(folder, "libcufft.so.12") || !preload(folder, "libcufft.so.11") ||
        !set_joined("LD_LIBRARY_PATH", folder, getenv("LD_LIBRARY_PATH")))
        return complain(EXIT_CANNOT_RUN);

    sched_setaffinity(0, sizeof given_cores, &given_cores);
    execvp(words[0], words);
    int reason = errno;
    set_failure("cannot start %s: %s", words[0], strerror(reason));
    return complain(reason == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

#include "workers.h"
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { IDLE = -1 };

typedef struct {
    atomic_int next;
    atomic_bool stopped;
    int items[]; // what each worker is doing
} Board;

static _Noreturn void give_up(const char *call) {
    fprintf(stderr, "skfft: %s: %s\n", call, strerror(errno));
    exit(EXIT_FAILURE);
}

void *allocate_shared(size_t count, size_t size) {
    void *memory =
        mmap(NULL, count * size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        give_up("mmap");
    return memory;
}

Outcome after_failure(skfft_device device) {
    return skfft_synchronize(device, NULL) == SKFFT_OK ? CARRY_ON : REPLACE_WORKER;
}

static bool has_work(const Crew *crew, const Board *board) {
    return !board->stopped && board->next < crew->count &&
           (crew->deadline == 0 || seconds_now() < crew->deadline);
}

static void work(const Crew *crew, Board *board, int worker) {
    reference_threads = (int)most(core_count() / most(least(crew->workers, crew->count), 1), 1);
    Outcome outcome = CARRY_ON;
    for (int item; outcome == CARRY_ON && has_work(crew, board) && (item = board->next++) < crew->count;) {
        board->items[worker] = item;
        alarm(crew->workers ? crew->timeout : 0);
        outcome = crew->work(crew->context, item);
        fflush(NULL);
        board->items[worker] = IDLE;
    }
    if (outcome == STOP_ALL)
        board->stopped = true;
}

static pid_t start_worker(const Crew *crew, Board *board, int worker) {
    board->items[worker] = IDLE;
    fflush(NULL);
    pid_t pid = fork();
    if (pid < 0)
        give_up("fork");
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        work(crew, board, worker);
        exit(EXIT_SUCCESS);
    }
    return pid;
}

static void report_loss(const Crew *crew, int item, int status) {
    if (!WIFSIGNALED(status))
        set_failure("the worker exited with status %d", WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGALRM)
        set_failure("not finished after %d s", crew->timeout);
    else
        set_failure("crashed: %s", strsignal(WTERMSIG(status)));
    if (crew->lost)
        crew->lost(crew->context, item);
}

int run_crew(const Crew *crew) {
    int workers = (int)least(crew->workers, crew->count);
    Board *board = allocate_shared(1, sizeof(Board) + (workers + 1) * sizeof(int));
    if (!crew->workers)
        work(crew, board, 0);
    pid_t pids[workers + 1];
    for (int worker = 0; worker < workers; worker++)
        pids[worker] = start_worker(crew, board, worker);
    int status = 0;
    for (pid_t pid; (pid = wait(&status)) > 0;)
        for (int worker = 0; worker < workers; worker++) {
            if (pids[worker] != pid)
                continue;
            if (status != 0)
                report_loss(crew, board->items[worker], status);
            pids[worker] = has_work(crew, board) ? start_worker(crew, board, worker) : 0;
        }
    return (int)least(board->next, crew->count);
}

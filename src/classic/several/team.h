// The devices of one plan, each with a stream, and the movement of data among them.
#pragma once
#include "classic/several/spread.h"
#include "steps/engine.h"

typedef struct {
    int ordinal; // as XtSetGPUs gave it
    skfft_device which;
    Device device;
    void *stream;
} Member;

typedef struct {
    int count;
    Member members[MAX_PARTS];
} Team;

// Data in some format, with a pointer for each part.
typedef struct {
    Deal deal;
    void *const *data;
    bool on_host;
} Dealt;

// The GPU of that number. When classic plans run on the CPU, every number is a partition of the CPU.
skfft_status team_device(int ordinal, skfft_device *which);
// After a failure the team must still be closed.
skfft_status team_open(Team *team, int count, const int *ordinals);
void team_close(Team *team);

// Work between these two comes after that on the caller's stream, and before what follows there.
// Ending waits for the work if there is no stream, or if the status is a failure, which it passes on.
skfft_status team_begin(const Team *team, void *stream);
skfft_status team_end(const Team *team, void *stream, skfft_status status);
// Copies data from one deal to another, after all the members' earlier work and before all their later.
skfft_status team_redeal(const Team *team, const Dealt *to, const Dealt *from);

// A job's axes are cut into pieces, and each pass over the data transforms some of the pieces.
//
// An axis of length n1 * n2 takes index j1 * n2 + j2 in time to k1 + n1 * k2 in frequency, piece 1
// first. A backward transform is the same passes in reverse, and a convolution goes there and back,
// turning round inside the last pass.
#pragma once
#include "steps/job.h"

enum {
    MAX_SPLIT = 8, // passes one way; even a device with 4 KiB tiles reaches 2^40 points in these
    MAX_PASSES = 2 * MAX_SPLIT - 1,
    MAX_PIECES = MAX_AXES + MAX_SPLIT,
    NEVER = MAX_SPLIT, // the pass of a batch axis
    NO_AXIS = -1,
};

// Where the data is: the signal, between two passes, or the spectrum.
typedef enum { DOMAIN_TIME, DOMAIN_MIDDLE, DOMAIN_FREQUENCY, DOMAIN_COUNT } Domain;

typedef struct {
    int axis;
    int pass; // which transforms it
    int64_t length;
    int64_t weight[DOMAIN_COUNT]; // of its index in the axis's
} Piece;

// Pieces of one axis are consecutive, in the order of their passes.
typedef struct {
    int pass_count, piece_count;
    Piece pieces[MAX_PIECES];
    // In a real job, the first piece of the real axis, of which only frequencies up to length/2 are
    // kept between passes. Otherwise -1.
    int halved;
} Split;

// Of one member of the batch.
int64_t transform_points(const Job *job);
// Calls visit with each promising way to do the job in this many passes of at most `longest` points.
void each_split(const Job *job, int pass_count, int64_t longest, void (*visit)(void *, const Split *),
                void *context);

// A real signal's spectrum is stored as a half, and an index in the other half stands for the
// conjugate at the negative index: negative in the pieces of this pass, or in whole axes.
typedef enum { MIRROR_NONE, MIRROR_PIECES, MIRROR_AXES } Mirror;

// Where a pass meets global memory, or a shelf.
typedef struct {
    const Side *side;
    Domain domain;
    Mirror mirror;
    bool is_late;               // on the frequency side of the pass
    bool is_handover;           // to or from another pass of the same kernel
    bool columns_lead;          // neighbouring threads take neighbouring columns, whatever the strides
    int64_t stride[MAX_PIECES]; // bytes between neighbours, for choosing what to keep together
} End;

// Where a block or a cluster takes a part of the data through several jobs in turn, it lies on a shelf in
// shared memory between them. The part has all of each axis that any of the jobs transforms.
typedef struct Shelf Shelf;
struct Shelf {
    int64_t width[MAX_AXES]; // of what one block holds of this job's input
    int bytes;               // in each block
    int blocks, axis;        // they share out that axis; a lone block has NO_AXIS
    bool is_spanned;         // the job transforms it, so its tile is the whole cluster's
    // Rows that arrive in whole sectors stay aligned. In place of an odd pitch, the points in each sector of
    // this axis then rotate by one for every few rows. Otherwise NO_AXIS.
    int rotated_axis, pitch_bytes;
    const Shelf *receiver; // the next job's, if the data changes blocks on its way there
};

typedef struct {
    const Job *job;
    const Shelf *shelf; // or NULL
    Split split;
    int number; // in the split
    JobKind kind;
    int64_t extent[MAX_PIECES]; // the values that each piece's index takes
    End load, turn, store;      // only a convolving pass has a turn, where it reads the filter
} Pass;

// Jobs that run in turn, by the one pass that each has when it runs alone.
typedef struct {
    int count;
    const Pass *links[MAX_PASSES];
} Chain;

static inline bool transforms(const Pass *pass, int piece) {
    return pass->split.pieces[piece].pass == pass->number;
}

// The pass shares its kernel with another, whose tiles are other blocks'.
static inline bool relays(const Pass *pass) {
    return pass->load.is_handover || pass->store.is_handover;
}

static inline bool is_on_shelf(const End *end) {
    return end->side->view.buffer == BUFFER_SHELF;
}

static inline bool reads_own_shelf(const Pass *pass) {
    return is_on_shelf(&pass->load) && !pass->shelf->is_spanned;
}

// The pass stores on the shelves of all its cluster's blocks.
static inline bool ships(const Pass *pass) {
    return pass->shelf && pass->shelf->receiver;
}

// The ends on the time side and on the frequency side.
static inline const End *early_side(const Pass *pass) {
    return pass->kind == JOB_BACKWARD ? &pass->store : &pass->load;
}
static inline const End *late_side(const Pass *pass) {
    return pass->kind == JOB_BACKWARD ? &pass->load : pass->kind == JOB_FORWARD ? &pass->store : &pass->turn;
}

// The piece is an earlier part of an axis that this pass goes on with, so its index enters the twiddles.
bool is_phase(const Pass *pass, int piece);

bool has_step(const Side *side, StepKind kind);
// Each point is two reals in memory, as in a cosine transform's spectrum.
static inline bool pairs_reals(const Side *side) {
    return has_step(side, STEP_PAIR);
}

// The filter and the multipliers that the pass reads, whether they are the caller's or tables.
enum { MAX_FACTORS = 2 * MAX_STEPS + 1 };
int list_factors(const Pass *pass, const View **factors);

// Whether the output can hold the data between passes.
bool output_holds_middle(const Job *job, const Split *split);
// A packed array for the data between passes, with `batch` values on each batch axis. Returns its size.
// If passes may merge pieces, it is laid out to let them.
int64_t scratch_middle(const Job *job, const Split *split, const int64_t *batch, bool merges, View *view);

static inline int count_passes(const Job *job, const Split *split) {
    return job->kind == JOB_CONVOLVE ? 2 * split->pass_count - 1 : split->pass_count;
}
// The pass that runs `index`th.
void make_pass(Pass *pass, const Job *job, const Split *split, const Side *middle, int index);
// Joins pieces that the pass only carries along, where they are contiguous at both ends.
void merge_pieces(Pass *pass);

// The ordinary problems that one device solves as its part of a spread transform.
#pragma once
#include "classic/several/spread.h"
#include "steps/table.h"

// A batch has only the first stage. One transform runs a first stage, is dealt out again, and runs a last
// stage: a pair for data that starts dealt by rows, and a pair for data that starts dealt by columns.
// A 1D transform has the first pair, with twiddles between.
typedef enum { ROWS_FIRST, COLUMNS_LAST, COLUMNS_FIRST, ROWS_LAST, TWIDDLES, STAGE_COUNT } SpreadStage;

// False if this device has nothing to do in the stage.
bool stage_problem(const Spread *spread, SpreadStage stage, int part, skfft_problem *problem);

// The twiddle stage's two multipliers, for its input and its output.
Table stage_twiddles(const Spread *spread, int part, bool of_output, bool inverse);

// A real 2D transform has whole real rows only in natural order, so it runs one way round.
bool stage_can_start(const Spread *spread, bool is_shuffled);

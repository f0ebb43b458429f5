// Defines the Kernels named KERNELS, whose codelets are in RADICES.
#pragma once
#include "cpu/simd/columns.h"
#include "cpu/simd/deal.h"
#include "cpu/simd/matrix.h"
#include "cpu/simd/odd.h"
#include "cpu/simd/planes.h"
#include "cpu/simd/points.h"
#include "cpu/simd/prime.h"
#include "cpu/simd/rows.h"
#include "cpu/simd/untangle.h"

extern const Radix RADICES[MAX_RADIX + 1];

const Kernels KERNELS = {
    .lanes = LANES,
    .slot_bytes = sizeof(Slot),
    .registers = REGISTERS,
    .radices = RADICES,
    .prime = prime,
    .load_rows = load_rows,
    .store_rows = store_rows,
    .load_columns = load_columns,
    .store_columns = store_columns,
    .store_twisted = store_twisted,
    .deal = deal_lines,
    .collect = collect_lines,
    .untangle_tile = untangle_tile,
    .untangle_row = untangle_row,
    .unfold_bins = unfold_bins,
    .spread_bins = spread_bins,
    .mirror_tile = mirror_tile,
    .multiply = multiply,
    .rotate_rows = rotate_rows,
    .gather = gather,
    .accumulate = accumulate,
    .stream = stream,
    .make_slots = make_slots,
    .multiply_rows = multiply_rows,
    .multiply_columns = multiply_columns,
    .read = read_planes,
    .write = write_planes,
    .apply = apply,
};

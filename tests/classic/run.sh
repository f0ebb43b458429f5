#!/bin/sh
# `skfft run` hands a program its words, cores and environment, and says why it cannot start one.
# usage: run.sh SKFFT
set -eux
skfft=$1

test "$("$skfft" run printf '%s|' 'two words' --help '$HOME')" = 'two words|--help|$HOME|'
test "$("$skfft" run -- sh -c 'exit 7' || echo $?)" = 7
test "$(OMP_PROC_BIND=true "$skfft" run nproc)" = "$(nproc)"
LD_LIBRARY_PATH=/kept "$skfft" run printenv LD_LIBRARY_PATH | grep '/skfft:/kept$'
LD_LIBRARY_PATH='' "$skfft" run printenv LD_LIBRARY_PATH | grep '/skfft$'

"$skfft" run 2>&1 | grep 'needs a program'
"$skfft" run no-such-program 2>&1 | grep 'cannot start no-such-program'

#!/usr/bin/env bash
# usage: test.sh PART SKFFT SABOTEUR DROP_IN_FOLDER
set -u
part=$1 skfft=$2 saboteur=$3 drop_ins=$4
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
export SKFFT_DEVICE=cpu XDG_CACHE_HOME=$scratch
failures=0

# expect STATUS PATTERN COMMAND...: the pattern must match the output, taken as one line.
expect() {
    local output status
    output=$("${@:3}" 2>&1)
    status=$?
    if [[ $status != "$1" || ! $output =~ $2 ]]; then
        printf '%s\nshould give status %s and /%s/, but gave %s:\n%s\n\n' "${*:3}" "$1" "$2" $status "$output"
        failures=$((failures + 1))
    fi
}

usage() {
    expect 0 'verify.*bench' "$skfft" --help
    expect 0 '--candidates N' "$skfft" bench --help
    expect 0 'cpu .*default' "$skfft" info
    expect 0 'r2c 100x30 4' "$skfft" plan r2c 100x30 4
    expect 0 '3 right' "$skfft" verify c2c 8 4 "R2C 9" d2d 5 dct2
    expect 2 'no command "fft"' "$skfft" fft
    expect 2 'no option --fast' "$skfft" bench --fast c2c 8
    expect 2 '--ptx is not an option of verify' "$skfft" verify --ptx c2c 8
    expect 2 '--random takes a whole number' "$skfft" verify --random 1e3
    expect 2 '--seed needs a value' "$skfft" verify --seed
    expect 2 '--device is cpu, gpu or gpuN' "$skfft" verify --device tpu c2c 8
    expect 2 'name a problem' "$skfft" bench
    expect 2 'sideways' "$skfft" plan c2c 8 sideways
    expect 2 'row 2 names another device' "$skfft" verify c2c 8 device=cpu c2c 8 device=gpu0
    expect 3 'no such GPU' "$skfft" verify --device gpu999 c2c 8
    expect 3 'no such GPU' "$skfft" bench --device gpu999 c2c 8
}

suites() {
    printf '\xef\xbb\xbf# comment\r\n\r\n  Short\tC2C 8 # why\r\nlong r2c 100 3\r\nc2r 6\r\nshort z2z 4' >saved.txt
    expect 0 '4 right' "$skfft" verify --suite saved.txt
    expect 0 '3 right' "$skfft" verify --suite saved.txt --class 'SHORT, long'
    expect 0 '^ +4 ok.*1 right' "$skfft" verify --suite saved.txt --class short --from 2
    expect 2 'none of the 4' "$skfft" verify --suite saved.txt --class medium
    printf 'a c2c 8\nb c2c 8y8\n' >bad.txt
    expect 2 'bad.txt:2: .*8y8' "$skfft" verify --suite bad.txt
    expect 2 'absent.txt: No such file' "$skfft" verify --suite absent.txt

    "$skfft" draw --random 60 --seed 5 --device cpu >draw.txt
    expect 0 '^$' cmp draw.txt <("$skfft" draw --random 60 --seed 5 --device cpu)
    expect 1 'differ' cmp draw.txt <("$skfft" draw --random 60 --seed 6 --device cpu)
    expect 2 'none of the 60' "$skfft" verify --suite draw.txt --from 61
    expect 0 '10 right' "$skfft" verify --suite - < <("$skfft" draw --lengths 5 --random 1 --device cpu)
}

bench() {
    printf 'a c2c 64 4\na c2r 30x20 inplace\nb r2r 50 2 convolve\nb r2c 3x6x8x5 axes=1,2\n' >suite.txt
    expect 0 'a +2 rows.*all +4 rows.*is right' "$skfft" bench --suite suite.txt --repeats 1 --tsv rows.tsv
    expect 0 'Plan and first run' "$skfft" bench --suite suite.txt --no-peer --plan-times --from 3 --tsv rows.tsv
    expect 0 '^row 1 2 3 4 3 4$' paste -sd ' ' <(cut -f 1 rows.tsv)
    expect 0 '^ok$' sort -u <(tail -n +2 rows.tsv | cut -f 5)
    # A mistyped command must not empty the last run's results.
    expect 2 'sideways' "$skfft" bench c2c 8 sideways --tsv rows.tsv
    expect 0 '^7 ' wc -l rows.tsv
    expect 2 'No such file' "$skfft" bench c2c 8 --tsv absent/rows.tsv
}

# The drop-in plays cuFFT, so that the calls made to the peer are checked too.
gpu_bench() {
    export SKFFT_DEVICE=gpu LD_LIBRARY_PATH=$drop_ins:$LD_LIBRARY_PATH
    printf 'a c2c 64 4\na z2d 18x20 3 inplace\na r2c 64 9 columns\na h2h 32 2\na b2b 32\na r2c 3x6x8x5 axes=1,2\n' >suite.txt
    expect 0 'all +6 rows[^x]*x cuFFT[^ ].*is right' "$skfft" bench --suite suite.txt --repeats 1
    # A peer's C2R is not compared.
    expect 0 'error 1\..e-07, cuFFT 1\..e-07.*c2r 64 .*error [^,]*Geometric' \
        "$skfft" bench --errors --repeats 1 c2c 1024 4 c2r 64
    expect 0 '#0 .*#2 .*best #[0-2] of 3' "$skfft" bench --candidates 3 --repeats 1 c2c 1024 4
    expect 0 '\.entry' "$skfft" plan --ptx c2c 64
}

sabotaged() {
    SABOTAGE=$1 LD_PRELOAD=$saboteur ASAN_OPTIONS=verify_asan_link_order=0:${ASAN_OPTIONS:-} "$skfft" "${@:2}"
}

faults() {
    expect 0 '1 right' sabotaged none verify c2c 256 2
    expect 1 "FAILED 'c2c 256 2': error .* out\[1,245\]" sabotaged inaccurate verify c2c 256 2
    expect 1 'error inf.* out\[1,245\]' sabotaged unwritten verify c2c 256 2
    expect 1 'byte 4008 of the output differs in a second run' sabotaged unrepeatable verify c2c 512
    expect 1 'with a NaN in member' sabotaged spreading verify c2c 256 2
    expect 1 'byte 8 from the pointer to the output' sabotaged gap verify c2c 512 out.strides=2
    expect 1 'pointer to the input was changed' sabotaged input verify c2c 512
    expect 1 'element 501 of 4194304 differs' sabotaged unwritten verify c2c 1024 4096
    expect 1 'element 501 of 4096 differs.*1 FAILED' sabotaged unwritten bench --no-peer c2c 1024 4
    expect 1 'error .* out\[0,501\]' sabotaged inaccurate bench --no-peer --errors c2c 1024 4
    expect 1 'crashed.*crashed.*0 right, 2 failed' sabotaged crash verify --jobs 1 c2c 512 c2c 1024
    expect 1 'not finished after 1 s' sabotaged hang bench --no-peer --timeout 1 c2c 512
}

"$part"
exit $((failures > 0))

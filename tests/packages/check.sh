#!/usr/bin/env bash
# Uses Skipper from outside the checkout, in each way that it is packaged for C and C++.
# usage: check.sh BUILD_FOLDER     FetchContent takes the last commit.
set -euo pipefail
build=$(realpath "$1")
repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$repository/tests/packages/user" "$scratch"
cd "$scratch"

build_and_run() {
    cmake -S user -B "$1" "${@:2}" >/dev/null
    cmake --build "$1" --parallel "$(nproc)" >/dev/null
    ctest --test-dir "$1" --output-on-failure --no-tests=error | grep 'tests passed'
}

echo "CPack tarball"
cpack --config "$build/CPackConfig.cmake" -B . >/dev/null
mkdir prefix
tar -xf skfft-*.tar.gz -C prefix --strip-components=1
libraries=$(dirname "$scratch"/prefix/lib*/libskfft.a)
prefix/bin/skfft verify r2c 480x640 c2c 1009 3
prefix/bin/skfft run grep -q "$libraries/skfft/libcufft.so" /proc/self/maps

echo "Exported names"
if { nm -gj --defined-only "$libraries"/lib{sk,mu}fft.a; nm -Dj --defined-only "$libraries"/lib{sk,mu}fft.so; } |
    grep -Ev '^(skfft_|mufft|$)|:$'; then
    echo "The names above are internal, and must not be exported" >&2
    exit 1
fi

echo "find_package"
build_and_run found -DCMAKE_PREFIX_PATH="$scratch/prefix"

echo "pkg-config"
export PKG_CONFIG_PATH=$libraries/pkgconfig
read -ra shared_flags <<<"$(pkg-config --cflags --libs skfft mufft)"
read -ra static_flags <<<"$(pkg-config --static --cflags --libs skfft mufft)"
cc -std=c11 -Wall -Wextra -Wpedantic -Werror user/main.c -o shared_c "${shared_flags[@]}"
c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -x c++ user/main.c -o shared_cpp "${shared_flags[@]}"
LD_LIBRARY_PATH=$libraries ./shared_c
LD_LIBRARY_PATH=$libraries ./shared_cpp
rm "$libraries"/lib{sk,mu}fft.so*
cc user/main.c -o static_c "${static_flags[@]}"
./static_c

echo "FetchContent"
build_and_run fetched -DSKFFT_REPOSITORY="file://$repository" -DSKFFT_CPU_SETS= \
    -DSKFFT_COMMIT="$(git -C "$repository" rev-parse HEAD)"

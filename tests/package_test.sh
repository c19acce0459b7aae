#!/usr/bin/env bash
# package_test.sh CASE BUILD_FOLDER: uses the package as someone would who has neither the checkout nor its build.
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
build=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$source/docs/tutorial" mine
family='Sums<int>'

fail() { echo "FAILED: $*" >&2 && exit 1; }
skip() { echo "Skipped: $*" && exit 77; }
has_gpu() { "$build/bench" --require_gpu --benchmark_filter='CpuSerial/size:S' >/dev/null; }

# exits_with CODE COMMAND…
exits_with() {
  local status=0
  "${@:2}" || status=$?
  ((status == $1)) || fail "exit code $status, not $1: ${*:2}"
}

unpack() {
  cpack --config "$build/CPackConfig.cmake" -G TGZ -B packed >/dev/null
  mkdir 'un packed'
  tar -xf packed/*.tar.gz --strip-components=1 -C 'un packed'
  prefix="$scratch/un packed"
  PATH=$prefix/bin:$PATH
}

install_here() {
  prefix=$scratch/installed
  cmake --install "$build" --prefix "$prefix" >/dev/null
  PATH=$prefix/bin:$PATH
}

# build_mine CMAKE_ARGUMENT…
build_mine() {
  [[ $("${CUDACXX:-nvcc}" --version) != *'release 12.0'* ]] || skip "the tutorial needs CUDA 12.1"
  cmake -S mine -B mine/build -DCMAKE_BUILD_TYPE=Release "$@"
  cmake --build mine/build --parallel "$(nproc)"
}

build_tutorial() {
  build_mine "$@"
  [[ $(mine/build/row_sums --benchmark_list_tests | xargs) == "$family/Thread/manual_time $family/Warp/manual_time" ]] ||
    fail "its rows"
}

case $1 in
  Archive)
    unpack
    if grep -rlF -e "$source" -e "$build" --include='*.cmake' "$prefix"; then fail "these name the checkout"; fi
    if ldd "$prefix"/bin/warpmark{,-bench,-himeno} | grep -F "$build/"; then fail "a program needs the build folder"; fi
    for program in warpmark warpmark-bench warpmark-himeno; do
      [[ $("$program" --version) =~ ^warpmark\ [0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "$program --version"
    done
    [[ ! -f $build/libwarpmark_open_mp.so || -f $prefix/lib/warpmark/libwarpmark_open_mp.so ]] || fail "no OpenMP offload"
    warpmark-bench --benchmark_filter='Himeno.*size:S' --benchmark_out=run.json
    [[ $(warpmark rank run.json) == *CpuParallel* ]] || fail "warpmark does not read the run"
    build_tutorial -Dwarpmark_ROOT="$prefix"
    mine/build/row_sums --benchmark_out=mine.json || (($? == 2)) # Without a GPU it measures nothing.
    grep -q '"low": 2' mine.json || fail "the claim has lost its range"
    grep -q '"commit": "unknown"' mine.json || fail "the tutorial's results name Warpmark's commit"
    ;;
  Softmax | SoftmaxOnGpu)
    if [[ $1 == *OnGpu ]]; then has_gpu || skip "no usable GPU"; fi
    rm mine/*
    cp "$source"/docs/softmax/* mine
    install_here
    build_mine -Dwarpmark_ROOT="$prefix" -DCMAKE_CUDA_FLAGS=--expt-relaxed-constexpr # As users of CUTLASS have it.
    (($(mine/build/softmax --benchmark_list_tests | wc -l) == 70)) || fail "its rows"
    odd_shape=(--axis rows=3 --axis columns=1001 --axis tile=256)
    [[ $(mine/build/softmax --benchmark_list_tests "${odd_shape[@]}" | head -n 1) == \
      'Softmax<bf16>/ThreePasses/rows:3/columns:1001/tile:256/manual_time' ]] || fail "--axis"
    if [[ $1 == *OnGpu ]]; then
      mine/build/softmax --benchmark_out=run.json
      if grep -E '"(unchecked|warning)"' run.json; then fail "not every time is a plain one"; fi
      (($(warpmark rank run.json --best --format json | python3 mine/dispatch_table.py | wc -l) == 5)) || fail "its table"
      mine/build/softmax "${odd_shape[@]}"
    fi
    ;;
  Debian)
    command -v dpkg-shlibdeps >/dev/null || skip "needs dpkg-dev"
    cpack --config "$build/CPackConfig.cmake" -G DEB -B packed >/dev/null
    [[ $(dpkg-deb --field packed/*.deb Depends) == *libstdc++6* ]] || fail "it names no dependencies"
    dpkg-deb --extract packed/*.deb root
    root/usr/bin/warpmark-himeno XS --seconds 0.1
    build_tutorial -Dwarpmark_ROOT="$scratch/root/usr"
    ;;
  Git)
    # The project is kept if all goes well, so that the next run fetches and builds only what has changed.
    kept=$build/package_git
    [[ -f $kept/.passed ]] || rm -rf "$kept"
    mkdir -p "$kept/origin" && cd "$kept"
    rm -rf .passed origin/*
    cp -rp "$source/docs/tutorial/." mine
    # A repository of the files as they are now, whether or not they are committed.
    git init --quiet --initial-branch=main origin
    cp -r "$source"/{CMakeLists.txt,bench,cmake,kernels,results,tests,tools} origin
    git -C origin add .
    git -C origin -c user.name=Test -c user.email=test@localhost commit --quiet --allow-empty -m Sources
    build_tutorial -DWARPMARK_GIT="file://$kept/origin"
    [[ $(git -C mine/build/_deps/warpmark-src rev-parse HEAD) == "$(git -C origin rev-parse HEAD)" ]] || fail "old sources"
    built=$(find mine/build/_deps/warpmark-build -name 'libwarpmark*' -printf '%f\n' | sort | xargs)
    [[ $built == 'libwarpmark_harness.a libwarpmark_results.a libwarpmark_support.a' ]] || fail "it built $built"
    touch .passed
    ;;
  CommitIsNotThatOfAnEnclosingRepository)
    git init --quiet .
    git -c user.name=Test -c user.email=test@localhost commit --quiet --allow-empty -m Outer
    describe() { cmake -DSOURCE_DIR="$1" -DOUTPUT="$scratch/build.hpp" -P "$source/cmake/BuildInfo.cmake"; }
    describe "$scratch"
    grep -q "kCommit = \"$(git rev-parse --short=12 HEAD)\"" build.hpp || fail "a checkout has lost its commit"
    describe "$scratch/mine"
    grep -q 'kCommit = ""' build.hpp || fail "unpacked sources took a commit"
    ;;
  TutorialOnGpu)
    has_gpu || skip "no usable GPU"
    unpack
    build_tutorial -Dwarpmark_ROOT="$prefix" -DCMAKE_CUDA_ARCHITECTURES=native
    mine/build/row_sums --benchmark_repetitions=5 --benchmark_display_aggregates_only --benchmark_out=run.json
    warpmark rank run.json | tee ranking
    grep -Eq '^ *1 +Warp ' ranking || fail "the fast version is not first"
    warpmark claims run.json
    warpmark report run.json -o report.html
    sed -i 's/distance = 16/distance = 8/' mine/row_sums.cu
    cmake --build mine/build
    exits_with 1 mine/build/row_sums
    ;;
  *) fail "no case $1" ;;
esac

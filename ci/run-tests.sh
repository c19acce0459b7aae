#!/usr/bin/env bash
# Installs what is missing, builds with warnings as errors, runs the tests, and lints. Arguments go to CTest.
# Tests that need a GPU are reported as skipped without one. WARPMARK_LINT=0 leaves out the lint and its tools.
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/setup.sh"

need_build_tools
need_libraries
need_program git git
need_header libgtest-dev gtest/gtest.h
need_header libgmock-dev gmock/gmock.h
# A conda environment stands in for root. So there, what it lacks is not installed, and its tests are skipped.
if [[ -n $in_conda ]]; then : "${WARPMARK_LINT:=0}"; fi
need_optional_parts
if [[ ${WARPMARK_LINT:-1} != 0 ]]; then
  # One version of each, since another formats and warns differently.
  need_program clang-format-14 clang-format-14
  need_program clang-tidy-14 clang-tidy-14
  need_program shellcheck shellcheck
fi
# Ubuntu has Chromium only as a snap, which cannot be installed in a container. Without one, its test is skipped.
if [[ -z $in_conda ]] && grep -qsx ID=debian /etc/os-release; then
  need_program chromium chromium chromium-browser google-chrome
  [[ -d /usr/share/fonts/truetype/dejavu ]] || missing+=(fonts-dejavu-core)
fi
install_missing

build test
status=0
ctest --test-dir "$root/build" --parallel 2 --output-on-failure "$@" || status=1
if [[ ${WARPMARK_LINT:-1} != 0 ]]; then "$root/ci/lint.sh" || status=1; fi
exit "$status"

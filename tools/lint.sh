#!/bin/sh
# Style and static analysis, for R and C++. lintr needs the package installed, as
# tools/test.sh leaves it.
set -eu
cd "$(dirname "$0")/.."
. tools/setup.sh
need_program clang-format clang-format
need_program clang-tidy clang-tidy
need_r_packages lintr

echo "== lintr"
Rscript -e 'lints <- lintr::lint_dir("."); print(lints); quit(status = length(lints) > 0)'

echo "== include directions"
sh tools/check-includes.sh

cd src
sources=$(ls ./*.cpp ./*/*.cpp ../tools/fuzz.cpp | grep -v RcppExports)
# Other people's headers are system headers, so that only our own code is judged.
flags="-std=gnu++17 -I. -DNDEBUG -DREADER=read_bif $(Rscript -e 'cat(paste0("-isystem", c(R.home("include"),
  sapply(c("Rcpp", "RcppEigen", "RcppParallel"), function(p) system.file("include", package = p)))))')"

echo "== clang-format"
# shellcheck disable=SC2086
clang-format --dry-run --Werror $sources ./*.h ./*/*.h

echo "== clang-tidy"
# shellcheck disable=SC2086
echo "$sources" | xargs -P "$(getconf _NPROCESSORS_ONLN)" -I{} \
  clang-tidy --quiet {} -- $flags -fno-caret-diagnostics

#!/bin/sh
# Checks that each folder of the core includes only what CONTRIBUTING.md allows, and nothing of R.
set -eu
cd "$(dirname "$0")/../src"

may_include() {
  case "$1" in
    core) echo core ;;
    graph | data) echo "$1 core" ;;
    score) echo score core data ;;
    model) echo model core graph data ;;
    search) echo search core graph data score ;;
    mcmc | modules) echo "$1 core graph data score search" ;;
    infer) echo infer core graph model ;;
    learn) echo learn core graph data score model search mcmc modules infer ;;
    *) echo none ;;
  esac
}

status=0
for folder in */; do
  allowed=$(may_include "${folder%/}" | tr ' ' '|')
  if grep -rnE --include='*.h' --include='*.cpp' '^ *# *include' "$folder" |
    grep -vE "include \"($allowed)/[a-z0-9_]+\.h\"|include <([a-z_]+|immintrin\.h|Eigen/[A-Za-z]+)>"; then
    status=1
  fi
done
if grep -rn --include='*.h' 'include <Eigen' .; then status=1; fi
[ "$status" -eq 0 ] || echo "These includes are not allowed." >&2
exit "$status"

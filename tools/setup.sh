# Shared by the scripts beside it, which run from the top of the tree. Whatever is not installed for
# the whole system goes to R_LIBRARY, by default in .build/, so the user's own library is left alone.

R_LIBRARY="${R_LIBRARY:-$PWD/.build/library}"
mkdir -p .build "$R_LIBRARY"
R_LIBS="$R_LIBRARY${R_LIBS:+:$R_LIBS}"
MAKEFLAGS="${MAKEFLAGS:--j$(getconf _NPROCESSORS_ONLN)}"
export R_LIBS MAKEFLAGS

# Installs those of the named Debian packages that exist. Fails if apt cannot be used.
apt_install() {
  command -v apt-get >/dev/null || return 1
  as_root=
  if [ "$(id -u)" -ne 0 ]; then
    command -v sudo >/dev/null && sudo -v || return 1
    as_root=sudo
  fi
  if [ -z "${apt_is_fresh:-}" ]; then $as_root apt-get update -qq || return 1; fi
  apt_is_fresh=yes
  available=$(apt-cache show "$@" 2>/dev/null | sed -n 's/^Package: //p' | sort -u)
  # shellcheck disable=SC2086
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    $available >/dev/null
}

# need_program PROGRAM DEBIAN_PACKAGE...
need_program() {
  program=$1
  shift
  command -v "$program" >/dev/null && return
  echo "Installing $*"
  apt_install "$@" || true
  command -v "$program" >/dev/null || { echo "Please install $program first." >&2; exit 1; }
}

# Takes names of packages and of DESCRIPTION's fields.
missing_r_packages() { Rscript tools/packages.R missing "$@"; }

need_r_packages() {
  missing=$(missing_r_packages "$@")
  [ -n "$missing" ] || return 0
  echo "Installing $missing"
  # Debian's built packages suit only Debian's R.
  if [ "$(R RHOME)" = /usr/lib/R ]; then
    # shellcheck disable=SC2046
    apt_install $(echo "$missing" | tr 'A-Z' 'a-z' | sed -E 's/[^ ]+/r-cran-& r-bioc-&/g') || true
  fi
  Rscript tools/packages.R install "$@"
}

# BNMOD_CXXFLAGS has further flags for bnmod alone.
install_bnmod() {
  need_program Rscript r-base-dev
  need_program make build-essential
  need_program "$(R CMD config CXX17 | cut -d ' ' -f 1)" build-essential
  need_r_packages Imports LinkingTo "$@"
  echo "Building bnmod"
  PKG_CXXFLAGS="${BNMOD_CXXFLAGS:-}" \
    R CMD INSTALL --preclean --clean --library="$R_LIBRARY" . >.build/install.log 2>&1 ||
    { cat .build/install.log >&2; exit 1; }
}

# R CMD check --as-cran on the tarball in .build/, less the checks that ask a server. A warning fails.
check_tarball() {
  _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false \
    R CMD check --as-cran --output=.build "$@" .build/bnmod_*.tar.gz
  ! grep -E '^Status:.*(WARNING|ERROR)' .build/bnmod.Rcheck/00check.log
}

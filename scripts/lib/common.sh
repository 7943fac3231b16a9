# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the repository's root.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit 2
build=${SEAM_BUILD:-build}

say() { printf '\n== %s\n' "$*"; }

die() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# Ends a check that cannot run here.
skip() {
    echo "skipped: $*"
    exit 77
}

# Gives the script a folder, $scratch, that is removed when it exits.
use_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}

# Makes Mesa's Rusticl, on the CPU, the only OpenCL driver of the commands that follow.
use_rusticl() { export OCL_ICD_VENDORS=libRusticlOpenCL.so.1 RUSTICL_ENABLE=llvmpipe; }

# The built-in back ends that have a device here, one to a line.
ready_back_ends() { "$build/bin/seam" list devices | sed -n '/cannot run here: /!s/[: ].*//p' | uniq; }

# Prints the comment at the top of the calling script, and exits.
print_help() {
    sed -n '2,/^[^#]/s/^# \{0,1\}//p' "scripts/${0##*/}"
    exit 0
}

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

# install_packages GROUP... installs what is missing of scripts/packages/GROUP.txt. Where it cannot,
# it lists the packages and goes on: CMake then says what it lacks.
install_packages() {
    local group package wanted=() missing=() known=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
    for group; do mapfile -t -O "${#wanted[@]}" wanted <"scripts/packages/$group.txt"; done
    if ! command -v apt-get >/dev/null; then
        say "This is not Debian or Ubuntu. Install what your system calls these: ${wanted[*]}"
        return
    fi
    for package in "${wanted[@]}"; do is_installed "$package" || missing+=("$package"); done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "Ask an administrator to run: apt-get install ${missing[*]}"
            return
        fi
        apt=(sudo "${apt[@]}")
    fi
    say "Installing with apt-get: ${missing[*]}"
    "${apt[@]}" update -qq || echo "Could not refresh the package lists."
    for package in "${missing[@]}"; do
        if apt-cache show "$package" 2>/dev/null | grep '^Filename' >/dev/null; then
            known+=("$package")
        else
            echo "This system has no package $package."
        fi
    done
    "${apt[@]}" install -y -qq --no-install-recommends "${known[@]}" >/dev/null ||
        echo "Could not install them: going on with what is here."
}

# install_python GROUP puts scripts/packages/GROUP.pip into the build's virtual environment.
install_python() {
    local listed=scripts/packages/$1.pip installed=$build/venv/$1.pip
    cmp -s "$listed" "$installed" && return
    say "Installing into $build/venv: $(xargs <"$listed")"
    { [[ -x $build/venv/bin/pip ]] || python3 -m venv "$build/venv"; } &&
        "$build/venv/bin/pip" install --quiet --disable-pip-version-check -r "$listed" &&
        cp "$listed" "$installed"
}

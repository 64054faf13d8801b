# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the root of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

say() {
    printf '==> %s\n' "$*" >&2
}

# Prints the packages under the named headings of packages.txt.
packages_for() {
    awk -v wanted=" $* " '
        /^\[/ { chosen = index(wanted, " " substr($1, 2, length($1) - 2) " "); next }
        chosen && /^[a-z0-9]/ { print $1 }' scripts/packages.txt
}

# Installs those of the packages that are missing, after naming them.
install_packages() {
    local wanted package missing=() as_root=()
    mapfile -t wanted < <(packages_for "$@")
    if ! command -v apt-get >/dev/null; then
        say "This system has no apt. Cleave needs its equivalents of: ${wanted[*]}"
        return
    fi
    for package in "${wanted[@]}"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0
    say "Installing these system packages with apt-get: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || {
            say "That needs root, and there is no sudo. Install them as root, then run this again."
            return 1
        }
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq || say "Going on with the package lists that are here."
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_python_tools() {
    if ! cmp -s scripts/requirements.txt .venv/requirements.txt; then
        say "Installing the Python tools of scripts/requirements.txt into .venv"
        python3 -m venv .venv
        .venv/bin/python -m pip install --quiet --disable-pip-version-check \
            -r scripts/requirements.txt
        cp scripts/requirements.txt .venv
    fi
}

# Builds the program at build/cleave. The tests' libraries are needed only by scripts/test.
build_program() {
    say "Building Cleave"
    if [[ ! -f build/build.ninja && ! -f build/Makefile ]]; then
        cmake -B build -G Ninja -DCLEAVE_TESTS=OFF --log-level=WARNING
    fi
    cmake --build build --parallel "$(nproc)" --target cleave_program
}

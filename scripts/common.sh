# Sourced by the other scripts: their shared set-up steps, each quick when there is nothing to do.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export PATH="$PWD/.venv/bin:$PWD/node_modules/.bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}"

say() { printf '\n==> %s\n' "$*"; }

system_packages() {
    if ! command -v apt-get >/dev/null; then
        say "This is not Debian or Ubuntu. See that your system has its equivalents of: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID == 0)); then
        say "Installing with apt-get: ${missing[*]}"
    else
        say "Installing with sudo apt-get, which may ask for your password: ${missing[*]}"
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

python_packages() {
    if [[ ! -x .venv/bin/pip ]]; then
        python3 -c 'import ensurepip' 2>/dev/null || system_packages python3-venv
        say "Making a private Python environment in .venv"
        python3 -m venv .venv
    fi
    local record=".venv/installed-${1//\//-}"
    if ! cmp -s "$1" "$record"; then
        say "Installing the Python packages in $1"
        pip install --quiet --disable-pip-version-check -r "$1"
        cp "$1" "$record"
    fi
}

node_packages() {
    command -v npm >/dev/null || { echo "Node.js is missing: install it from https://nodejs.org" >&2; exit 1; }
    if ! cat package.json extension/package.json | cmp -s - node_modules/installed; then
        say "Installing the Node packages"
        npm install --engine-strict --no-package-lock --no-audit --no-fund --loglevel=error
        cat package.json extension/package.json >node_modules/installed
    fi
}

browser() {
    command -v chromium >/dev/null || command -v chromium-browser >/dev/null || command -v google-chrome >/dev/null && return
    if grep -qs '^ID=ubuntu' /etc/os-release; then system_packages chromium-browser; else system_packages chromium; fi
}

# Unpacks Mesa 25 from Debian 12's backports, and installs nothing. Sets MESA_25 to its library folder.
newer_mesa() {
    local folder="$CARGO_TARGET_DIR/mesa-25"
    MESA_25="$folder/usr/lib/$(gcc -print-multiarch)"
    export MESA_25
    [[ -e $folder/unpacked ]] && return
    say "Unpacking Mesa 25 in $folder"
    mkdir -p "$folder/lists/partial"
    # The backports are on whichever mirror this system takes Debian from.
    local mirror
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' 'Component: main' | sed -n 1p)
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bookworm-backports main" >"$folder/sources.list"
    local apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Etc::SourceList="$folder/sources.list"
        -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$folder/lists" -o Dir::Cache="$folder")
    "${apt[@]}" update
    (cd "$folder" && "${apt[@]}" download {libegl-mesa0,libgbm1,mesa-libgallium,libdrm{2,-amdgpu1}}/bookworm-backports)
    for package in "$folder"/*.deb; do dpkg-deb --extract "$package" "$folder"; done
    touch "$folder/unpacked"
}

build_tools() {
    command -v cargo >/dev/null || { echo "Rust is missing: install it from https://rustup.rs" >&2; exit 1; }
    system_packages build-essential libclang-dev
    python_packages requirements.txt
    node_packages
}

# Takes the built program, the platform's tag, and the folder to write the wheel in.
pack_wheel() {
    rm -rf .wheel "$3"/shaderbook-*.whl
    mkdir -p .wheel/bin
    strip -o .wheel/bin/shaderbook "$1"
    "$1" stage .wheel
    local lab
    lab=$(python -c 'import jupyterlab; print(jupyterlab.__path__[0])')
    build-labextension --core-path "$lab/staging" extension >.wheel/log || { cat .wheel/log; exit 1; }
    hatchling build --target wheel --directory "$3" >/dev/null
    wheel tags --remove --platform-tag "$2" "$3"/shaderbook-*.whl
}

# Installs the wheel's parts in .venv, and builds the library for cells. Takes cargo's arguments for what to build.
kernel() {
    build_tools
    system_packages libegl1 libegl-mesa0 libgl1-mesa-dri
    say "Building shaderbook. The first build takes 10 to 25 minutes on two cores"
    cargo build --release --locked "$@"
    local program="$CARGO_TARGET_DIR/release/shaderbook" record=.venv/installed-wheel sum
    sum=$(find "$program" extension/{package.json,src} python pyproject.toml -type f -not -name '*.pyc' -exec cksum {} + | sort)
    [[ -e $record && $(<$record) == "$sum" ]] && return
    say "Installing shaderbook in .venv"
    pack_wheel "$program" "linux_$(uname -m)" .venv/wheel
    rm -f .venv/bin/shaderbook
    pip install --quiet --disable-pip-version-check --force-reinstall .venv/wheel/*.whl
    shaderbook install --prefix .venv
    echo "$sum" >$record
}

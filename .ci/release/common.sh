# What the steps of a release share. Each runs at the top of the checkout, and adds to $out.
# PROFILE=dev tries them without waiting for the optimiser.
# shellcheck shell=bash disable=SC2034
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

profile=${PROFILE:-release}
target=${CARGO_TARGET_DIR:-$PWD/target}
out=$target/dist
version=$(cargo pkgid --locked)
version=${version##*[#@]}
mkdir -p "$out"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Has a command do the main job in an empty folder, where nothing of the checkout can help it.
try() (
    cd "$(mktemp -d "$scratch/try.XXXXXX")"
    "$1" --version | grep -F "tiltyard $version"
    "$1" new ambush
    "$1" sim ambush.toml --seed 1 --trials 1000 --html report.html
    "$1" odds potions
)

# Fails unless a command carries the playground.
try_page() {
    "$1" page heroes-v-ogres --slider class.ogre.health=500..1500 -o "$scratch/page.html"
}

#!/usr/bin/env bash
# Processor time for a release build of a program with one `bfs` and one `astar`, on this crate and on
# pathfinding: from cold, and after an edit. The two take turns.
set -euo pipefail
crate=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Makes the package $1, with the dependency $2 and the searches on standard input.
package() {
    mkdir -p "$scratch/$1/src"
    printf '[package]\nname = "program"\nedition = "2024"\n[dependencies]\n%s\n' "$2" \
        > "$scratch/$1/Cargo.toml"
    cat > "$scratch/$1/src/main.rs" <<RUST
fn main() {
    let side = std::env::args().count() as i32 * 50;
    let around = |&(x, y): &(i32, i32)| {
        let cells = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)];
        cells.into_iter().filter(move |&(x, y)| x.min(y) >= 0 && x.max(y) <= side)
    };
    let estimate = |&(x, y): &(i32, i32)| x.abs_diff(side) + y.abs_diff(side);
    let is_goal = |&cell: &(i32, i32)| cell == (side, side);
$(cat)
    println!("{moves:?} {cost:?}");
}
RUST
    cargo fetch --quiet --manifest-path "$scratch/$1/Cargo.toml"
}

package state-space-search "state-space-search = { path = '$crate' }" <<'RUST'
    use state_space_search::{astar, bfs};
    let moves = bfs((0, 0), |cell, go| around(cell).for_each(|to| go((), to)), is_goal);
    let cost = astar((0, 0), |cell, go| around(cell).for_each(|to| go((), to, 1)), estimate, is_goal);
    let (moves, cost) = (moves.unwrap().map(|path| path.len()), cost.unwrap().map(|path| path.cost()));
RUST
package pathfinding 'pathfinding = "4.17"' <<'RUST'
    use pathfinding::prelude::{astar, bfs};
    let moves = bfs(&(0, 0), around, is_goal).map(|path| path.len() - 1);
    let cost = astar(&(0, 0), |cell| around(cell).map(|to| (to, 1)), estimate, is_goal).map(|path| path.1);
RUST

for build in cold cold cold edit edit edit; do
    for name in state-space-search pathfinding; do
        cd "$scratch/$name"
        if [ $build = cold ]; then rm -rf target; else touch src/main.rs; fi
        TIMEFORMAT="$build, $name: %1U s user + %1S s system"
        time cargo build --quiet --release --target-dir target
    done
done

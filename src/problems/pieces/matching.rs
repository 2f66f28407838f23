//! The cheapest way to send pieces to as many target cells.

use crate::problems::Shape;
use crate::rank::Combinations;

/// At most half of 64 cells can be held by one set and not by the other; index 0 is a dummy.
const LEN: usize = 33;

/// The least sum of steps, by the Hungarian method: each piece in turn is added along a cheapest
/// augmenting path, under prices that keep every reduced cost at zero or more.
#[inline]
pub(super) fn cheapest_matching(shape: Shape, pieces: u64, targets: u64) -> u32 {
    // A piece that is on a target may as well stay there.
    let list = |cells: u64| {
        let (mut list, mut len) = ([(0, 0); LEN], 0);
        for (place, cell) in list[1..].iter_mut().zip(Combinations::items(cells)) {
            let cell = shape.cell(cell);
            (*place, len) = ((cell.row as i32, cell.column as i32), len + 1);
        }
        (list, len)
    };
    let ((from, len), (to, _)) = (list(pieces & !targets), list(targets & !pieces));
    let cost = |piece: usize, target: usize| {
        (from[piece].0 - to[target].0).abs() + (from[piece].1 - to[target].1).abs()
    };
    let (mut piece_price, mut target_price, mut holder) = ([0; LEN], [0; LEN], [0; LEN]);
    for piece in 1..=len {
        let (mut slack, mut came_from, mut reached) = ([i32::MAX; LEN], [0; LEN], 0u64);
        let mut at = 0;
        holder[0] = piece;
        while holder[at] != 0 {
            reached |= 1 << at;
            let mut nearest = 0;
            for target in (1..=len).filter(|target| reached >> target & 1 == 0) {
                let reduced =
                    cost(holder[at], target) - piece_price[holder[at]] - target_price[target];
                if reduced < slack[target] {
                    (slack[target], came_from[target]) = (reduced, at);
                }
                if slack[target] < slack[nearest] {
                    nearest = target;
                }
            }
            let rise = slack[nearest];
            for target in 0..=len {
                if reached >> target & 1 == 1 {
                    piece_price[holder[target]] += rise;
                    target_price[target] -= rise;
                } else {
                    slack[target] -= rise;
                }
            }
            at = nearest;
        }
        while at != 0 {
            (holder[at], at) = (holder[came_from[at]], came_from[at]);
        }
    }
    (1..=len).map(|target| cost(holder[target], target) as u32).sum()
}

//! Whether the moves can make a given permutation, by the Schreier-Sims method in the form of Knuth (1991).

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::layout::Layout;
use super::shuffle::{Shuffle, Shuffler};

/// The work grows with the number of generators that each level needs. A few long products usually
/// generate all that the moves do, so they are added first.
const PRODUCTS: usize = 3;
const FACTORS_A_MOVE: usize = 16;

/// What the moves do to the orbits whose pieces all differ.
pub(super) struct Group<const N: usize> {
    /// A level for each slot's piece, and then a level for each slot's twist.
    pub chain: Vec<Stabiliser<N>>,
}

/// The elements that change nothing at the earlier levels.
#[derive(Default)]
pub(super) struct Stabiliser<const N: usize> {
    generators: Vec<Shuffle<N>>,
    /// For each change that they can make at this level, the inverse of an element that makes it.
    pub inverses: BTreeMap<u8, Shuffle<N>>,
}

impl<const N: usize> Group<N> {
    pub fn new(moves: &[Shuffle<N>], layout: &Layout<N>) -> Self {
        let shuffler = &layout.shuffler;
        let moves: Vec<_> = moves
            .iter()
            .filter_map(|it| element(&shuffler.apply(&layout.solved, it), layout))
            .collect();
        let mut random = 1u32;
        let mut factor = || {
            random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            &moves[(random >> 16) as usize % moves.len()]
        };
        let mut group = Self { chain: (0..2 * N).map(|_| Stabiliser::default()).collect() };
        for _ in 0..PRODUCTS {
            let factors = (0..FACTORS_A_MOVE * moves.len()).map(|_| factor());
            group.add(
                0,
                factors.fold(Shuffle::identity(), |all, next| shuffler.product(&all, next)),
                shuffler,
            );
        }
        moves.iter().for_each(|&it| group.add(0, it, shuffler));
        group
    }

    /// Whether the moves can bring the pieces that all differ to where `position` has them.
    pub fn reaches(&self, position: &[u8; N], layout: &Layout<N>) -> bool {
        element(position, layout).is_some_and(|it| self.contains(0, it, &layout.shuffler))
    }

    /// Undoes `element` level by level. It changes nothing before the level `first`.
    fn contains(&self, first: usize, mut element: Shuffle<N>, shuffler: &Shuffler<N>) -> bool {
        (first..2 * N).all(|level| {
            let Some(value) = change(level, &element) else { return true };
            let inverse = self.chain[level].inverses.get(&value);
            inverse.map(|inverse| element = shuffler.product(inverse, &element)).is_some()
        })
    }

    /// Adds an element that changes nothing before `level`, and all that follows from it.
    fn add(&mut self, level: usize, generator: Shuffle<N>, shuffler: &Shuffler<N>) {
        if self.contains(level, generator, shuffler) {
            return;
        }
        let Stabiliser { generators, inverses } = &mut self.chain[level];
        generators.push(generator);
        let known = inverses
            .values()
            .map(|inverse| shuffler.product(&generator, &shuffler.inverse(inverse)));
        let mut waiting: Vec<_> = known.chain([generator]).collect();
        while let Some(element) = waiting.pop() {
            let Stabiliser { generators, inverses } = &mut self.chain[level];
            let rest = match change(level, &element).map(|value| (value, inverses.get(&value))) {
                None => element,
                Some((_, Some(inverse))) => shuffler.product(inverse, &element),
                Some((value, None)) => {
                    inverses.insert(value, shuffler.inverse(&element));
                    waiting.extend(
                        generators.iter().map(|generator| shuffler.product(generator, &element)),
                    );
                    continue;
                }
            };
            self.add(level + 1, rest, shuffler);
        }
    }
}

/// The source or the twist that `element` has at `level`, unless it changes nothing there.
fn change<const N: usize>(level: usize, element: &Shuffle<N>) -> Option<u8> {
    match level.checked_sub(N) {
        None => Some(element.sources[level]).filter(|&source| source != level as u8),
        Some(slot) => Some(element.twists[slot]).filter(|&twist| twist != 0),
    }
}

/// The shuffle that makes `position` from the solved one, in the orbits whose pieces all differ.
fn element<const N: usize>(position: &[u8; N], layout: &Layout<N>) -> Option<Shuffle<N>> {
    let mut element = Shuffle::identity();
    for (_, slots) in layout.orbits().filter(|(orbit, _)| orbit.is_distinct()) {
        for slot in slots.clone() {
            let home = slots.clone().nth((position[slot] & layout.piece_masks[slot]).into())?;
            element.sources[slot] = home as u8;
            element.twists[slot] =
                layout.shuffler.difference(slot, position[slot], layout.solved[home]);
        }
    }
    Some(element)
}

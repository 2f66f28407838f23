//! Whether the moves can make a given permutation, by the Schreier-Sims method in the form of Knuth (1991).

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::layout::Layout;
use super::shuffle::{Shuffle, Shuffler};

/// The work grows with the number of generators that each level needs. A few long products usually
/// generate all that the moves do, so they are added first.
const PRODUCTS: usize = 3;
const FACTORS_A_MOVE: usize = 16;

/// The chain is given up after this many products, over the square of a position's bytes. That is about a second,
/// and only groups that mix some hundred pieces freely need more.
const MAX_WORK: u64 = 1 << 39;

/// What the moves do to the orbits whose pieces all differ.
pub(super) struct Group<const N: usize> {
    /// A level for each slot's piece, and then a level for each slot's twist.
    pub chain: Vec<Stabiliser<N>>,
    /// If it is 0, the chain may lack elements.
    products_left: u64,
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
        let chain = (0..2 * N).map(|_| Stabiliser::default()).collect();
        let mut group = Self { chain, products_left: MAX_WORK / (N * N) as u64 };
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

    pub fn is_complete(&self) -> bool {
        self.products_left > 0
    }

    /// Whether the moves may be able to bring the pieces that all differ to where `position` has them. A
    /// complete chain knows for sure.
    pub fn allows(&self, position: &[u8; N], layout: &Layout<N>) -> bool {
        let is_member = |element| self.sift(0, element, &layout.shuffler).0;
        !self.is_complete() || element(position, layout).is_some_and(is_member)
    }

    /// Undoes `element` level by level, and returns whether that worked and how many products it took. The
    /// element changes nothing before the level `first`.
    fn sift(&self, first: usize, mut element: Shuffle<N>, shuffler: &Shuffler<N>) -> (bool, u64) {
        let mut products = 0;
        let is_member = (first..2 * N).all(|level| {
            let Some(value) = change(level, &element) else { return true };
            products += 1;
            let inverse = self.chain[level].inverses.get(&value);
            inverse.map(|inverse| element = shuffler.product(inverse, &element)).is_some()
        });
        (is_member, products)
    }

    /// Adds an element that changes nothing before `level`, and all that follows from it.
    fn add(&mut self, level: usize, generator: Shuffle<N>, shuffler: &Shuffler<N>) {
        let (is_member, products) = self.sift(level, generator, shuffler);
        self.products_left = self.products_left.saturating_sub(products + 1);
        if is_member || !self.is_complete() {
            return;
        }
        let Stabiliser { generators, inverses } = &mut self.chain[level];
        generators.push(generator);
        let known = inverses
            .values()
            .map(|inverse| shuffler.product(&generator, &shuffler.inverse(inverse)));
        let mut waiting: Vec<_> = known.chain([generator]).collect();
        while self.is_complete()
            && let Some(element) = waiting.pop()
        {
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

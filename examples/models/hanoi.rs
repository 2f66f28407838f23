//! The Towers of Hanoi with four pegs: a deep, thin space.

use state_space_search::visited::{Indexer, RankIndex};
use state_space_search::{Backward, Error, Identity, Result, SearchProblem};

/// A state holds each disc's peg in two bits, the smallest disc lowest. Every such number is a
/// position, so it is its own rank.
#[derive(Clone, Copy)]
pub struct Hanoi {
    discs: u32,
}

impl Hanoi {
    pub const START: u64 = 0;

    pub fn new(discs: usize) -> Result<Self> {
        if !(1..=31).contains(&discs) {
            return Err(Error::invalid_input(format!("a tower has 1 to 31 discs, not {discs}")));
        }
        Ok(Self { discs: discs as u32 })
    }

    pub fn draw(&self, pegs: &u64) -> String {
        let on = |peg| {
            (1..=self.discs)
                .rev()
                .filter(|disc| pegs >> (2 * disc - 2) & 3 == peg)
                .collect::<Vec<_>>()
        };
        format!("{:?} {:?} {:?} {:?}", on(0), on(1), on(2), on(3))
    }
}

impl SearchProblem for Hanoi {
    type State = u64;
    /// The pegs from and to.
    type Move = [u8; 2];

    #[inline(always)]
    fn successors(&self, &pegs: &u64, mut emit: impl FnMut([u8; 2], u64)) {
        let discs = (self.bound() - 1) / 3;
        let (low, high) = (pegs & discs, pegs >> 1 & discs);
        let on = [discs & !low & !high, low & !high, high & !low, low & high];
        // Between two pegs there is one move, unless both are empty: that of the smaller top disc.
        for (a, b) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
            let both = on[a] | on[b];
            let disc = both & both.wrapping_neg();
            if disc != 0 {
                let step = if disc & on[a] != 0 { [a as u8, b as u8] } else { [b as u8, a as u8] };
                emit(step, pegs ^ (disc * (a ^ b) as u64));
            }
        }
    }

    fn is_goal(&self, &pegs: &u64) -> bool {
        pegs == self.bound() - 1
    }

    fn is_reversible(&self) -> bool {
        true
    }
}

impl Backward for Hanoi {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        [self.bound() - 1]
    }

    fn predecessors(&self, pegs: &u64, mut emit: impl FnMut(u64)) {
        self.successors(pegs, |_, other| emit(other));
    }
}

impl Identity for Hanoi {
    fn identity(&self) -> String {
        format!("Hanoi with four pegs and {} discs", self.discs)
    }
}

impl Indexer<u64> for Hanoi {
    #[inline]
    fn bound(&self) -> u64 {
        1 << (2 * self.discs)
    }

    #[inline]
    fn index(&self, &pegs: &u64) -> u64 {
        pegs
    }

    #[inline]
    fn unindex(&self, index: u64) -> Option<u64> {
        Some(index)
    }
}

impl RankIndex for Hanoi {
    type Indexer = Self;

    fn rank_indexer(&self) -> Result<Self> {
        Ok(*self)
    }
}

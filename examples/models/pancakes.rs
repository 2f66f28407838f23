//! Pancake sorting: a move turns over the top of the stack.

use state_space_search::rank::PackedPermutations;
use state_space_search::visited::{Indexer, RankIndex};
use state_space_search::{Backward, Error, Identity, Result, SearchProblem};

/// A state holds the size of each pancake in a nibble, the top one lowest.
#[derive(Clone, Copy)]
pub struct Pancakes {
    pub len: u32,
    orders: PackedPermutations,
}

impl Pancakes {
    pub fn new(len: usize) -> Result<Self> {
        if !(1..=16).contains(&len) {
            return Err(Error::invalid_input(format!("a stack holds 1 to 16 pancakes, not {len}")));
        }
        Ok(Self { len: len as u32, orders: PackedPermutations::new(len)? })
    }

    pub fn sorted(&self) -> u64 {
        0xFEDC_BA98_7654_3210 & u64::MAX >> (64 - 4 * self.len)
    }

    pub fn draw(&self, stack: &u64) -> String {
        let sizes = (0..self.len).map(|at| ((stack >> (4 * at) & 15) + 1).to_string());
        sizes.collect::<Vec<_>>().join(" ")
    }

    #[inline(always)]
    fn flips(&self, stack: u64, except: u8, mut emit: impl FnMut(u8, u64)) {
        const LOW: u64 = 0x0F0F_0F0F_0F0F_0F0F;
        let reversed = ((stack & LOW) << 4 | stack >> 4 & LOW).swap_bytes();
        // Skipping by arithmetic keeps the loop free of a branch that cannot be predicted.
        for count in 2..self.len + u32::from(except == 0) {
            let count = count + u32::from(except != 0 && count >= except.into());
            emit(
                count as u8,
                stack & !(u64::MAX >> (64 - 4 * count)) | reversed >> (64 - 4 * count),
            );
        }
    }
}

impl SearchProblem for Pancakes {
    type State = u64;
    /// How many are turned over.
    type Move = u8;

    #[inline(always)]
    fn successors(&self, &stack: &u64, emit: impl FnMut(u8, u64)) {
        self.flips(stack, 0, emit);
    }

    #[inline(always)]
    fn successors_after(&self, &stack: &u64, &last: &u8, emit: impl FnMut(u8, u64)) {
        self.flips(stack, last, emit);
    }

    fn is_goal(&self, &stack: &u64) -> bool {
        stack == self.sorted()
    }

    fn is_reversible(&self) -> bool {
        true
    }
}

impl Backward for Pancakes {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        [self.sorted()]
    }

    fn predecessors(&self, stack: &u64, mut emit: impl FnMut(u64)) {
        self.successors(stack, |_, other| emit(other));
    }
}

impl Identity for Pancakes {
    fn identity(&self) -> String {
        format!("{} pancakes", self.len)
    }
}

impl Indexer<u64> for Pancakes {
    fn bound(&self) -> u64 {
        self.orders.count()
    }

    fn index(&self, &stack: &u64) -> u64 {
        self.orders.rank(stack)
    }

    fn index_all(&self, stacks: &[u64], indices: &mut [u64]) {
        indices.fill(0);
        self.orders.append_ranks(stacks, indices);
    }

    fn unindex(&self, index: u64) -> Option<u64> {
        self.orders.unrank(index)
    }
}

impl RankIndex for Pancakes {
    type Indexer = Self;

    fn rank_indexer(&self) -> Result<Self> {
        Ok(*self)
    }
}

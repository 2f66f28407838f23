//! One group of tiles, as a problem and as its own indexer.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;

use super::pattern::Pattern;
use crate::problems::sliding::SlidingBoard;
use crate::visited::{BitmapMoves, Indexer};
use crate::{Backward, Identity, SearchProblem};

#[derive(Clone)]
pub struct Group {
    pub pattern: Arc<Pattern>,
    /// The cells of the group's tiles in the goal. Tiles are numbered in that order.
    pub homes: u32,
    goal: u64,
    name: Arc<str>,
}

impl Group {
    pub fn new(pattern: Arc<Pattern>, goal: &SlidingBoard, homes: u32) -> Self {
        let (name, goal) = (
            Self::name(goal, homes).into(),
            pattern.index(pattern.block(homes, goal.cell_of(0)), 0),
        );
        Self { pattern, homes, goal, name }
    }

    /// Its identity, which is also the name of its table's file.
    pub fn name(goal: &SlidingBoard, homes: u32) -> String {
        format!("sliding-{}-blank-{}-cells-{homes:x}", goal.shape(), goal.cell_of(0))
    }
}

impl SearchProblem for Group {
    type State = u64;
    type Move = ();

    fn successors(&self, &index: &u64, mut emit: impl FnMut((), u64)) {
        self.pattern.successors(index, |next| emit((), next));
    }

    fn is_goal(&self, &index: &u64) -> bool {
        index == self.goal
    }

    fn is_reversible(&self) -> bool {
        true
    }
}

impl Backward for Group {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        [self.goal]
    }
}

impl Identity for Group {
    fn identity(&self) -> String {
        (*self.name).into()
    }
}

impl Indexer<u64> for Group {
    fn bound(&self) -> u64 {
        self.pattern.bound()
    }

    fn index(&self, &index: &u64) -> u64 {
        index
    }

    fn unindex(&self, index: u64) -> Option<u64> {
        Some(index)
    }

    #[inline]
    fn bitmap_moves(&self) -> Option<&dyn BitmapMoves> {
        Some(&*self.pattern)
    }
}

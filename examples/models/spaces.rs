//! The spaces that the census programs know by name.

use std::hash::Hash;

use state_space_search::problems::pieces::PieceConnection;
use state_space_search::problems::sliding::{SlidingBoard, SlidingPuzzle, Tiles, Word};
use state_space_search::visited::{Indexer, RankIndex, Strategy};
use state_space_search::{Backward, Bitset, Error, Identity, Result};

use super::cube2::Cube2;
use super::hanoi::Hanoi;
use super::pancakes::Pancakes;

pub enum Named {
    Sliding(Box<SlidingPuzzle>),
    WideSliding(Box<SlidingPuzzle<u128>>),
    Pieces(PieceConnection),
    Pancakes(Pancakes),
    Hanoi(Hanoi),
    Cube2(Cube2),
}

impl Named {
    pub fn parse(name: &str) -> Result<Self> {
        let number = |text: &str| {
            text.parse()
                .map_err(|_| Error::invalid_input(format!("{text:?} in {name:?} is not a count")))
        };
        Ok(match name.split(':').collect::<Vec<_>>()[..] {
            ["sliding", shape] => {
                let goal = SlidingBoard::solved(shape.parse()?)?;
                SlidingPuzzle::wide(&goal).state(&goal)?;
                let wide = |_| Self::WideSliding(SlidingPuzzle::wide(&goal).into());
                SlidingPuzzle::new(&goal).map_or_else(wide, |puzzle| Self::Sliding(puzzle.into()))
            }
            ["pieces", shape, pieces] => {
                Self::Pieces(PieceConnection::new(shape.parse()?, number(pieces)?)?)
            }
            ["pancake", len] => Self::Pancakes(Pancakes::new(number(len)?)?),
            ["hanoi", discs] => Self::Hanoi(Hanoi::new(number(discs)?)?),
            ["cube2"] => Self::Cube2(Cube2::new()?),
            _ => {
                let known = "sliding:3x4, pieces:5x5:5, pancake:11, hanoi:15 or cube2";
                return Err(Error::invalid_input(format!(
                    "there is no space {name:?}; try {known}"
                )));
            }
        })
    }
}

/// A problem, with what a census needs beside its moves.
pub trait Space:
    RankIndex<State: Eq + Hash + Send + Sync, Move: Send + Sync, Indexer: Send + Sync>
    + Identity
    + Clone
    + Sync
{
    fn starts(&self) -> impl IntoIterator<Item = Self::State>;
    fn describe(&self, state: &Self::State) -> Result<String>;
    fn bitset(&self) -> Result<impl Strategy<Self, Set: Send + Sync>>;
}

impl<W: Word> Space for SlidingPuzzle<W> {
    fn starts(&self) -> impl IntoIterator<Item = Tiles<W>> {
        self.goals()
    }

    fn describe(&self, tiles: &Tiles<W>) -> Result<String> {
        Ok(self.board(tiles)?.to_string())
    }

    fn bitset(&self) -> Result<impl Strategy<Self, Set: Send + Sync>> {
        Ok(Bitset)
    }
}

impl Space for PieceConnection {
    fn starts(&self) -> impl IntoIterator<Item = u64> {
        self.goals()
    }

    fn describe(&self, pieces: &u64) -> Result<String> {
        Ok(self.board(pieces)?.to_string())
    }

    fn bitset(&self) -> Result<impl Strategy<Self, Set: Send + Sync>> {
        Ok(Bitset)
    }
}

impl Space for Pancakes {
    fn starts(&self) -> impl IntoIterator<Item = u64> {
        self.goals()
    }

    fn describe(&self, stack: &u64) -> Result<String> {
        Ok(self.draw(stack))
    }

    /// All pancakes but the top one, read as a number.
    fn bitset(&self) -> Result<impl Strategy<Self, Set: Send + Sync>> {
        let len = u64::from(self.len);
        Ok(Bitset::by(len.pow(self.len - 1), move |stack: &u64| {
            (1..len).fold(0, |code, at| code * len + (stack >> (4 * at) & 15))
        }))
    }
}

impl Space for Hanoi {
    fn starts(&self) -> impl IntoIterator<Item = u64> {
        [Self::START]
    }

    fn describe(&self, pegs: &u64) -> Result<String> {
        Ok(self.draw(pegs))
    }

    fn bitset(&self) -> Result<impl Strategy<Self, Set: Send + Sync>> {
        Ok(Bitset::by(self.bound(), |&pegs: &u64| pegs))
    }
}

impl Space for Cube2 {
    fn starts(&self) -> impl IntoIterator<Item = u32> {
        [Self::SOLVED]
    }

    fn describe(&self, cube: &u32) -> Result<String> {
        Ok(self.draw(cube))
    }

    fn bitset(&self) -> Result<impl Strategy<Self, Set: Send + Sync>> {
        Ok(Bitset::by(self.bound(), |&cube: &u32| cube.into()))
    }
}

//! A permutation puzzle as a search problem.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Range;
use std::sync::OnceLock;

use super::automaton::Automaton;
use super::invariants::Invariants;
use super::ksolve::read_position;
use super::layout::Layout;
use super::notation::Effect;
use super::symmetry::Symmetries;
use super::turns::Turns;
use super::{Definition, Metric, OrbitTable, Permutation, PositionRank, Turn};
use crate::heuristic::PruningTable;
use crate::visited::{HashedBy, RankIndex};
use crate::{Backward, Error, Result, SearchProblem, Weighted};

/// A position of a [`PermutationPuzzle`], in a byte for each slot.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(32))]
pub struct Position<const N: usize = 32>(pub(super) [u8; N]);

/// What a slot holds, from [`PermutationPuzzle::pieces`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Piece {
    /// The number of its colour, in the order of the solved orbit. If all pieces differ, that is its home slot.
    pub number: usize,
    /// From 0, and below the orbit's [`orientations`](super::Orbit::orientations).
    pub orientation: usize,
}

/// A puzzle built from a [`Definition`]. Its states are [`Position`]s, its moves are [`Turn`]s that cost 1,
/// and its goal is the solved position.
///
/// It rules out moves that cancel or commute, and offers an index to
/// [`PermutationRank`](crate::PermutationRank). If a start cannot be solved because of orbits whose pieces
/// all differ, a search says so at once. The exception is a puzzle that mixes some hundred such pieces freely,
/// since [`Definition::build`] spends only about a second on working out what the moves can reach.
#[derive(Clone)]
pub struct PermutationPuzzle<const N: usize = 32> {
    layout: Layout<N>,
    turns: Turns<N>,
    automaton: Automaton,
    symmetries: Symmetries<N>,
    invariants: Arc<Invariants<N>>,
    /// Made when it is first needed.
    rank: OnceLock<Result<PositionRank<N>>>,
}

impl<const N: usize> PermutationPuzzle<N> {
    pub(super) fn new(definition: &Definition, metric: Metric) -> Result<Self> {
        let layout = Layout::new(&definition.orbits)?;
        let turns = Turns::new(definition, metric, &layout)?;
        Self::from_parts(Automaton::new(&turns, metric, &layout.shuffler), layout, turns)
    }

    fn from_parts(automaton: Automaton, layout: Layout<N>, turns: Turns<N>) -> Result<Self> {
        Ok(Self {
            automaton,
            symmetries: Symmetries::new(&turns, &layout)?,
            invariants: Arc::new(Invariants::new(&turns.shuffles, &layout)),
            rank: OnceLock::new(),
            layout,
            turns,
        })
    }

    /// For each orbit: its slots, and the puzzle that has the same turns and no other orbit, if that can be made.
    pub(super) fn single_orbits(&self) -> impl Iterator<Item = (Range<usize>, Result<Self>)> {
        self.layout.orbits().map(|(orbit, slots)| {
            let puzzle = Layout::new(core::slice::from_ref(orbit)).and_then(|layout| {
                Self::from_parts(self.automaton.clone(), layout, self.turns.only(&slots))
            });
            (slots, puzzle)
        })
    }

    pub(super) fn turn_count(&self) -> usize {
        self.turns.shuffles.len()
    }

    /// The goal.
    pub fn solved(&self) -> Position<N> {
        Position(self.layout.solved)
    }

    /// The solved position after `moves`, such as `"R U2 F'"`.
    ///
    /// | Write | For |
    /// |---|---|
    /// | `R2`, `R'` | a move that is repeated, or undone |
    /// | `R U`, `R,U` or `RU` | one move after another. Moves that are joined must have only one reading. |
    /// | `(R U)2`, `(R U)'` | a power of several moves |
    /// | `[R, U]`, `[F: R]` | the commutator `R U R' U'`, and the conjugate `F R F'` |
    /// | `//` or `#` | a comment, to the end of the line |
    ///
    /// A rotation changes how the puzzle is held, and the position is the one that is then seen. So a rotation alone
    /// leaves it solved, and a solution is for the puzzle as it is held after the scramble.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput), with the first word that is no move or the bracket that does
    /// not match. Brackets may be nested 100 deep.
    pub fn scrambled(&self, moves: &str) -> Result<Position<N>> {
        let Layout { shuffler, solved, .. } = &self.layout;
        let Effect { whole, rotation } = self.turns.notation.read(moves)?;
        Ok(Position(
            shuffler.apply(solved, &shuffler.product(&shuffler.inverse(&rotation), &whole)),
        ))
    }

    /// The position in one `Scramble` or `ScrambleState` block of a [ksolve file](crate::manual::puzzles#ksolve-files),
    /// from its first line to its `End`. The puzzle must come from a ksolve file too, which names its sets.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) if the block is malformed or has other pieces than the puzzle.
    pub fn position(&self, block: &str) -> Result<Position<N>> {
        self.arranged(read_position(block, &self.layout.orbits)?)
    }

    /// Why no moves can solve `position`, if that is known without a search.
    pub fn why_unsolvable(&self, position: &Position<N>) -> Option<String> {
        if self.check_start(position).is_err() || !self.is_hopeless(position) {
            return None;
        }
        let is_stuck = |(slots, puzzle): (Range<usize>, Result<Self>)| {
            let mut own = [0; N];
            own[..slots.len()].copy_from_slice(&position.0[slots]);
            puzzle.is_ok_and(|puzzle| puzzle.is_hopeless(&Position(own)))
        };
        let stuck = self.single_orbits().position(is_stuck);
        Some(match stuck.map(|number| (number, &*self.layout.orbits[number].name)) {
            Some((number, "")) => format!("no moves can bring the pieces of orbit {number} into this order and orientation"),
            Some((_, name)) => format!("no moves can bring the pieces of {name} into this order and orientation"),
            None => "each kind of pieces can be solved alone, but not all together, as when two pieces of a cube are swapped".into(),
        })
    }

    /// The solved position after any permutation of each orbit in turn, whether or not moves can make it.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) if one is no permutation of its orbit.
    pub fn arranged(&self, orbits: impl IntoIterator<Item = Permutation>) -> Result<Position<N>> {
        let shuffle = self.layout.shuffle("the position", &Vec::from_iter(orbits))?;
        Ok(Position(self.layout.shuffler.apply(&self.layout.solved, &shuffle)))
    }

    /// For each orbit, the piece in each of its slots, so that a position can be drawn.
    ///
    /// ```
    /// use state_space_search::problems::permutation::{Definition, Metric, Orbit, Permutation};
    ///
    /// let turn = Permutation::new([1, 2, 0]).twisted([0, 0, 1]);
    /// let puzzle = Definition::new([Orbit::distinct(3).orientations(2)]).with_move("A", [turn]).build(Metric::HalfTurn)?;
    /// let orbits = puzzle.pieces(&puzzle.scrambled("A")?);
    /// let seen = Vec::from_iter(orbits[0].iter().map(|piece| (piece.number, piece.orientation)));
    /// assert_eq!(seen, [(1, 0), (2, 0), (0, 1)]);
    /// # Ok::<(), state_space_search::Error>(())
    /// ```
    pub fn pieces(&self, position: &Position<N>) -> Vec<Vec<Piece>> {
        let orbits = self.layout.orbits().map(|(orbit, slots)| {
            let (bytes, stride) =
                (position.0[slots].iter().map(|&byte| usize::from(byte)), orbit.stride());
            bytes.map(|byte| Piece { number: byte % stride, orientation: byte / stride }).collect()
        });
        orbits.collect()
    }

    /// The names of `turns`, with spaces between them, as [`scrambled`](Self::scrambled) reads them. A turn
    /// that this puzzle does not have is `?`.
    pub fn notation(&self, turns: &[Turn]) -> String {
        let names = turns.iter().map(|&turn| self.turns.name(turn).unwrap_or_else(|| "?".into()));
        names.collect::<Vec<_>>().join(" ")
    }

    /// One position for all those that are the same but for a rotation of the puzzle, and so equally far
    /// from solved. It is a key for [`Hashed::by_key`](crate::Hashed::by_key).
    #[inline(always)]
    pub fn canonical(&self, position: &Position<N>) -> Position<N> {
        Position(self.symmetries.canonical(&position.0, &self.layout))
    }

    /// A [`PruningTable`] of up to `bytes` bytes, with [`canonical`](Self::canonical) as its key.
    ///
    /// # Errors
    ///
    /// Those of [`PruningTable::by_key`].
    #[allow(clippy::type_complexity, reason = "the closure's type has no name")]
    pub fn pruning_table(
        &self,
        bytes: u64,
    ) -> Result<PruningTable<&Self, HashedBy<impl Fn(&Position<N>) -> Position<N> + Clone>>> {
        PruningTable::by_key(
            self,
            bytes,
            #[inline(always)]
            |position| self.canonical(position),
        )
    }

    /// An [`OrbitTable`] of the orbit whose table is the largest that fits in `bytes` bytes. A cube's corners take 57 MiB.
    ///
    /// Whatever the memory, an orbit's pieces may have at most about a million orders, and fewer if they can be twisted
    /// in more than some thousand ways. [`OrbitTable::orbit`] tells which orbit was chosen, if any.
    pub fn orbit_table(&self, bytes: u64) -> OrbitTable<N> {
        OrbitTable::new(self, bytes)
    }

    /// How many rotations [`canonical`](Self::canonical) uses, counting the one that does nothing. They are
    /// the products of the declared ones that take the moves to each other, and equal pieces to equal pieces.
    pub fn symmetries(&self) -> usize {
        self.symmetries.count()
    }
}

impl<const N: usize> SearchProblem for PermutationPuzzle<N> {
    type State = Position<N>;
    type Move = Turn;

    #[inline(always)]
    fn successors(&self, position: &Position<N>, mut emit: impl FnMut(Turn, Position<N>)) {
        self.layout.shuffler.apply_each(
            &position.0,
            &self.turns.shuffles,
            #[inline(always)]
            |turn, bytes| emit(Turn(turn as u16), Position(bytes)),
        );
    }

    /// What the automaton rules out after one move has a replacement that is shorter or comes earlier.
    #[inline(always)]
    fn successors_pruned(
        &self,
        position: &Position<N>,
        &last: &Turn,
        mut emit: impl FnMut(Turn, Position<N>),
    ) {
        let history = self.automaton.after(0, last).unwrap_or(0);
        for (turn, shuffle) in (0..).map(Turn).zip(&self.turns.shuffles) {
            if self.automaton.after(history, turn).is_some() {
                emit(turn, Position(self.layout.shuffler.apply(&position.0, shuffle)));
            }
        }
    }

    #[inline(always)]
    fn move_automaton(&self, history: u32, &turn: &Turn) -> Option<u32> {
        self.automaton.after(history, turn)
    }

    #[inline(always)]
    fn is_goal(&self, position: &Position<N>) -> bool {
        position.0 == self.layout.solved
    }

    fn check_start(&self, start: &Position<N>) -> Result<()> {
        match self.layout.holds(&start.0) {
            true => Ok(()),
            false => Err(Error::invalid_input("this position is not one of this puzzle")),
        }
    }

    fn is_hopeless(&self, start: &Position<N>) -> bool {
        !self.invariants.allow(&start.0)
    }

    fn is_reversible(&self) -> bool {
        true
    }
}

impl<const N: usize> Weighted for PermutationPuzzle<N> {
    type Cost = u32;

    #[inline(always)]
    fn cost(&self, _: &Position<N>, _: &Turn, _: &Position<N>) -> u32 {
        1
    }

    fn least_cost(&self) -> u32 {
        1
    }
}

impl<const N: usize> Backward for PermutationPuzzle<N> {
    fn goals(&self) -> impl IntoIterator<Item = Position<N>> {
        [self.solved()]
    }
}

impl<const N: usize> RankIndex for PermutationPuzzle<N> {
    type Indexer = PositionRank<N>;

    fn rank_indexer(&self) -> Result<PositionRank<N>> {
        let new = || PositionRank::new(self.invariants.clone(), &self.turns.shuffles);
        self.rank.get_or_init(new).clone()
    }
}

/// Hashers take whole words faster than a slice.
impl<const N: usize> Hash for Position<N> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0
            .as_chunks()
            .0
            .iter()
            .for_each(|&bytes| hasher.write_u128(u128::from_le_bytes(bytes)));
    }
}

impl<const N: usize> fmt::Debug for Position<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let used = self.0.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        write!(f, "Position({:?})", &self.0[..used])
    }
}

impl<const N: usize> fmt::Debug for PermutationPuzzle<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("PermutationPuzzle");
        fields
            .field("moves", &self.turn_count())
            .field("symmetries", &self.symmetries())
            .finish_non_exhaustive()
    }
}

//! A puzzle as its author describes it.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::PermutationPuzzle;
use super::notation::split_power;
use crate::{Error, Result};

/// A byte names a slot.
pub(super) const MAX_SLOTS: usize = 256;

/// Pieces of one kind, such as a cube's corners, and as many slots that hold them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Orbit {
    /// For each slot, the piece that belongs there: numbers from 0 without gaps, equal for equal pieces.
    pub(super) pieces: Vec<usize>,
    pub(super) orientations: usize,
    /// For the first slots, their orientation in the solved position. It is 0 for the others.
    pub(super) solved_twists: Vec<usize>,
    /// What a ksolve file calls the orbit, and the piece that belongs in each slot, counted from 0.
    pub(super) name: String,
    pub(super) labels: Vec<usize>,
}

impl Orbit {
    /// This many pieces, which all differ.
    pub fn distinct(pieces: usize) -> Self {
        Self::coloured(0..pieces)
    }

    /// One piece for each colour listed, in the order of the solved position. Pieces of one colour are
    /// equal.
    pub fn coloured<T: PartialEq>(colours: impl IntoIterator<Item = T>) -> Self {
        let mut known = Vec::new();
        let number = |colour| {
            known.iter().position(|other| *other == colour).unwrap_or_else(|| {
                known.push(colour);
                known.len() - 1
            })
        };
        // One slot too many is enough for the error.
        let pieces: Vec<_> = colours.into_iter().take(MAX_SLOTS + 1).map(number).collect();
        Self {
            labels: pieces.clone(),
            pieces,
            orientations: 1,
            solved_twists: Vec::new(),
            name: String::new(),
        }
    }

    /// Lets each piece lie in its slot in this many ways, such as 3 for a cube's corners.
    ///
    /// A piece and its orientation share a byte. So up to 16 different pieces may have 8 orientations, up to 32
    /// may have 4, and up to 64 may have 2.
    #[must_use]
    pub fn orientations(self, orientations: usize) -> Self {
        Self { orientations, ..self }
    }

    /// If so, each piece has the number of its home slot.
    pub(super) fn is_distinct(&self) -> bool {
        self.pieces.iter().copied().eq(0..self.pieces.len())
    }

    /// A piece is packed as its number plus its orientation times this.
    pub(super) fn stride(&self) -> usize {
        self.pieces.iter().max().map_or(1, |last| (last + 1).next_power_of_two())
    }

    /// The sum of two packed values must fit a byte.
    pub(super) fn check(&self) -> Result<(), String> {
        let most = (128 / self.stride()).max(1);
        match self.orientations {
            _ if self.pieces.is_empty() => Err("it has no pieces".into()),
            0 => Err("a piece has at least 1 orientation, not 0".into()),
            many if many > most => Err(format!(
                "{many} orientations are not supported for {} pieces; the most is {most}",
                self.pieces.len()
            )),
            _ => Ok(()),
        }
    }
}

/// What a move does to one [`Orbit`]. The default does nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Permutation {
    pub(super) sources: Vec<usize>,
    pub(super) twists: Vec<usize>,
}

impl Permutation {
    /// Lists, for each slot, the slot whose piece moves there. Slots count from 0, and those beyond the list
    /// keep their pieces. So `[1, 2, 0]` turns the pieces `ABCD` into `BCAD`.
    pub fn new(sources: impl IntoIterator<Item = usize>) -> Self {
        Self { sources: sources.into_iter().take(MAX_SLOTS + 1).collect(), twists: Vec::new() }
    }

    /// Lists, for each slot, what is added to the orientation of the piece that moves there. It is 0 for
    /// the slots beyond the list.
    #[must_use]
    pub fn twisted(self, twists: impl IntoIterator<Item = usize>) -> Self {
        Self { twists: twists.into_iter().take(MAX_SLOTS + 1).collect(), ..self }
    }

    /// The messages count slots from `first`.
    pub(super) fn check(&self, orbit: &Orbit, first: usize) -> Result<(), String> {
        let (Self { sources, twists }, slots) = (self, orbit.pieces.len());
        if sources.len().max(twists.len()) > slots {
            return Err(format!("it lists more than the orbit's {slots} slots"));
        }
        if let Some(slot) = (0..sources.len()).find(|slot| !sources.contains(slot)) {
            return Err(format!("it is no permutation, since {} is missing", slot + first));
        }
        match twists.iter().find(|&&twist| twist >= orbit.orientations) {
            Some(twist) => {
                Err(format!("the orientation {twist} is not below {}", orbit.orientations))
            }
            None => Ok(()),
        }
    }
}

/// Which powers of a move count as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// All of them: on a cube, `R`, `R2` and `R'`.
    HalfTurn,
    /// Only the move and its inverse: `R` and `R'`.
    QuarterTurn,
}

/// The pieces and moves of a puzzle.
///
/// It can be parsed from the text of a [ksolve file](crate::manual::puzzles#ksolve-files), as twsearch reads it.
/// There, a move named `x`, `y`, `z`, or in capitals with a final `v`, is a
/// [rotation](Self::with_rotation). For a `.def` file, use [`from_ksolve_plus`](Self::from_ksolve_plus).
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Definition {
    pub(super) orbits: Vec<Orbit>,
    pub(super) generators: Vec<Generator>,
    /// Each name, and the moves that it stands for.
    pub(super) aliases: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Generator {
    pub name: String,
    /// For the first orbits. It leaves the others alone.
    pub permutations: Vec<Permutation>,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Each of these powers of it is searched as a move. With none, only scrambles may use it.
    Move {
        strides: Vec<i64>,
    },
    Rotation,
}

impl Role {
    pub fn searched() -> Self {
        Self::Move { strides: alloc::vec![1] }
    }
}

impl Definition {
    /// A puzzle of these orbits, as yet without moves. They may have up to 256 slots in all.
    pub fn new(orbits: impl IntoIterator<Item = Orbit>) -> Self {
        Self { orbits: orbits.into_iter().collect(), generators: Vec::new(), aliases: Vec::new() }
    }

    /// Adds a move, with what it does to each orbit in turn. Its inverse and its powers come with it.
    pub fn with_move(
        self,
        name: impl Into<String>,
        orbits: impl IntoIterator<Item = Permutation>,
    ) -> Self {
        self.with(name.into(), orbits.into_iter().collect(), Role::searched())
    }

    /// Adds a rotation of the whole puzzle. It is not searched, but gives the symmetry of
    /// [`PermutationPuzzle::canonical`]. A few rotations are enough, since their products come with them.
    pub fn with_rotation(
        self,
        name: impl Into<String>,
        orbits: impl IntoIterator<Item = Permutation>,
    ) -> Self {
        self.with(name.into(), orbits.into_iter().collect(), Role::Rotation)
    }

    /// Gives a name to some moves and rotations, which scrambles can then use. It is not searched. On a cube,
    /// `with_alias("Rw", "L x")` adds a wide move. `moves` is read as a [scramble](PermutationPuzzle::scrambled), and
    /// may use earlier aliases.
    pub fn with_alias(mut self, name: impl Into<String>, moves: impl Into<String>) -> Self {
        self.aliases.push((name.into(), moves.into()));
        self
    }

    fn with(mut self, name: String, permutations: Vec<Permutation>, role: Role) -> Self {
        self.generators.push(Generator { name, permutations, role });
        self
    }

    /// Searches with these moves alone. A name may have a power, as `R2` has, and that is then the move. A scramble
    /// may still use the others.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for a name that is not a move's.
    pub fn only(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let (mut known, mut searched) = (Vec::new(), Vec::new());
        for Generator { name, role, .. } in &mut self.generators {
            if let Role::Move { strides } = role {
                strides.clear();
                known.push(&**name);
                searched.push(strides);
            }
        }
        for name in names {
            let Some((at, exponent)) = split_power(name.as_ref(), known.iter().copied()) else {
                if let Some((alias, moves)) =
                    self.aliases.iter().find(|alias| alias.0 == name.as_ref())
                {
                    return Err(Error::invalid_input(format!(
                        "{alias} stands for {moves}, so only a scramble can use it"
                    )));
                }
                return Err(unknown_move(name.as_ref(), known.into_iter()));
            };
            // A move comes with its inverse.
            if !searched[at].contains(&exponent.abs()) {
                searched[at].push(exponent.abs());
            }
        }
        Ok(self)
    }

    /// The slots of all orbits together.
    pub fn slots(&self) -> usize {
        self.orbits.iter().map(|orbit| orbit.pieces.len()).sum()
    }

    /// The puzzle, if it has up to 32 [`slots`](Self::slots).
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for a move that is no permutation of its orbits, a
    /// name that two moves share, over 1,024 moves, or a size that is not supported.
    pub fn build(&self, metric: Metric) -> Result<PermutationPuzzle> {
        self.build_wide(metric)
    }

    /// The puzzle, with positions of `N` bytes: a multiple of 32, up to 256, that is at least the number of slots.
    ///
    /// # Errors
    ///
    /// Those of [`build`](Self::build).
    pub fn build_wide<const N: usize>(&self, metric: Metric) -> Result<PermutationPuzzle<N>> {
        PermutationPuzzle::new(self, metric)
    }
}

pub(super) fn unknown_move<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let (name, known) = (format!("{name:.40}"), known.collect::<Vec<_>>().join(" "));
    Error::invalid_input(match &*known {
        "" => format!("there is no move {name:?}, nor any other"),
        _ => format!("there is no move {name:?}; the moves are {known}"),
    })
}

//! Reading definitions and positions in the ksolve format.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt::Display;
use core::iter::Peekable;
use core::str::FromStr;

use super::definition::{Generator, MAX_SLOTS, Role};
use super::turns::{MAX_TURNS, too_many_moves};
use super::{Definition, Orbit, Permutation};
use crate::{Error, Result};

/// A line that is not empty once its comment is gone.
struct Line<'a> {
    /// A block that has been cut out of its file has no line numbers.
    number: Option<usize>,
    words: Vec<&'a str>,
}

impl Line<'_> {
    fn error(&self, message: impl Display) -> Error {
        Error::invalid_input(match self.number {
            Some(number) => format!("line {number}: {message}"),
            None => format!("{message}"),
        })
    }

    fn number(&self, word: &str) -> Result<usize> {
        word.parse().map_err(|_| match word {
            "?" => self.error("`?`, an orientation that does not matter, is not supported"),
            _ => self.error(format_args!("{word:?} is not a number that fits here")),
        })
    }

    /// The whole line, as one number for each slot of a set.
    fn numbers(&self, context: &str, slots: usize) -> Result<Vec<usize>> {
        let numbers =
            self.words.iter().map(|word| self.number(word)).collect::<Result<Vec<_>>>()?;
        if numbers.len() != slots {
            return Err(
                self.error(format_args!("{context} needs {slots} numbers, not {}", numbers.len()))
            );
        }
        Ok(numbers)
    }
}

/// What a block says about one set: its pieces, and then their orientations, which are 0 if not given.
struct Entry<'a> {
    set: usize,
    line: Line<'a>,
    context: String,
    /// The file counts the pieces from `first`, and these count from 0.
    first: usize,
    pieces: Vec<usize>,
    twists: Vec<usize>,
}

impl Entry<'_> {
    fn check(&self, permutation: &Permutation, orbit: &Orbit) -> Result<()> {
        permutation
            .check(orbit, self.first)
            .map_err(|why| self.line.error(format_args!("{}: {why}", self.context)))
    }
}

struct Reader<'a, I: Iterator<Item = Line<'a>>> {
    lines: Peekable<I>,
    definition: Definition,
    is_solved: bool,
    /// Which names of moves mean rotations.
    is_rotation: fn(&str) -> bool,
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text.trim_start_matches('\u{FEFF}').lines().flat_map(|line| line.split('\r'));
    let lines = (1..).zip(lines).map(|(number, line)| {
        let code = line.split_once('#').map_or(line, |(code, _)| code);
        Line { number: Some(number), words: code.split_whitespace().collect() }
    });
    lines.filter(|line| !line.words.is_empty())
}

impl FromStr for Definition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read_definition(text, is_rotation)
    }
}

impl Definition {
    /// Parses a `.def` file of the ksolve+ program. That format has no rotations, so `x` is a move like any other.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput), with the line and the cause.
    pub fn from_ksolve_plus(text: &str) -> Result<Self> {
        read_definition(text, |_| false)
    }
}

fn read_definition(text: &str, is_rotation: fn(&str) -> bool) -> Result<Definition> {
    let (lines, definition) = (lines(text).peekable(), Definition::new([]));
    let mut reader = Reader { lines, definition, is_solved: false, is_rotation };
    while let Some(line) = reader.lines.next() {
        reader.command(&line)?;
    }
    if reader.definition.generators.iter().all(|it| it.role == Role::Rotation) {
        return Err(Error::invalid_input("the definition has no `Move` that can be searched"));
    }
    Ok(reader.definition)
}

/// For each of `orbits`, the permutation that takes it from solved to the position in `text`, which is one block.
pub(super) fn read_position(text: &str, orbits: &[Orbit]) -> Result<Vec<Permutation>> {
    let mut lines = lines(text).map(|line| Line { number: None, ..line }).peekable();
    let head = lines
        .next()
        .filter(|head| ["Scramble", "ScrambleState", "StartState"].contains(&head.words[0]));
    let head = head.ok_or_else(|| {
        Error::invalid_input("a position begins with `Scramble` or `ScrambleState`")
    })?;
    let mut permutations = vec![Permutation::default(); orbits.len()];
    for entry in block(&head, &mut lines, orbits)? {
        let orbit = &orbits[entry.set];
        entry.check(&Permutation::default().twisted(entry.twists.clone()), orbit)?;
        let (mut unused, permutation) =
            (Vec::from_iter(0..orbit.labels.len()), &mut permutations[entry.set]);
        for (&piece, twist) in entry.pieces.iter().zip(&entry.twists) {
            let Some(at) = unused.iter().position(|&slot| orbit.labels[slot] == piece) else {
                let (context, piece) = (&entry.context, piece.wrapping_add(entry.first));
                return Err(head.error(format_args!(
                    "{context} has piece {piece} more often than the solved position has; this block counts pieces from {}", entry.first
                )));
            };
            let source = unused.remove(at);
            let solved_twist = orbit.solved_twists.get(source).unwrap_or(&0);
            permutation.sources.push(source);
            permutation
                .twists
                .push((twist + orbit.orientations - solved_twist) % orbit.orientations);
        }
    }
    lines.next().map_or(Ok(permutations), |_| {
        Err(head.error("the text goes on after the position's `End`"))
    })
}

impl<'a, I: Iterator<Item = Line<'a>>> Reader<'a, I> {
    fn command(&mut self, line: &Line<'a>) -> Result<()> {
        match line.words[..] {
            ["Name", ..] => Ok(()),
            ["Set", name, slots, orientations] => {
                self.set(line, name, line.number(slots)?, line.number(orientations)?)
            }
            ["Solved" | "StartState"] if self.is_solved => Err(line.error("a second solved position is not supported")),
            ["Solved" | "StartState"] => self.solved(line),
            ["Move" | "MoveTransformation", name] => self.generator(line, name),
            ["Set", ..] => {
                Err(line
                    .error("`Set` takes a name, a number of pieces and a number of orientations"))
            }
            [command @ ("Solved" | "StartState"), ..] => Err(line.error(format_args!("`{command}` stands alone on its line"))),
            [command @ ("Move" | "MoveTransformation"), ..] => Err(line.error(format_args!("`{command}` takes one name"))),
            _ => Err(line.error(format_args!(
                "the command {:?} is not supported; only Name, Set, Solved, StartState, Move and MoveTransformation are",
                line.words[0]
            ))),
        }
    }

    fn set(&mut self, line: &Line, name: &str, slots: usize, orientations: usize) -> Result<()> {
        let total = self.definition.slots().saturating_add(slots);
        if total > MAX_SLOTS {
            return Err(line.error(format_args!(
                "set {name} makes {total} pieces, and over {MAX_SLOTS} are not supported"
            )));
        }
        if self.definition.orbits.iter().any(|orbit| orbit.name == name) {
            return Err(line.error(format_args!("there is already a set {name}")));
        }
        let orbit =
            Orbit { name: name.into(), ..Orbit::distinct(slots).orientations(orientations) };
        orbit.check().map_err(|why| line.error(format_args!("set {name}: {why}")))?;
        self.definition.orbits.push(orbit);
        Ok(())
    }

    fn solved(&mut self, line: &Line) -> Result<()> {
        self.is_solved = true;
        for entry in block(line, &mut self.lines, &self.definition.orbits)? {
            let orbit = &mut self.definition.orbits[entry.set];
            entry.check(&Permutation::default().twisted(entry.twists.clone()), orbit)?;
            orbit.pieces = Orbit::coloured(&entry.pieces).pieces;
            (orbit.labels, orbit.solved_twists) = (entry.pieces, entry.twists);
        }
        Ok(())
    }

    fn generator(&mut self, line: &Line, name: &str) -> Result<()> {
        let Definition { orbits, generators, .. } = &mut self.definition;
        if generators.len() == MAX_TURNS {
            return Err(line.error(too_many_moves()));
        }
        if generators.iter().any(|it| it.name == name) {
            return Err(line.error(format_args!("there is already a move {name}")));
        }
        let mut permutations = vec![Permutation::default(); orbits.len()];
        for entry in block(line, &mut self.lines, orbits)? {
            let mut permutation =
                Permutation::new(entry.pieces.clone()).twisted(entry.twists.clone());
            entry.check(&permutation, &orbits[entry.set])?;
            // This command lists a twist under the slot that its piece leaves.
            if line.words[0] == "Move" {
                permutation.twists =
                    entry.pieces.iter().map(|&source| entry.twists[source]).collect();
            }
            permutations[entry.set] = permutation;
        }
        let role = if (self.is_rotation)(name) { Role::Rotation } else { Role::searched() };
        generators.push(Generator { name: name.into(), permutations, role });
        Ok(())
    }
}

/// The entries after `head`, up to `End`.
fn block<'a>(
    head: &Line,
    lines: &mut Peekable<impl Iterator<Item = Line<'a>>>,
    orbits: &[Orbit],
) -> Result<Vec<Entry<'a>>> {
    let (title, mut entries) = (head.words.join(" "), Vec::<Entry>::new());
    let first = usize::from(["Solved", "Move", "Scramble"].contains(&head.words[0]));
    let set_of = |line: &Line| orbits.iter().position(|orbit| line.words == [&*orbit.name]);
    let unended = || head.error(format_args!("`{title}` has no `End`"));
    loop {
        let line = lines.next().ok_or_else(unended)?;
        let Some(set) = set_of(&line) else {
            return match &line.words[..] {
                ["End"] => Ok(entries),
                words => Err(line.error(format_args!(
                    "`{title}` goes on with {:?}, which is neither the name of a set nor `End`",
                    words.join(" ")
                ))),
            };
        };
        let (context, slots) =
            (format!("set {} of `{title}`", orbits[set].name), orbits[set].pieces.len());
        if entries.iter().any(|entry| entry.set == set) {
            return Err(line.error(format_args!("{context} is given twice")));
        }
        let line = lines.next().ok_or_else(unended)?;
        let pieces =
            line.numbers(&context, slots)?.iter().map(|piece| piece.wrapping_sub(first)).collect();
        let twists = lines
            .next_if(|line| {
                !line.words[0].starts_with(char::is_alphabetic) && set_of(line).is_none()
            })
            .map_or(Ok(vec![0; slots]), |line| line.numbers(&context, slots))?;
        entries.push(Entry { set, line, context, first, pieces, twists });
    }
}

fn is_rotation(name: &str) -> bool {
    let is_axis =
        |axis: &str| !axis.is_empty() && axis.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    matches!(name.strip_suffix(['2', '\'']).unwrap_or(name), "x" | "y" | "z")
        || name.strip_suffix('v').is_some_and(is_axis)
}

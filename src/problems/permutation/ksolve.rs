//! Reading a definition in the ksolve format.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt::Display;
use core::iter::Peekable;
use core::str::FromStr;

use super::definition::{Generator, MAX_SLOTS, Role};
use super::{Definition, Orbit, Permutation};
use crate::{Error, Result};

/// A line that is not empty once its comment is gone.
struct Line<'a> {
    number: usize,
    words: Vec<&'a str>,
}

impl Line<'_> {
    fn error(&self, message: impl Display) -> Error {
        Error::invalid_input(format!("line {}: {message}", self.number))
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
    pieces: Vec<usize>,
    twists: Vec<usize>,
}

struct Reader<'a, I: Iterator<Item = Line<'a>>> {
    lines: Peekable<I>,
    sets: Vec<&'a str>,
    definition: Definition,
    is_solved: bool,
}

impl FromStr for Definition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lines = text.trim_start_matches('\u{FEFF}').lines().flat_map(|line| line.split('\r'));
        let lines = (1..).zip(lines).map(|(number, line)| {
            let code = line.split_once('#').map_or(line, |(code, _)| code);
            Line { number, words: code.split_whitespace().collect() }
        });
        let lines = lines.filter(|line| !line.words.is_empty()).peekable();
        let mut reader =
            Reader { lines, sets: Vec::new(), definition: Self::new([]), is_solved: false };
        while let Some(line) = reader.lines.next() {
            reader.command(&line)?;
        }
        if !reader.definition.generators.iter().any(|it| it.role == Role::Move) {
            return Err(Error::invalid_input("the definition has no `Move` that can be searched"));
        }
        Ok(reader.definition)
    }
}

impl<'a, I: Iterator<Item = Line<'a>>> Reader<'a, I> {
    fn command(&mut self, line: &Line<'a>) -> Result<()> {
        match line.words[..] {
            ["Name", ..] => Ok(()),
            ["Set", name, slots, orientations] => {
                self.set(line, name, line.number(slots)?, line.number(orientations)?)
            }
            ["Solved"] if self.is_solved => Err(line.error("a second `Solved` is not supported")),
            ["Solved"] => self.solved(line),
            ["Move", name] => self.generator(line, name),
            ["Set", ..] => {
                Err(line
                    .error("`Set` takes a name, a number of pieces and a number of orientations"))
            }
            ["Solved", ..] => Err(line.error("`Solved` stands alone on its line")),
            ["Move", ..] => Err(line.error("`Move` takes one name")),
            _ => Err(line.error(format_args!(
                "the command {:?} is not supported; only Name, Set, Solved and Move are",
                line.words[0]
            ))),
        }
    }

    fn set(&mut self, line: &Line, name: &'a str, slots: usize, orientations: usize) -> Result<()> {
        let total = self.definition.slots().saturating_add(slots);
        if total > MAX_SLOTS {
            return Err(line.error(format_args!(
                "set {name} makes {total} pieces, and over {MAX_SLOTS} are not supported"
            )));
        }
        if self.sets.contains(&name) {
            return Err(line.error(format_args!("there is already a set {name}")));
        }
        let orbit = Orbit::distinct(slots).orientations(orientations);
        orbit.check().map_err(|why| line.error(format_args!("set {name}: {why}")))?;
        self.sets.push(name);
        self.definition.orbits.push(orbit);
        Ok(())
    }

    fn solved(&mut self, line: &Line) -> Result<()> {
        self.is_solved = true;
        for Entry { set, line, context, pieces, twists } in self.block(line)? {
            let orbit = &mut self.definition.orbits[set];
            let only_twists = Permutation::default().twisted(twists.clone());
            only_twists
                .check(orbit, 1)
                .map_err(|why| line.error(format_args!("{context}: {why}")))?;
            *orbit = Orbit {
                solved_twists: twists,
                ..Orbit::coloured(pieces).orientations(orbit.orientations)
            };
        }
        Ok(())
    }

    fn generator(&mut self, line: &Line, name: &str) -> Result<()> {
        if self.definition.generators.iter().any(|it| it.name == name) {
            return Err(line.error(format_args!("there is already a move {name}")));
        }
        let mut permutations = vec![Permutation::default(); self.sets.len()];
        for Entry { set, line, context, pieces, twists } in self.block(line)? {
            let by_piece =
                Permutation::new(pieces.iter().map(|piece| piece.wrapping_sub(1))).twisted(twists);
            let orbit = &self.definition.orbits[set];
            by_piece.check(orbit, 1).map_err(|why| line.error(format_args!("{context}: {why}")))?;
            // The file lists a twist under the slot that its piece leaves.
            let twists = by_piece.sources.iter().map(|&source| by_piece.twists[source]).collect();
            permutations[set] = Permutation { twists, ..by_piece };
        }
        let role = if is_rotation(name) { Role::Rotation } else { Role::Move };
        self.definition.generators.push(Generator { name: name.into(), permutations, role });
        Ok(())
    }

    /// The entries after `head`, up to `End`.
    fn block(&mut self, head: &Line) -> Result<Vec<Entry<'a>>> {
        let (title, mut entries) = (head.words.join(" "), Vec::<Entry>::new());
        let unended = || head.error(format_args!("`{title}` has no `End`"));
        loop {
            let line = self.lines.next().ok_or_else(unended)?;
            let Some(set) = self.sets.iter().position(|&set| line.words == [set]) else {
                return match &line.words[..] {
                    ["End"] => Ok(entries),
                    words => Err(line.error(format_args!(
                        "`{title}` goes on with {:?}, which is neither the name of a set nor `End`",
                        words.join(" ")
                    ))),
                };
            };
            let context = format!("set {} of `{title}`", self.sets[set]);
            if entries.iter().any(|entry| entry.set == set) {
                return Err(line.error(format_args!("{context} is given twice")));
            }
            let (line, slots) =
                (self.lines.next().ok_or_else(unended)?, self.definition.orbits[set].pieces.len());
            let pieces = line.numbers(&context, slots)?;
            let is_twists = |line: &Line| {
                !line.words[0].starts_with(char::is_alphabetic)
                    && !self.sets.iter().any(|&set| line.words == [set])
            };
            let twists = self
                .lines
                .next_if(is_twists)
                .map_or(Ok(vec![0; slots]), |line| line.numbers(&context, slots))?;
            entries.push(Entry { set, line, context, pieces, twists });
        }
    }
}

fn is_rotation(name: &str) -> bool {
    let is_axis =
        |axis: &str| !axis.is_empty() && axis.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    matches!(name.strip_suffix(['2', '\'']).unwrap_or(name), "x" | "y" | "z")
        || name.strip_suffix('v').is_some_and(is_axis)
}

//! Reading a scramble as cubers type it.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::definition::unknown_move;
use super::shuffle::{Shuffle, Shuffler};
use crate::{Error, Result};

/// No scramble has brackets this deep.
const MAX_NESTING: usize = 100;

/// Word processors and keyboards have their own forms of the prime.
const PRIMES: [char; 6] = ['\'', '’', '′', '‘', '`', '´'];

/// A spreadsheet puts the last two around and between its cells.
const PUNCTUATION: [char; 8] = ['(', ')', '[', ']', ':', ',', ';', '"'];

/// What some moves and rotations do.
#[derive(Clone, Copy)]
pub(super) struct Effect<const N: usize> {
    pub whole: Shuffle<N>,
    /// What the rotations among them do alone.
    pub rotation: Shuffle<N>,
}

/// The names that a scramble may use.
#[derive(Clone)]
pub(super) struct Notation<const N: usize> {
    names: Vec<(String, Effect<N>)>,
    shuffler: Shuffler<N>,
}

/// The moves so far within a pair of brackets, or outside all.
struct Group<const N: usize> {
    closer: Option<char>,
    /// The comma or colon of a commutator or a conjugate, and the moves before it.
    left: Option<(char, Effect<N>)>,
    moves: Effect<N>,
}

impl<const N: usize> Effect<N> {
    fn none() -> Self {
        Self { whole: Shuffle::identity(), rotation: Shuffle::identity() }
    }
}

impl<const N: usize> Notation<N> {
    pub fn new(shuffler: &Shuffler<N>) -> Self {
        Self { names: Vec::new(), shuffler: shuffler.clone() }
    }

    pub fn add(&mut self, name: &str, effect: Effect<N>) -> Result<()> {
        if name.is_empty() || name.contains(char::is_whitespace) {
            return Err(Error::invalid_input(format!(
                "the name of a move must be one word, not {name:?}"
            )));
        }
        if self.names.iter().any(|(other, _)| other == name) {
            return Err(Error::invalid_input(format!("there are two moves named {name}")));
        }
        self.names.push((name.into(), effect));
        Ok(())
    }

    /// The effect of a word such as `R`, `R2` or `R2'`. The longest name that fits counts.
    pub fn single_move(&self, word: &str) -> Option<Effect<N>> {
        let (at, exponent) = split_power(word, self.names.iter().map(|(name, _)| &**name))?;
        Some(self.power(&self.names[at].1, exponent))
    }

    /// The effect of a whole scramble.
    pub fn read(&self, text: &str) -> Result<Effect<N>> {
        let mut groups = vec![Group { closer: None, left: None, moves: Effect::none() }];
        for line in text.split(['\n', '\r']) {
            for word in line.split_whitespace() {
                // The name of a move may have any marks in it.
                if let Some(effect) = self.single_move(word) {
                    self.append(&mut groups, &effect);
                    continue;
                }
                let comment = word.find("//").into_iter().chain(word.find('#')).min();
                self.read_marked(&word[..comment.unwrap_or(word.len())], &mut groups)?;
                if comment.is_some() {
                    break;
                }
            }
        }
        match groups[groups.len() - 1] {
            Group { closer: Some(closer), .. } => {
                Err(Error::invalid_input(format!("the scramble lacks a closing {closer}")))
            }
            Group { moves, .. } => Ok(moves),
        }
    }

    /// Reads a word that may hold several moves and punctuation.
    fn read_marked(&self, mut word: &str, groups: &mut Vec<Group<N>>) -> Result<()> {
        let invalid = |message: String| Err(Error::invalid_input(message));
        loop {
            let (moves, rest) = word.split_at(word.find(PUNCTUATION).unwrap_or(word.len()));
            self.append(groups, &self.joined_moves(moves)?);
            let Some(mark) = rest.chars().next() else { return Ok(()) };
            word = &rest[1..];
            let depth = groups.len() - 1;
            let group = &mut groups[depth];
            match mark {
                '(' | '[' if depth == MAX_NESTING => {
                    return invalid(format!("the scramble has brackets over {MAX_NESTING} deep"));
                }
                '[' if matches!(word.as_bytes(), [b'a'..=b'z', b']', ..]) => {
                    return invalid(format!(
                        "[{word:.2} could be a move or a rotation; write it without brackets, or as x, y or z"
                    ));
                }
                '"' if depth > 0 => {
                    return invalid("the scramble is a list; give one scramble at a time".into());
                }
                ')' | ']' if matches!(word.as_bytes(), [b'x', b'0'..=b'9', ..]) => {
                    return invalid(format!(
                        "{mark}{word:.2} could be a repetition or a rotation; leave out the x, or put a space before it"
                    ));
                }
                '(' | '[' => {
                    let closer = Some(if mark == '(' { ')' } else { ']' });
                    groups.push(Group { closer, left: None, moves: Effect::none() });
                }
                ',' | ':' if group.closer == Some(']') && group.left.is_none() => {
                    group.left = Some((mark, core::mem::replace(&mut group.moves, Effect::none())));
                }
                ',' | ':' if mark == ':' || group.closer == Some(']') => {
                    return invalid(format!(
                        "the scramble has a stray {mark:?}; a commutator is [A, B], and a conjugate [A: B]"
                    ));
                }
                ')' | ']' if group.closer == Some(mark) => {
                    word = word.strip_prefix('*').unwrap_or(word);
                    let (len, exponent) = exponents(word).last().unwrap_or((0, 1));
                    let effect = self.power(&self.total(group), exponent);
                    word = &word[len..];
                    groups.pop();
                    self.append(groups, &effect);
                }
                ')' | ']' => {
                    return invalid(format!("the scramble has a {mark} that closes nothing"));
                }
                _ => {}
            }
        }
    }

    /// The effect of moves with nothing between them, such as `RUR'U'`. They must have only one reading.
    fn joined_moves(&self, word: &str) -> Result<Effect<N>> {
        if let Some(effect) = self.single_move(word) {
            return Ok(effect);
        }
        let first_moves = |at: usize| {
            let rest = word.get(at..).unwrap_or("");
            let named = self.names.iter().filter(move |(name, _)| rest.starts_with(name));
            named.flat_map(move |(name, effect)| {
                exponents(&rest[name.len()..])
                    .map(move |(len, exponent)| (at + name.len() + len, effect, exponent))
            })
        };
        // For each place in the word, the readings of the rest, counted up to 2.
        let mut readings = vec![0usize; word.len() + 1];
        readings[word.len()] = 1;
        for at in (0..word.len()).rev() {
            readings[at] = first_moves(at).map(|(end, _, _)| readings[end]).sum::<usize>().min(2);
        }
        match readings[0] {
            0 => return Err(unknown_move(word, self.names.iter().map(|(name, _)| &**name))),
            1 => {}
            _ => {
                let message = format!(
                    "{word:.40} can be read as moves in more than one way; put spaces between them"
                );
                return Err(Error::invalid_input(message));
            }
        }
        let (mut at, mut total) = (0, Effect::none());
        while let Some((end, effect, exponent)) =
            first_moves(at).find(|&(end, _, _)| readings[end] > 0)
        {
            (at, total) = (end, self.product(&total, &self.power(effect, exponent)));
        }
        Ok(total)
    }

    /// `[A: B]` is A, B and A undone. `[A, B]` then also undoes B.
    fn total(&self, Group { left, moves: second, .. }: &Group<N>) -> Effect<N> {
        let Some((mark, first)) = left else { return *second };
        let conjugate = self.product(&self.product(first, second), &self.power(first, -1));
        if *mark == ':' { conjugate } else { self.product(&conjugate, &self.power(second, -1)) }
    }

    /// Adds `effect` to the innermost group.
    fn append(&self, groups: &mut [Group<N>], effect: &Effect<N>) {
        let moves = &mut groups[groups.len() - 1].moves;
        *moves = self.product(moves, effect);
    }

    fn product(&self, first: &Effect<N>, second: &Effect<N>) -> Effect<N> {
        Effect {
            whole: self.shuffler.product(&first.whole, &second.whole),
            rotation: self.shuffler.product(&first.rotation, &second.rotation),
        }
    }

    fn power(&self, effect: &Effect<N>, exponent: i64) -> Effect<N> {
        let [whole, rotation] =
            [effect.whole, effect.rotation].map(|it| self.shuffler.signed_power(&it, exponent));
        Effect { whole, rotation }
    }
}

/// The place among `names` of the longest one that `word` is a power of, and the exponent.
pub(super) fn split_power<'a>(
    word: &str,
    names: impl Iterator<Item = &'a str>,
) -> Option<(usize, i64)> {
    let readings = names.enumerate().filter_map(|(at, name)| {
        let suffix = word.strip_prefix(name)?;
        exponents(suffix)
            .find(|&(len, _)| len == suffix.len())
            .map(|(_, exponent)| (name.len(), at, exponent))
    });
    readings.max().map(|(_, at, exponent)| (at, exponent))
}

/// Each start of `text` that is an exponent, shortest first, as its length and its value. An exponent is a number,
/// or a prime, or a number and a prime, or nothing.
fn exponents(text: &str) -> impl Iterator<Item = (usize, i64)> {
    let number = |len: usize| match text.get(..len)? {
        "" => Some((len, 1)),
        digits if digits.starts_with('+') => None,
        digits => digits.parse::<u32>().ok().map(|times| (len, i64::from(times))),
    };
    // A `u32` has at most ten digits.
    (0..=10).map_while(number).flat_map(|(len, times)| {
        let prime = text[len..].chars().next().filter(|mark| PRIMES.contains(mark));
        core::iter::once((len, times)).chain(prime.map(|prime| (len + prime.len_utf8(), -times)))
    })
}

//! The scrambles of a twisty puzzle: one a line, or in the blocks of a ksolve scramble file.

use state_space_search::Result;

use super::text::{self, refuse};

/// The limit on a block.
const MAX_BYTES: usize = 1 << 20;

/// A question for the solver.
pub enum Scramble {
    Moves(String),
    /// A whole block that lists the pieces.
    Position(String),
}

fn first_word(line: &str) -> &str {
    text::words(text::without_comment(line)).next().unwrap_or_default()
}

/// A block begins with its kind and at most a name.
fn begins_block(line: &str) -> bool {
    ["Scramble", "ScrambleState", "StartState", "ScrambleAlg"].contains(&first_word(line))
        && text::words(text::without_comment(line)).count() <= 2
}

/// The scrambles in `lines`, each with the number of its first line.
pub fn scrambles(
    lines: impl Iterator<Item = (usize, Result<String>)>,
) -> impl Iterator<Item = (usize, Result<Scramble>)> {
    let mut lines = lines.peekable();
    std::iter::from_fn(move || {
        let (number, head) = match lines.next()? {
            (number, Ok(head)) if begins_block(&head) => (number, head),
            (number, line) => return Some((number, line.map(Scramble::Moves))),
        };
        // After a fault the rest of the block is passed over, so that the block still gets one answer.
        let mut body = Ok(String::new());
        loop {
            match lines.next_if(|(_, line)| !line.as_ref().is_ok_and(|line| begins_block(line))) {
                None => return Some((number, refuse(format!("`{head:.40}` has no `End`")))),
                Some((_, Ok(line))) if first_word(&line) == "End" => break,
                Some((_, line)) => {
                    body = body.and_then(|body| match body + &line? + "\n" {
                        body if body.len() > MAX_BYTES => refuse("the block is over 1 MiB"),
                        body => Ok(body),
                    });
                }
            }
        }
        let scramble = |body| match first_word(&head) {
            "ScrambleAlg" => Scramble::Moves(body),
            _ => Scramble::Position(format!("{head}\n{body}End")),
        };
        Some((number, body.map(scramble)))
    })
}

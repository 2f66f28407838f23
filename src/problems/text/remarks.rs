//! The lines that are about a board, and not of it: titles, comments and frames.

/// Whether the word is what a programming language prints for no value.
#[inline]
pub fn is_null(word: &str) -> bool {
    ["none", "null", "nil", "nan"].iter().any(|null| word.eq_ignore_ascii_case(null))
}

/// The characters that cells of either puzzle are written in.
#[inline]
pub fn is_cell_character(c: char) -> bool {
    c.is_ascii_digit() || c == '*' || c == '.'
}

/// Whether most of the line's words are cells, as in `oops,0,3`.
#[inline]
pub fn is_mostly_cells(line: &str) -> bool {
    let words = line.split(|c| " \t,;[]|\"".contains(c)).filter(|word| !word.is_empty());
    let is_cell =
        |word: &&str| is_null(word) || word.chars().all(|c| is_cell_character(c) || c == '/');
    words.clone().filter(is_cell).count() * 2 > words.count()
}

/// `#` begins a comment, except in rows such as `#..#` and a spreadsheet's `#N/A,0,3`.
#[inline]
pub fn without_comment(line: &str) -> &str {
    let Some((before, after)) = line.split_once('#') else { return line };
    let is_drawing = after.chars().all(|c| "#.* ".contains(c)) && line.contains(['.', '*']);
    let is_attached = before.ends_with(['.', '*']);
    let is_cell = after.starts_with(|c: char| c.is_ascii_uppercase()) && is_mostly_cells(line);
    if is_drawing || is_attached || is_cell { line } else { before }
}

/// Words rather than cells.
#[inline]
pub fn is_title(line: &str) -> bool {
    let count = |test: fn(char) -> bool| line.chars().filter(|&c| test(c)).count();
    let mut letters = line.chars().filter(|c| c.is_alphabetic() && !matches!(c, 'x' | 'X'));
    let has_two_letters = letters.next().is_some_and(|first| letters.any(|c| c != first));
    let has_word = line.split(|c: char| !c.is_alphabetic()).any(|word| word.len() >= 3);
    let letters = count(char::is_alphabetic);
    has_two_letters
        && !is_mostly_cells(line)
        && letters > count(|c| matches!(c, '*' | '.'))
        && (has_word || letters > count(|c| c.is_ascii_digit()))
}

/// A line of a frame, such as `+---+` or Markdown's `|:-:|`. One dash alone may be a cell.
#[inline]
pub fn is_rule(line: &str) -> bool {
    line.chars().all(|c| "+-=_:| \t".contains(c))
        && line.matches(['-', '=', '_', '+']).count() > 1
        && line.trim() != "__"
}

/// The ASCII for a box-drawing character, and any other character as it is.
#[inline]
pub fn plain_frame(c: char) -> char {
    match c {
        '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' => '|',
        '\u{2500}'..='\u{257F}' => '-',
        _ => c,
    }
}

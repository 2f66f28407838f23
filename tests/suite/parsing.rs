//! Boards as people write them.

use proptest::prelude::*;
use state_space_search::problems::Shape;
use state_space_search::problems::pieces::PieceBoard;
use state_space_search::problems::sliding::SlidingBoard;
use state_space_search::{Error, ErrorKind};

use crate::support::seeded;

/// A text as editors, shells and web pages hand it over.
fn disguises(text: &str) -> Vec<Vec<u8>> {
    let wide = |c: char| {
        if c.is_ascii_digit() { char::from_u32(u32::from(c) + 0xFEE0).unwrap() } else { c }
    };
    let plain = [
        text.to_string(),
        format!("\u{FEFF}{}\r\n", text.replace('\n', "\r\n")),
        format!("\n\n    {}\n\n", text.replace('\n', " \n\n    ")),
        format!("\t{}\n", text.replace('\n', "\n\t")),
        format!("Puzzle 12, from page 3\n# 1 of 2\n{text} # the last row"),
        text.replace(' ', "\u{A0}").replace("...", "…"),
        text.chars().map(wide).collect(),
    ];
    plain.map(String::into_bytes).into()
}

#[test]
fn every_form_of_a_sliding_board_is_read() {
    let expected =
        SlidingBoard::new(Shape::new(3, 3).unwrap(), &[1, 0, 3, 4, 2, 5, 7, 8, 6]).unwrap();
    let forms = [
        "1 0 3\n4 2 5\n7 8 6",
        "1 0 3/4 2 5/7 8 6",
        "1 0 3 4 2 5 7 8 6",
        "103425786",
        "103/425/786",
        "103\n425\n786",
        "103 425 786",
        "1.0,0.0,3.0\n4.0,2.0,5.0\n7.0,8.0,6.0",
        "[\n[\n1,\n0,\n3\n],\n[\n4,\n2,\n5\n],\n[\n7,\n8,\n6\n]\n]",
        "1,0,3\n4,2,5\n7,8,6",
        "[[1,0,3],[4,2,5],[7,8,6]]",
        "[[1, 0, 3],\n [4, 2, 5],\n [7, 8, 6]]",
        "[1, 0, 3, 4, 2, 5, 7, 8, 6]",
        "1 x 3 4 2 5 7 8 6",
        "1_3/425/786",
        "1 . 3\n4 2 5\n7 8 6",
        "3\n1 0 3\n4 2 5\n7 8 6",
        "3 3\n1 0 3\n4 2 5\n7 8 6",
        "1,,3\n4,2,5\n7,8,6",
        "1;;3\n4;2;5\n7;8;6",
        "1\t\t3\n4\t2\t5\n7\t8\t6",
        "[1 0 3; 4 2 5; 7 8 6]",
        "1,0,3,\n4,2,5,\n7,8,6",
        "\"1\",\"\",\"3\"\n\"4\",\"2\",\"5\"\n\"7\",\"8\",\"6\"",
        "['103', '425', '786']",
        ",1,,3,\n,4,2,5,\n,7,8,6,\n,,,,",
    ];
    for bytes in forms.iter().flat_map(|form| disguises(form)) {
        assert_eq!(
            SlidingBoard::from_bytes(&bytes),
            Ok(expected),
            "{:?}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

/// Each text, however it is saved, is the board whose blank is in the middle.
fn assert_read(forms: impl IntoIterator<Item: AsRef<str>>) {
    let expected =
        SlidingBoard::new(Shape::new(3, 3).unwrap(), &[1, 2, 3, 4, 0, 5, 7, 8, 6]).unwrap();
    for bytes in forms.into_iter().flat_map(|form| disguises(form.as_ref())) {
        assert_eq!(
            SlidingBoard::from_bytes(&bytes),
            Ok(expected),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn source_code_around_a_board_is_ignored() {
    assert_read([
        "board = [[1,2,3],[4,0,5],[7,8,6]]",
        "start = (1, 2, 3, 4, 0, 5, 7, 8, 6)",
        "array([[1, 2, 3],\n       [4, 0, 5],\n       [7, 8, 6]], dtype=int8)",
        "array([[ 1.,  2.,  3.],\n       [ 4., nan,  5.],\n       [ 7.,  8.,  6.]])",
        "b2 = np.array([1, 2, 3, 4, 0, 5, 7, 8, 6]).reshape(3, 3)",
        "int[][] b = {{1,2,3},{4,0,5},{7,8,6}};",
        "solve(new int[][] {{1,2,3},{4,0,5},{7,8,6}}, goal);",
        "int b[3][3] =\n{\n  {1,2,3}, // row 1\n  {4,0,5},\n  {7,8,6},\n};",
        "let b: [[u8; 3]; 3] = [[1,2,3],[4,0,5],[7,8,6]];",
        "let b = vec![vec![1,2,3], vec![4,0,5], vec![7,8,6]];",
        "listOf(listOf(1,2,3), listOf(4,0,5), listOf(7,8,6))",
        "{\"board\": [[1,2,3],[4,0,5],[7,8,6]]}",
        "{\n\"size\": 3,\n\"tiles\": [\n1,\n2,\n3,\n4,\nnull,\n5,\n7,\n8,\n6\n],\n\"moves\": 2\n}",
        "rows = ['123', '405', '786']",
        // These are titles.
        "Sliding puzzle(3, 3)\n1 2 3\n4 0 5\n7 8 6",
        "Board:\n[1,2,3]\n[4,0,5]\n[7,8,6]",
    ]);
    for text in
        ["a_very_long_name = ['*.*',\n'...']", "boolean[][] the_board = {{1,0,1},\n{0,0,0}};"]
    {
        assert_eq!(text.parse(), PieceBoard::new(Shape::new(2, 3).unwrap(), 0b101));
    }
    for (text, cause) in [
        ("{\"start\": [[1,2],[0,3]],\n\"goal\": [[1,2],[3,0]]}", "line 2: this is a second list"),
        ("b = [[a,b,c],[1,2,3],[4,5,0]]", "line 1, column 7: stray character \"a\""),
    ] {
        let error = text.parse::<SlidingBoard>().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn the_blank_has_many_marks() {
    for mark in ["-1", "9", "*", "-", "None", "null", "NaN"] {
        assert_read(
            ["1 2 3\n4 ? 5\n7 8 6", "[[1,2,3],[4,?,5],[7,8,6]]", "1 2 3 4 ? 5 7 8 6"]
                .map(|form| form.replace('?', mark)),
        );
        let first = format!("{},1\n2,3", mark.replace('9', "4"));
        assert_eq!(first.parse::<SlidingBoard>().unwrap().tiles(), [0, 1, 2, 3]);
    }
    assert!("1 2 3".parse::<SlidingBoard>().unwrap_err().to_string().contains("blank is missing"));
}

#[test]
fn frames_are_ignored() {
    assert_read([
        "+---+---+---+\n| 1 | 2 | 3 |\n+---+---+---+\n| 4 |   | 5 |\n+---+---+---+\n| 7 | 8 | 6 |\n+---+---+---+",
        "-----\n1 2 3\n4 0 5\n7 8 6\n-----",
        "1 | 2 | 3\n--+---+--\n4 |   | 5\n--+---+--\n7 | 8 | 6",
        "┌───────┐\n│ 1 2 3 │\n│ 4 0 5 │\n│ 7 8 6 │\n└───────┘",
        "╔═╦═╦═╗\n║1║2║3║\n╠═╬═╬═╣\n║4║ ║5║\n╠═╬═╬═╣\n║7║8║6║\n╚═╩═╩═╝",
        "| 1 | 2 | 3 |\n|:-:|:-:|:-:|\n| 4 |   | 5 |\n| 7 | 8 | 6 |",
        "1|2|3\n4||5\n7|8|6",
        "||1||2||3||\n||4||0||5||\n||7||8||6||",
    ]);
    for (text, tiles) in [
        ("  | 1\n2 | 3", [0, 1, 2, 3]),
        ("|1|2|\n|3| |", [1, 2, 3, 0]),
        ("1||2\n3||0", [1, 2, 3, 0]),
    ] {
        assert_eq!(text.parse::<SlidingBoard>().unwrap().tiles(), tiles);
    }
    for text in ["+---+\n|*.*|\n+---+", "|*|.|*|", "*|.|*|", "*||.||*"] {
        assert_eq!(text.parse(), PieceBoard::new(Shape::new(1, 3).unwrap(), 0b101));
    }
}

#[test]
fn a_line_that_could_be_a_row_is_never_dropped() {
    for (text, cause) in [
        ("oo*oO\n*....\n....*", "line 1, column 1: \"oo*oO\" could be a row"),
        ("ooooO\n*....\n....*", "line 1, column 1: \"ooooO\" could be a row"),
        ("*....\n#####\n....*", "line 2, column 1: \"#####\" could be a row"),
        ("*....\n-----\n....*", "line 2, column 1: \"-----\" could be a row"),
        ("*....\n....*\n#o*oo", "line 3, column 1: \"#o*oo\" could be a row"),
        ("a,b,1\n1,0,0\n0,0,1", "line 1, column 1: \"a b 1\" could be a row"),
        ("1 0 0\n# 0 1\n0 0 1", "line 2, column 1: \"# 0 1\" could be a row"),
    ] {
        let error = text.parse::<PieceBoard>().unwrap_err();
        assert!(error.to_string().starts_with(cause), "{error}");
    }
    let error = "1 2 3\n4 5 0\n# 7 8".parse::<SlidingBoard>().unwrap_err();
    assert!(error.to_string().starts_with("line 3, column 1: \"# 7 8\" could be a row"), "{error}");
    for remark in ["Board", "Test1", "#1035", "##########", "A,B,C,D,E"] {
        assert_eq!(format!("{remark}\n*....\n....*").parse(), "*..../....*".parse::<PieceBoard>());
    }
    assert_read(["Level 9 easy\n1 2 3\n4 0 5\n7 8 6", "left,middle,right\n1,2,3\n4,0,5\n7,8,6"]);
}

#[test]
fn shapes_have_one_documented_reading() {
    let cases = [
        ("2 3 1 0", "2 3 1 0"),
        ("2 3/1 0", "2 3/1 0"),
        ("1 2 3 4 5 0/", "1 2 3 4 5 0/"),
        ("3 2\n1 4\n5 0", "3 2/1 4/5 0"),
        ("3 2\n3 2\n1 4\n5 0", "3 2/1 4/5 0"),
        ("\t1\t2\n3\t4\t5", "0 1 2/3 4 5"),
        ("1,2,3\n4,5,", "1 2 3/4 5 0"),
        ("1\n0", "1/0"),
        ("1\n-\n2", "1/0/2"),
        ("2 3\n1 2 3 4 0 5", "1 2 3/4 0 5"),
        ("3x2\n123405", "1 2/3 4/0 5"),
    ];
    for (text, board) in cases {
        assert_eq!(format!("{:#}", text.parse::<SlidingBoard>().unwrap()), board);
    }
}

#[test]
fn every_form_of_a_piece_board_is_read() {
    let expected = PieceBoard::new(Shape::new(3, 5).unwrap(), 1 | 1 << 4 | 1 << 12).unwrap();
    let forms = [
        "*...*\n.....\n..*..",
        "*...*/...../..*..",
        "*...* ..... ..*..",
        "* . . . *\n. . . . .\n. . * . .",
        "[\"*...*\", \".....\", \"..*..\"]",
        "10001\n00000\n00100",
        "1 0 0 0 1\n0 0 0 0 0\n0 0 1 0 0",
        "[[1,0,0,0,1],[0,0,0,0,0],[0,0,1,0,0]]",
        "3 5\n*...*\n.....\n..*..",
        "*;.;.;.;*\n.;.;.;.;.\n.;.;*;.;.",
        "['*...*',\n '.....',\n '..*..']",
    ];
    for bytes in forms.iter().flat_map(|form| disguises(form)) {
        assert_eq!(
            PieceBoard::from_bytes(&bytes),
            Ok(expected),
            "{:?}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_bad_board_is_told_what_and_where() {
    let sliding = [
        (
            "1 2 3/4 5 5/7 8 0",
            "tile 5 at row 2, column 3 repeats the one at row 2, column 2, and tile 6 is missing",
        ),
        (
            "1 2 3/4 5 6/7 8 10",
            "tile 10 at row 3, column 3 is too large for a 3x3 board, which holds 0 to 8, and the blank is missing",
        ),
        ("1 2 3\n4 5\n6 7 0", "line 2, column 1: row 2 has 2 cells, but another has 3"),
        ("1 2 3\n4 5? 6\n7 8 0", "line 2, column 4: stray character \"?\""),
        ("1 2 3/4 -5 6/7 8 0", "line 1, column 9: stray character \"-\""),
        ("1 2 99999999999999999999 0", "line 1, column 5: this number is too large"),
        ("1\n0\n3\n4\n2\n5\n7\n8\n6", "a square or one column"),
        ("1 2 3 4 5 0", "could be 2x3, 3x2 or 1x6"),
        ("4\n1 0 3\n4 2 5\n7 8 6", "row 1 has 1 cells"),
        ("1 0 3\n4 2 5\n7 8 6\n\n1 0 3\n4 2 5\n7 8 6", "repeats"),
        (&"1 2 3 4 5 6\n".repeat(17), "too large"),
        (" \n# nothing\n", "no board"),
    ];
    let pieces = [
        ("...../.....", "no pieces"),
        ("NaN,0,1\n0,0,0\n1,0,1", "line 1, column 1: stray character \"N\""),
        ("#REF!,0,1\n0,0,0\n1,0,1", "line 1, column 1: stray character \"#\""),
        ("*...*\n....\n*...*", "line 2, column 1: row 2 has 4 cells, but another has 5"),
        ("*..o*/.....", "line 1, column 4: stray character \"o\""),
        ("*..ab\n.....\n....*", "line 1, column 4: stray character \"a\""),
        ("#...#\n.....\n*...*", "line 1, column 1: stray character \"#\""),
        (&"*........\n".repeat(9), "too large"),
    ];
    let errors = sliding.map(|(text, cause)| (text.parse::<SlidingBoard>().unwrap_err(), cause));
    for (error, cause) in errors
        .into_iter()
        .chain(pieces.map(|(text, cause)| (text.parse::<PieceBoard>().unwrap_err(), cause)))
    {
        assert!(
            error.kind() == ErrorKind::InvalidInput && error.to_string().contains(cause),
            "{error} lacks {cause}"
        );
    }
}

#[test]
fn bytes_that_are_not_utf8_are_refused() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| "\u{FEFF}1 0".encode_utf16().flat_map(bytes).collect();
    let latin1 = b"R\xE4tsel\n1 0".to_vec();
    for (bytes, at) in [(utf16(u16::to_le_bytes), 1), (utf16(u16::to_be_bytes), 1), (latin1, 2)] {
        let message = format!("the input is not UTF-8 at byte {at}; save it as UTF-8");
        let refusal = Error::invalid_input(message);
        assert_eq!(SlidingBoard::from_bytes(&bytes), Err(refusal.clone()));
        assert_eq!(PieceBoard::read(&bytes[..]), Err(refusal));
    }
}

#[test]
fn endless_input_is_refused() {
    let cut_inside_a_character = "é".repeat(1 << 20);
    let error = SlidingBoard::read(cut_inside_a_character.as_bytes()).unwrap_err();
    assert!(error.to_string().contains("1 MiB"), "{error}");
    assert!(SlidingBoard::read(std::io::repeat(b' ')).unwrap_err().to_string().contains("1 MiB"));
    assert!(PieceBoard::read(std::io::repeat(b'*')).unwrap_err().to_string().contains("1 MiB"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: seeded().cases * 10, ..seeded() })]

    #[test]
    fn what_is_displayed_is_read_back(rows in 1..=64usize, columns in 1..=64usize, seed: u64) {
        let within = |cells: usize| Shape::new((rows - 1) % cells + 1, (columns - 1) % (cells / ((rows - 1) % cells + 1)) + 1);
        for shape in [within(100)?, within(100)?.to_string().split('x').rev().collect::<Vec<_>>().join("x").parse()?] {
            let board = SlidingBoard::random(&SlidingBoard::solved(shape)?, seed);
            prop_assert_eq!([board.to_string().parse(), format!("{board:#}").parse()], [Ok(board), Ok(board)]);
        }
        for shape in [within(64)?, Shape::new(1, columns)?] {
            let board = PieceBoard::new(shape, (seed >> (64 - shape.cells())).max(1))?;
            prop_assert_eq!([board.to_string().parse(), format!("{board:#}").parse()], [Ok(board), Ok(board)]);
        }
    }

    #[test]
    fn any_input_gives_a_sound_board_or_an_error(bytes: Vec<u8>, text in "[0-3x*.,;/ \t\n\"#\\[\\]…a]{0,14}") {
        for bytes in [&bytes[..], text.as_bytes()] {
            match SlidingBoard::from_bytes(bytes) {
                Ok(board) => prop_assert_eq!(SlidingBoard::new(board.shape(), board.tiles()), Ok(board)),
                Err(error) => prop_assert_eq!(error.kind(), ErrorKind::InvalidInput),
            }
            match PieceBoard::from_bytes(bytes) {
                Ok(board) => prop_assert_eq!(PieceBoard::new(board.shape(), board.mask()), Ok(board)),
                Err(error) => prop_assert_eq!(error.kind(), ErrorKind::InvalidInput),
            }
        }
    }
}

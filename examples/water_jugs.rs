//! A problem of your own: measure 4 litres with jugs of 5 and 3.

use std::io::Write;

use state_space_search::{Bfs, SearchProblem};

struct Jugs;

impl SearchProblem for Jugs {
    type State = (u8, u8);
    type Move = &'static str;

    fn successors(&self, &(a, b): &(u8, u8), mut emit: impl FnMut(&'static str, (u8, u8))) {
        let (into_b, into_a) = (a.min(3 - b), b.min(5 - a));
        emit("fill A", (5, b));
        emit("fill B", (a, 3));
        emit("empty A", (0, b));
        emit("empty B", (a, 0));
        emit("pour A into B", (a - into_b, b + into_b));
        emit("pour B into A", (a + into_a, b - into_a));
    }

    fn is_goal(&self, &(a, _): &(u8, u8)) -> bool {
        a == 4
    }
}

fn main() -> state_space_search::Result<()> {
    let path = Bfs::new(Jugs).solve((0, 0))?.into_result()?.expect("4 litres can be measured");
    for (step, (a, b)) in path.moves().iter().zip(&path.states()[1..]) {
        // Unlike `println!`, this does not panic when the output is piped into `head`.
        _ = writeln!(std::io::stdout(), "{step:<13}  A holds {a}, B holds {b}");
    }
    Ok(())
}

//! Solves a Rush Hour level, and finds the hardest position of its cars.

mod cli;
#[path = "models/rush_hour.rs"]
mod model;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use cli::{Input, formats};
use model::Level;
use state_space_search::{Bfs, Census, Result, SearchProblem};

/// Prints the fewest moves that bring the red car to the right edge, or -1; then the moves, and the hardest
/// position that the same cars can reach.
#[derive(Parser)]
struct Arguments {
    /// Row after row: a capital letter for each cell of a car, one of . o - _ for empty, x for a wall; or - for
    /// standard input
    #[arg(default_value = "BCDDE.BCF.EGB.FAAGHHHI.G..JIKKLLJMM.")]
    level: Vec<OsString>,
    /// The red car [default: A]
    #[arg(long, value_name = "LETTER")]
    car: Option<char>,
    #[command(flatten)]
    limits: cli::LimitFlags,
}

fn run(arguments: Arguments) -> Result<()> {
    let input = Input::words(&arguments.level, "Type the rows of a level.");
    let red = arguments.car.map_or('A', |car| car.to_ascii_uppercase());
    let Level { rules, start } = Level::new(&input.parse(1, formats::rush_hour::cells)?, red)?;
    if let (None, Some(car)) = (arguments.car, rules.likelier_red_car()) {
        cli::note(format_args!(
            "warning: this frees car A; if {car} is the red car, add --car {car}"
        ));
    }
    let limits = arguments.limits.limits();
    let Some(path) = Bfs::new(&rules).limits(limits.clone()).solve(start.clone())?.into_result()?
    else {
        cli::say(-1);
        return Ok(());
    };
    cli::say(path.len());
    path.moves().iter().for_each(cli::say);

    // Moves can be undone, so the hardest position is the farthest from all solved ones.
    let (mut reachable, mut solved) =
        (Census::new(&rules).limits(limits.clone()).begin([start])?, Vec::new());
    while let Some(layer) = reachable.next_layer()? {
        solved.extend(layer.filter(|state| rules.is_goal(state)));
    }
    reachable.stop().map_or(Ok(()), Err)?;
    let space = Census::new(&rules).limits(limits).run(solved)?;
    space.stop().map_or(Ok(()), Err)?;
    let mut hardest = space.farthest();
    cli::say(format_args!(
        "\nOf {} positions, the hardest takes {} moves:",
        space.total(),
        hardest.depth()
    ));
    hardest.next().inspect(|state| cli::say(rules.draw(state)));
    Ok(())
}

fn main() -> ExitCode {
    // A level may begin with dashes, as a flag does. Unlike a flag, it has no small letters but o and x.
    let is_level = |word: &&str| {
        word.len() > 2
            && word.starts_with('-')
            && !word.contains(|c: char| c.is_lowercase() && !"ox".contains(c))
    };
    let words = std::env::args_os().map(|word| {
        word.to_str().filter(is_level).map(|level| level.replace('-', "_").into()).unwrap_or(word)
    });
    cli::exit(run(Arguments::parse_from(words)))
}

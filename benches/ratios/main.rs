mod bfs;
#[path = "../../examples/models/mod.rs"]
mod models;
#[path = "../peers/mod.rs"]
mod peers;
mod race;

use state_space_search::{Path, Report, Result};

fn found<T, U>(report: Result<Report<T, U>>) -> T {
    report.unwrap().into_result().unwrap().expect("every benchmark has a solution")
}

fn moves<S, M, C, U>(report: Result<Report<Path<S, M, C>, U>>) -> u64 {
    found(report).len() as u64
}

fn main() {
    println!("{}", race::HEADER);
    for a in std::env::args() {
        match a.as_str() {
            "bfs" => drop(bfs::headline()),
            "overheads" => drop(bfs::overheads()),
            "growth" => drop(bfs::growth()),
            _ => {}
        }
    }
}

//! Timing by turns, and counting bytes.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};
use std::time::Instant;

/// Counts only while asked to, so that it costs the timed runs nothing.
struct Counting;

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

#[inline]
fn count(change: isize) {
    if IS_COUNTING.load(Relaxed) {
        PEAK.fetch_max(HELD.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Entry<'a> {
    name: &'static str,
    /// Returns its answer, on which all entries must agree.
    run: Box<dyn FnMut() -> u64 + 'a>,
    /// Set if it does other work than the yardstick, with its own answer.
    own_work: Option<OwnWork>,
}

#[derive(Clone, Copy)]
struct OwnWork {
    states: u64,
    answer: u64,
}

/// Several ways to do one piece of work. The yardstick is the fastest of those named after
/// `pathfinding`, or else the first.
pub struct Race<'a> {
    work: String,
    states: u64,
    repeats: u32,
    entries: Vec<Entry<'a>>,
}

/// The result of one entry.
#[derive(Clone)]
pub struct Score {
    pub work: String,
    pub name: &'static str,
    pub ratio: f64,
    pub states: u64,
}

#[derive(clap::Args)]
pub struct Settings {
    /// Run only the work whose name contains this text
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    /// Time each piece of work for at least this long
    #[arg(long, default_value_t = 4.0)]
    seconds: f64,
}

static SETTINGS: OnceLock<Settings> = OnceLock::new();

/// Prints the head of the table.
pub fn begin(settings: Settings) {
    SETTINGS.get_or_init(|| settings);
    println!("| Work | Method | Time | Times faster | ns a state | Peak MiB | Bytes a state |");
    println!("|---|---|--:|--:|--:|--:|--:|");
}

impl<'a> Race<'a> {
    /// `states` is what the figures a state are divided by.
    pub fn new(work: impl Into<String>, states: u64) -> Self {
        Self { work: work.into(), states, repeats: 1, entries: Vec::new() }
    }

    pub fn is_wanted(work: &str) -> bool {
        work.contains(&SETTINGS.wait().only)
    }

    /// For work too short to time once.
    pub fn repeats(self, repeats: u32) -> Self {
        Self { repeats, ..self }
    }

    pub fn entry(mut self, name: &'static str, run: impl FnMut() -> u64 + 'a) -> Self {
        self.entries.push(Entry { name, run: Box::new(run), own_work: None });
        self
    }

    /// An entry that does other work, and must give `answer`. Its ratio is of the times a state.
    pub fn other(
        mut self,
        name: &'static str,
        states: u64,
        answer: u64,
        run: impl FnMut() -> u64 + 'a,
    ) -> Self {
        self.entries.push(Entry {
            name,
            run: Box::new(run),
            own_work: Some(OwnWork { states, answer }),
        });
        self
    }

    /// Runs each entry once to count its bytes, then all by turns for some seconds, and prints a
    /// row for each. A ratio is the median of the ratios within the rounds, so a slow spell of the
    /// machine falls on both sides.
    pub fn run(mut self) -> Vec<Score> {
        if !Self::is_wanted(&self.work) {
            return Vec::new();
        }
        let (mut answers, mut peaks) = (Vec::new(), Vec::new());
        for entry in &mut self.entries {
            HELD.store(0, Relaxed);
            PEAK.store(0, Relaxed);
            IS_COUNTING.store(true, Relaxed);
            let answer = (entry.run)();
            IS_COUNTING.store(false, Relaxed);
            answers.push(answer);
            peaks.push(PEAK.load(Relaxed) as f64);
            assert_eq!(
                answer,
                entry.own_work.map_or(answers[0], |own| own.answer),
                "{}: {} disagrees",
                self.work,
                entry.name
            );
        }
        let (began, mut rounds) = (Instant::now(), Vec::<Vec<f64>>::new());
        while rounds.len() < 3 || began.elapsed().as_secs_f64() < SETTINGS.wait().seconds {
            let time = |entry: &mut Entry<'_>| {
                let start = Instant::now();
                (0..self.repeats).for_each(|_| _ = std::hint::black_box((entry.run)()));
                start.elapsed().as_secs_f64() / f64::from(self.repeats)
            };
            rounds.push(self.entries.iter_mut().map(time).collect());
        }
        let seconds = |at: usize| median(rounds.iter().map(|round| round[at]));
        let peers =
            (0..self.entries.len()).filter(|&at| self.entries[at].name.starts_with("pathfinding"));
        let yardstick = peers.min_by(|&a, &b| seconds(a).total_cmp(&seconds(b))).unwrap_or(0);
        let score = |(at, entry): (usize, &Entry<'_>)| {
            let seconds = seconds(at);
            let (states, peak) =
                (entry.own_work.map_or(self.states, |own| own.states) as f64, peaks[at]);
            let ratio = median(rounds.iter().map(|round| round[yardstick] / round[at])) * states
                / self.states as f64;
            let a_state = |amount: f64| {
                if self.states > 1 { format!("{:.1}", amount / states) } else { String::new() }
            };
            println!(
                "| {} | {} | {} | {ratio:.2} | {} | {:.1} | {} |",
                if at == 0 { &self.work } else { "" },
                entry.name,
                duration(seconds),
                a_state(seconds * 1e9),
                peak / f64::from(1 << 20),
                a_state(peak),
            );
            Score { work: self.work.clone(), name: entry.name, ratio, states: self.states }
        };
        self.entries.iter().enumerate().map(score).collect()
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.0} ns", seconds * 1e9),
        ..1e-3 => format!("{:.1} µs", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

//! Running the examples as real processes.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// A plain `cargo test` has built them already, but one that names a test program has not.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let profile = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--quiet",
        "--examples",
        "--features",
        if cfg!(feature = "cluster") {
            "parallel,permutation,cluster"
        } else {
            "parallel,permutation"
        },
    ]);
    cargo
        .arg("--target-dir")
        .arg(profile.parent().unwrap())
        .args(profile.ends_with("release").then_some("--release"));
    assert!(cargo.status().unwrap().success());
    profile.join("examples")
});

/// A running example, which is killed if it is dropped.
pub struct Running(pub Child);

#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

pub fn start(example: &str, arguments: &[&str]) -> Running {
    let mut command = Command::new(FOLDER.join(example));
    Running(
        command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    )
}

pub fn run(example: &str, arguments: &[&str], input: impl AsRef<[u8]>) -> Ended {
    let mut running = start(example, arguments);
    // A program that refuses its input may stop reading it.
    _ = running.0.stdin.take().unwrap().write_all(input.as_ref());
    running.wait()
}

/// Waits for `condition`, and fails the test rather than hang.
pub fn eventually(mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(180), "it did not happen in three minutes");
        std::thread::sleep(Duration::from_millis(2));
    }
}

impl Running {
    /// The output must fit a pipe's buffer.
    pub fn wait(mut self) -> Ended {
        eventually(|| self.0.try_wait().unwrap().is_some());
        let out = self
            .0
            .stdout
            .take()
            .map(|out| std::io::read_to_string(out).unwrap())
            .unwrap_or_default();
        let err = std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap();
        assert!(!err.contains("panicked"), "{err}");
        Ended { status: self.0.wait().unwrap().code(), out, err }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Ended {
    /// The output of a run that answered.
    #[track_caller]
    pub fn answer(self) -> String {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.out
    }

    #[track_caller]
    pub fn assert_failed(&self, status: i32, cause: &str) {
        assert!(self.status == Some(status) && self.err.contains(cause), "{self:?}");
    }
}

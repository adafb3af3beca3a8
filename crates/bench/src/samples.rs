//! Repeated measurements, and the tables that show them.

use std::fmt;
use std::time::{Duration, Instant};

/// In milliseconds.
#[derive(Default)]
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn of(rounds: usize, mut measure: impl FnMut() -> Duration) -> Self {
        let [samples] = Self::in_turns(rounds, [&mut measure]);
        samples
    }

    /// Another side goes first in each round. One more round comes first, and is not counted.
    pub fn in_turns<const N: usize>(
        rounds: usize,
        sides: [&mut dyn FnMut() -> Duration; N],
    ) -> [Self; N] {
        let mut all: [Self; N] = std::array::from_fn(|_| Self::default());
        for round in 0..=rounds {
            for side in (0..N).map(|turn| (round + turn) % N) {
                let took = sides[side]();
                all[side].0.extend((round > 0).then(|| milliseconds(took)));
            }
        }
        all
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// By nearest rank.
    fn quantile(&self, share: f64) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(share * sorted.len() as f64).ceil() as usize - 1]
    }
}

impl FromIterator<Duration> for Samples {
    fn from_iter<All: IntoIterator<Item = Duration>>(all: All) -> Self {
        Self(all.into_iter().map(milliseconds).collect())
    }
}

/// The median, and the 95th percentile in brackets.
impl fmt::Display for Samples {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", rounded(self.median()), rounded(self.quantile(0.95)))
    }
}

pub fn rounded(number: f64) -> String {
    format!("{number:.*}", usize::from(number < 10.0))
}

pub fn milliseconds(length: Duration) -> f64 {
    length.as_secs_f64() * 1000.0
}

pub fn kilobytes(bytes: usize) -> String {
    format!("{:.1}", bytes as f64 / 1000.0)
}

pub fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

/// The cells for our time, the peer's, and how many times as fast we are.
pub fn compared([ours, peer]: &[Samples; 2]) -> String {
    format!("{ours} | {peer} | {:.1}", peer.median() / ours.median())
}

pub fn heading(columns: &str) {
    println!("\n| {columns} |\n|{}", "---|".repeat(columns.split('|').count()));
}

//! The engine's logic, on a fake desktop with a simulated clock.
//!
//! The seed of the property tests is fixed. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` try others.

#![allow(clippy::unwrap_used, reason = "in a helper, too, a panic fails the test")]

mod agent;
mod answer;
mod caller;
mod fake;
mod form;
mod mail;

mod bad_arguments;
mod conditions;
mod controls;
mod dialogs;
mod menus;
mod moving_target;
mod names;
mod outline;
mod paste;
mod refusals;
mod rules;
mod sending;
mod sequences;
mod settling;
mod steps;
mod tables;

use proptest::test_runner::{Config as ProptestConfig, RngSeed, TestRunner};

fn seeded_runner() -> TestRunner {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    TestRunner::new(config)
}

//! The program that `scripts/score` runs. It prints the table of docs/internals/score.md.

#[cfg(target_os = "linux")]
mod job;
#[cfg(target_os = "linux")]
mod table;

use std::process::ExitCode;

#[cfg(target_os = "linux")]
fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let program = arguments.next().expect("the path of desktop-tools");
    let patterns: Vec<_> = arguments.collect();
    let is_chosen = |name: &String| patterns.iter().any(|it| name.contains(it));
    let names: Vec<_> =
        job::names().into_iter().filter(|it| patterns.is_empty() || is_chosen(it)).collect();
    if names.is_empty() {
        eprintln!("No job's name has any of these words. The jobs are in crates/score/jobs.");
        return ExitCode::from(2);
    }
    let mut table = table::Table::start();
    for name in &names {
        table.add(name, job::run(&program, name));
    }
    if table.finish() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[cfg(not(target_os = "linux"))]
fn main() -> ExitCode {
    eprintln!("The jobs need the private desktops of Linux.");
    ExitCode::FAILURE
}

//! The target changes at every point between the look and the last key.
//!
//! Each job meets each change at each phase. The seed draws the rest of a case.

use platform::WindowId;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use serde_json::{Value, json};

use crate::agent::{Agent, keys};
use crate::answer::Answer;
use crate::fake::{Moment, Stall, World, ms};
use crate::mail::{self, Change, MAIN, PALETTE, QUESTION};

/// When the target changes.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    BeforeTheCall,
    WaitForTheLane,
    WaitForThePerson,
    BackEnd(Stall),
    /// Counted from 1.
    AfterWrite(usize),
}

#[derive(Clone, Copy, Debug)]
enum Job {
    ClickDelete,
    PointAtDelete,
    EnterOnDelete,
    TabToDelete,
    ClickYes,
    TabToYes,
    Replace,
    Insert,
    Keys,
}

#[derive(Clone, Debug)]
struct Case {
    job: Job,
    change: Change,
    phase: Phase,
    people: Vec<&'static str>,
    row: usize,
    foreground: bool,
    /// With an `expect` that comes true at the first input.
    expects: bool,
}

impl Case {
    fn window(&self) -> WindowId {
        if matches!(self.job, Job::ClickYes | Job::TabToYes) { QUESTION } else { MAIN }
    }

    fn call(&self, seen: &Answer) -> (&'static str, Value) {
        match self.job {
            Job::ClickDelete => ("click", json!({ "element": seen.nth_id("Delete", self.row) })),
            Job::PointAtDelete => (
                "click",
                json!({ "point": { "x": 120, "y": 105 + 30 * self.row, "unit": "pixel" } }),
            ),
            Job::EnterOnDelete => ("key", keys(&["enter"])),
            Job::TabToDelete => ("key", keys(&["tab", "tab", "enter"])),
            Job::ClickYes => ("click", json!({ "element": seen.id("Yes") })),
            Job::TabToYes => ("key", keys(&["tab", "enter"])),
            Job::Replace => ("type", json!({ "element": seen.id("Subject"), "text": "hello" })),
            Job::Insert => ("insert", json!({ "text": "ada\tnews" })),
            Job::Keys => ("key", keys(&["a", "b", "tab", "c"])),
        }
    }

    /// The app's log if every input reaches what the agent saw.
    fn meant(&self) -> Vec<String> {
        let to = |input| format!("{input} > textField To in Draft");
        let subject = |input| format!("{input} > textField Subject in Draft");
        let delete =
            |input, row: usize| format!("{input} > button Delete of {} in Draft", self.people[row]);
        let answer = |input, label| format!("{input} > button {label} in Save the draft?");
        match self.job {
            Job::ClickDelete | Job::PointAtDelete => vec![delete("click", self.row)],
            Job::EnterOnDelete => vec![delete("enter", self.row)],
            Job::TabToDelete => vec![to("tab"), subject("tab"), delete("enter", 0)],
            Job::ClickYes => vec![answer("click", "Yes")],
            Job::TabToYes => vec![answer("tab", "No"), answer("enter", "Yes")],
            Job::Replace => ["text he", "text ll", "text o"].map(subject).into(),
            Job::Insert => {
                vec![to("text ad"), to("text a\t"), subject("text ne"), subject("text ws")]
            }
            Job::Keys => vec![to("text a"), to("text b"), to("tab"), subject("text c")],
        }
    }

    fn is_harmless(&self) -> bool {
        let reaches = |what| self.meant().iter().any(|input| input.contains(what));
        match self.change {
            Change::None | Change::Tick => true,
            Change::Relabel => !reaches("button"),
            Change::Resort => !reaches("Delete"),
            _ => false,
        }
    }

    /// Has the change happen in its phase. Time passes only in waits, so 1 ms from now lies in the
    /// call's first wait.
    fn schedule(&self, world: &mut World) {
        let change = self.change;
        world.schedule(Moment::Write(1), mail::show_touched);
        match self.phase {
            Phase::BeforeTheCall => return change.apply(world),
            Phase::AfterWrite(count) => {
                return world.schedule(Moment::Write(count), move |world| change.apply(world));
            }
            Phase::WaitForTheLane => {}
            Phase::WaitForThePerson => world.person.holds_key = true,
            Phase::BackEnd(stall) => world.stall = Some(stall),
        }
        let window = self.window();
        world.schedule(Moment::After(ms(1)), move |world| {
            assert!(world.received(window).is_empty(), "the input did not wait");
            world.person.holds_key = false;
            change.apply(world);
        });
    }

    /// Gives the reply, and the app's log.
    fn run(&self) -> (Answer, Vec<String>) {
        let agent = Agent::new(|world| mail::open(world, &self.people));
        if matches!(self.job, Job::EnterOnDelete) {
            agent.world().window(MAIN).focus_on(&format!("delete{}", self.row));
        }
        if self.phase == Phase::WaitForThePerson && !self.foreground {
            // In the background, only input to their own window waits for them.
            agent.world().front = Some(self.window());
        }
        let seen = agent.look_with(self.window(), json!({"screenshot": true}));
        let (tool, mut arguments) = self.call(&seen);
        (arguments["foreground"], arguments["observe"]) = (self.foreground.into(), "none".into());
        if self.expects {
            arguments["expect"] =
                json!({ "until": "text_contains", "text": "Touched", "timeout_ms": 100 });
        }
        let act = || {
            self.schedule(&mut agent.world());
            agent.act(tool, &seen, arguments.clone())
        };
        let reply = if self.phase == Phase::WaitForTheLane {
            let hold = || agent.act_on("press", PALETTE, "Yes", json!({"duration_ms": 1000}));
            agent.overlapping(hold, act).1
        } else {
            act()
        };
        let mut world = agent.world();
        let log = world.log.iter().filter(|it| it.0 != PALETTE).map(|it| it.1.clone());
        let log: Vec<_> = log.collect();
        // Without input, only the change of the status is left.
        assert_eq!(world.unschedule(), usize::from(log.is_empty()), "{self:?}: {reply}");
        (reply, log)
    }

    /// Gives the outcome, or the promise that was broken.
    fn judge(&self) -> Result<String, String> {
        let ((reply, log), meant) = (self.run(), self.meant());
        let outcome = reply["action"]["outcome"].as_str().unwrap_or_default();
        let broken = if !meant.starts_with(&log) {
            "input reached what the agent had not seen"
        } else if (outcome == "refused") != log.is_empty() {
            "an action is refused if and only if nothing was sent"
        } else if outcome == "completed" && log != meant {
            "what was partly sent is completed"
        } else if outcome != "completed" && self.is_harmless() {
            "a harmless change stopped the action"
        } else {
            return Ok(outcome.to_owned());
        };
        Err(format!("{broken}: {self:?}\n  {log:?}\n  {}", reply["action"]))
    }
}

fn cases() -> Vec<Case> {
    use {Change::*, Job::*, Phase::*};
    let people = Just(vec!["Alice", "Bob", "Carol", "Dan"]).prop_shuffle();
    let (rest, mut runner) = ((people, 0..4_usize, any::<[bool; 2]>()), crate::seeded_runner());
    let mut cases = Vec::new();
    for job in [
        ClickDelete,
        PointAtDelete,
        EnterOnDelete,
        TabToDelete,
        ClickYes,
        TabToYes,
        Replace,
        Insert,
        Keys,
    ] {
        for change in [None, Tick, Relabel, Resort, OpenDialog, SwitchDocument, Close] {
            let mut case = |phase| {
                let (people, row, [foreground, expects]) =
                    rest.new_tree(&mut runner).unwrap().current();
                Case { job, change, phase, people, row, foreground, expects }
            };
            let first = case(BeforeTheCall);
            let stalls = [Stall::Pause, Stall::WaitUntil, Stall::Unannounced].map(BackEnd);
            let later = [WaitForTheLane, WaitForThePerson].into_iter().chain(stalls);
            cases.extend(later.chain((1..=first.meant().len()).map(AfterWrite)).map(case));
            cases.push(first);
        }
    }
    cases
}

#[test]
fn no_input_reaches_anything_but_what_the_agent_saw() {
    let verdicts: Vec<_> = cases().iter().map(Case::judge).collect();
    let broken: Vec<_> = verdicts.iter().filter_map(|it| it.clone().err()).collect();
    assert!(
        broken.is_empty(),
        "{} of {} cases:\n{}",
        broken.len(),
        verdicts.len(),
        broken.join("\n")
    );
    for outcome in ["completed", "refused", "unknown"] {
        let count = verdicts.iter().flatten().filter(|it| *it == outcome).count();
        assert!(count >= 30, "only {count} actions were {outcome}, which proves little");
    }
}

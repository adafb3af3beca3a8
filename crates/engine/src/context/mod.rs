//! What a control means beyond its own label: its row, its dialog's question, and the document that
//! its window's title and selected tabs name. Input is refused once any of these is another.

mod difference;
mod layout;
mod row;
mod rules;
mod told;
mod window;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use platform::{Code, Error, Node, NodeId, Reach, ReadOptions, Result, Role, Window};
use protocol::timing::TICKING_NUMBER_TIME;

use self::difference::{Difference, Kind};
pub use self::layout::Layout;
use self::layout::{Item, LONGEST_VALUE};
pub use self::row::{Aim, Layouts};
use self::rules::Ruling;
pub use self::told::Told;
pub use self::window::WindowContext;
use crate::Call;
use crate::row::MAX_NODES;
use crate::text::{excerpt, quoted};

const TICK_POLL: Duration = Duration::from_millis(40);
/// A text that so many reads in a row lack is gone.
const MOST_READS: usize = 4;

/// Whether a check had to watch a number. Whatever was checked before it is then out of date.
#[must_use]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Waited(pub bool);

impl std::ops::BitOr for Waited {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 || other.0)
    }
}

/// Whether the control is what it was. The numbers in a row's label are judged with its row.
pub fn is_same_control(was: &Node, now: &Node) -> bool {
    was.role == now.role
        && match now.role {
            Role::Row | Role::ListItem | Role::TreeItem => !has_other_words(&was.label, &now.label),
            Role::Tab => {
                difference::greatest(&Item::of(was).text, &Item::of(now).text) < Some(Kind::Number)
            }
            _ => was.label == now.label,
        }
}

/// Whether two titles differ in more than numbers and marks.
pub fn has_other_words(was: &str, now: &str) -> bool {
    difference::greatest(was, now) == Some(Kind::Words)
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    Title,
    Tabs,
    /// With the dialog, unless that is the window.
    Question(Option<NodeId>),
    Row(NodeId),
}

/// The numbers that were seen to tick, each as its subject, text and token. None is watched twice.
#[derive(Clone, Default)]
struct Counters(Arc<Mutex<HashSet<Counter>>>);

type Counter = (Subject, usize, Option<usize>);

/// One subject's texts as the agent saw them, to be compared with the app's.
struct Comparison<'a> {
    subject: Subject,
    seen: &'a [String],
    counters: &'a Counters,
}

impl Comparison<'_> {
    /// `read` gives the texts as they are now.
    fn run(
        &self,
        call: &Call,
        read: impl Fn() -> Result<Vec<String>>,
        rule: impl Fn(&[String], Difference) -> Ruling,
    ) -> Result<Waited> {
        let read = || self.read_whole(&read);
        let first = read()?;
        let counter = |it: &Difference| (self.subject.clone(), it.text, it.token);
        let (patience, mut now, mut waited) =
            (call.stop.within(TICKING_NUMBER_TIME), first.clone(), false);
        loop {
            let found = difference::between(self.seen, &now).ok_or_else(|| self.refusal(&now))?;
            let ticked = difference::between(&first, &now).unwrap_or_default();
            let mut is_open = false;
            for one in found {
                match rule(&now, one) {
                    Ruling::Harmless => {}
                    Ruling::Change => return Err(self.refusal(&now)),
                    Ruling::HarmlessIfTicking => {
                        let mut counters = self.counters.0.lock();
                        if ticked.iter().any(|it| counter(it) == counter(&one)) {
                            counters.insert(counter(&one));
                        }
                        is_open |= !counters.contains(&counter(&one));
                    }
                }
            }
            if !is_open {
                return Ok(Waited(waited));
            }
            if patience.pause(TICK_POLL).is_err() {
                call.stop.check()?;
                return Err(self.refusal(&now));
            }
            (now, waited) = (read()?, true);
        }
    }

    /// A page replaces a counter's text at each tick, and a read at that moment misses it.
    fn read_whole(&self, read: impl Fn() -> Result<Vec<String>>) -> Result<Vec<String>> {
        let count = |texts: &[String]| texts.iter().filter(|it| !it.is_empty()).count();
        let mut now = read()?;
        for _ in 1..MOST_READS {
            if count(&now) >= count(self.seen) {
                break;
            }
            now = read()?;
        }
        Ok(now)
    }

    fn refusal(&self, now: &[String]) -> Error {
        let subject = match self.subject {
            Subject::Title => "The window's title",
            Subject::Tabs => "The selected tab",
            Subject::Question(_) => "The dialog",
            Subject::Row(_) => "The target's row",
        };
        let [was, now] = [self.seen, now].map(|texts| quoted(&excerpt(&texts.join(" | "), 200)));
        Error::new(Code::ContextChanged, format!("{subject} read {was}, and now reads {now}."))
    }
}

fn texts(items: &[Item]) -> Vec<String> {
    items.iter().map(|it| it.text.clone()).collect()
}

/// The controls as they are now. None if any is gone, as when a page has replaced it by an equal one.
fn probe<'a>(
    call: &Call,
    window: &Window,
    seen: impl IntoIterator<Item = &'a Item>,
) -> Result<Option<Vec<Item>>> {
    let ids: Vec<_> = seen.into_iter().map(|it| it.id.clone()).collect();
    match call.desktop.probe_all(window, &ids, call.stop) {
        Ok(nodes) => Ok(Some(nodes.iter().map(Item::of).collect())),
        Err(error) if error.code == Code::ElementNotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// No controls, if `root` is gone.
fn read(call: &Call, window: &Window, root: Option<&NodeId>, reach: Reach) -> Result<Vec<Node>> {
    let options = ReadOptions {
        root: root.cloned(),
        reach,
        max_nodes: MAX_NODES,
        // An app may count in units that are smaller than characters.
        max_value_chars: 2 * LONGEST_VALUE,
        web: false,
        focus: false,
    };
    match call.desktop.read(window, &options, call.stop) {
        Err(error) if error.code == Code::ElementNotFound => Ok(Vec::new()),
        tree => Ok(tree?.nodes),
    }
}

/// What the window has in view.
pub fn read_view(call: &Call, window: &Window) -> Result<Layout> {
    Ok(Layout::of(&read(call, window, None, Reach::Visible)?))
}

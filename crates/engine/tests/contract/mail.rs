//! A mail app on the fake desktop, which a test can change at any moment of an action.
//!
//! As a real app does, it takes a click at its place and a key where its focus is, whatever is there
//! by then. It logs what each input meant when it arrived.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use platform::*;

use crate::fake::{Fake, Nothing, unsupported};

pub const PID: u32 = 1;
pub const MAIN: WindowId = 1;
/// It asks a question, and is not modal.
pub const QUESTION: WindowId = 2;
/// An action on it keeps the app's lane for as long as [`Mail::palette_is_busy`] is set.
pub const PALETTE: WindowId = 3;
const ALERT: WindowId = 4;
/// The window of the person's own app.
pub const DIARY: WindowId = 5;

const AREA: Rect = Rect { x: 0, y: 0, width: 320, height: 400 };
/// How many characters the back end sends in one write.
const BATCH: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    None,
    /// A clock, a counter and a progress bar go on, and the title gets a modified mark.
    Tick,
    /// Every button stands for something else.
    Relabel,
    /// The rows keep their controls, and show other people.
    Resort,
    OpenDialog,
    /// The same controls show another document, or ask another question.
    SwitchDocument,
    Close,
    /// The person presses a key.
    TheirKey,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    BeforeTheCall,
    WaitForTheLane,
    WaitForThePerson,
    /// The back end's own waits.
    Pause,
    WaitUntil,
    /// The back end is slow, and does not say so.
    Delay,
    /// Counted from 1.
    AfterWrite(usize),
}

#[derive(Default)]
pub struct Mail {
    pub people: Vec<&'static str>,
    pub script: Option<(Moment, Change)>,
    /// Each input, with what it reached.
    pub log: Vec<String>,
    /// The window that has the person's focus.
    pub front: WindowId,
    /// The focused control of the main window and of the question.
    pub focus: [String; 2],
    pub person: PersonInput,
    pub palette_is_busy: bool,
    pub palette_was_clicked: bool,
    /// The title is the text of the first field, as in an editor with a new document.
    pub is_named_after_its_text: bool,
    /// To, Subject and Password.
    pub texts: [String; 3],
    changes: Vec<Change>,
}

const FIELDS: [&str; 3] = ["to", "subject", "password"];

impl Mail {
    pub fn new(people: Vec<&'static str>) -> Self {
        Self { people, front: DIARY, focus: ["to", "no"].map(str::to_owned), ..Self::default() }
    }

    /// Makes the scripted change if its moment has come, and says whether it has.
    pub fn reach(&mut self, moment: Moment) -> bool {
        let Some((_, change)) = self.script.take_if(|(due, _)| *due == moment) else {
            return false;
        };
        match change {
            Change::Resort => self.people.rotate_left(1),
            Change::TheirKey => self.person.last_key = Some(Instant::now()),
            _ => self.changes.push(change),
        }
        true
    }

    fn pick<T>(&self, change: Change, before: T, after: T) -> T {
        if self.changes.contains(&change) { after } else { before }
    }

    fn document(&self, window: WindowId) -> &'static str {
        match window {
            MAIN => self.pick(Change::SwitchDocument, "Draft", "Thesis"),
            QUESTION => self.pick(Change::SwitchDocument, "Save the draft?", "Erase the disk?"),
            _ => "Elsewhere",
        }
    }

    fn windows(&self) -> Vec<Window> {
        let has_alert = self.changes.contains(&Change::OpenDialog);
        let name = match self.texts[0].as_str() {
            text if self.is_named_after_its_text && !text.is_empty() => text,
            _ => self.document(MAIN),
        };
        let title = format!("{}{name} - Mail", self.pick(Change::Tick, "", "(3) *"));
        let all = [
            (ALERT, "Warning", WindowKind::Dialog),
            (DIARY, "Diary", WindowKind::Normal),
            (QUESTION, "Question", WindowKind::Dialog),
            (PALETTE, "Palette", WindowKind::Normal),
            (MAIN, &title, WindowKind::Normal),
        ];
        let is_open = |id| match id {
            ALERT => has_alert,
            MAIN | QUESTION => !self.changes.contains(&Change::Close),
            _ => true,
        };
        let window = |(id, title, kind): (WindowId, &str, _)| Window {
            id,
            app: App {
                process: Process { pid: PID + u32::from(id == DIARY), started: 0 },
                name: "Fake".into(),
                bundle_id: None,
            },
            title: title.into(),
            bounds: AREA,
            kind,
            presence: Presence::Shown,
            focused: id == self.front,
            maximized: false,
            fullscreen: false,
            parent: None,
            blocked_by: (has_alert && matches!(id, MAIN | QUESTION)).then_some(ALERT),
            space: None,
        };
        let mut open: Vec<_> = all.into_iter().filter(|it| is_open(it.0)).map(window).collect();
        open.sort_by_key(|window| !window.focused);
        open
    }

    /// Depth first. The focus goes through them in this order too.
    fn controls(&self, window: WindowId) -> Result<Vec<Node>> {
        use Role::*;
        self.windows().iter().find(|it| it.id == window).ok_or(Code::WindowNotFound)?;
        let node = |depth, role: Role, id: &str, label: &str, [x, line, width]: [i32; 3]| {
            let area = Some(Rect::new(x, line * 30, width, 30));
            let focusable = matches!(role, Button | TextField);
            let (id, label) = (NodeId(id.into()), label.to_owned());
            Node {
                id,
                depth,
                role,
                label,
                bounds: area,
                visible: area,
                focusable,
                ..Node::default()
            }
        };
        let button = |depth, id: &str, [label, other]: [&str; 2], [x, line]: [i32; 2]| {
            node(depth, Button, id, self.pick(Change::Relabel, label, other), [x, line, 80])
        };
        let field = |index: usize, label, line| {
            let (text, secure) = (&self.texts[index], FIELDS[index] == "password");
            let value = (!secure).then(|| text.clone());
            let selection = Some(text.len()..text.len());
            let plain = node(1, TextField, FIELDS[index], label, [0, line, 200]);
            Node { value, selection, secure, editable: true, ..plain }
        };
        let over = |height, node: Node| {
            let area = node.bounds.map(|area| Rect { height, ..area });
            Node { bounds: area, visible: area, ..node }
        };
        let role = if window == QUESTION { Dialog } else { Window };
        let mut all = vec![over(AREA.height, node(0, role, "root", "", [0, 0, AREA.width]))];
        if window == MAIN {
            all.push(node(1, TabGroup, "tabs", "", [0, 0, 200]));
            for (name, x) in [("Draft", 0), ("Thesis", 100)] {
                let selected = Some(name == self.document(MAIN));
                all.push(Node { selected, ..node(2, Tab, name, name, [x, 0, 100]) });
            }
            all.extend([field(0, "To", 1), field(1, "Subject", 2)]);
            all.push(over(120, node(1, List, "list", "People", [0, 3, 200])));
            for (row, name) in (0..).zip(&self.people) {
                all.extend([
                    node(2, ListItem, &format!("row{row}"), "", [0, 3 + row, 200]),
                    node(3, StaticText, &format!("name{row}"), name, [0, 3 + row, 60]),
                    button(3, &format!("delete{row}"), ["Delete", "Block"], [120, 3 + row]),
                ]);
            }
            all.extend([button(1, "send", ["Send", "Discard"], [0, 8]), field(2, "Password", 9)]);
            let progress = Some(self.pick(Change::Tick, "10", "20").to_owned());
            all.extend([
                node(
                    1,
                    StaticText,
                    "clock",
                    self.pick(Change::Tick, "10:42", "10:43"),
                    [0, 11, 80],
                ),
                node(
                    1,
                    StaticText,
                    "count",
                    self.pick(Change::Tick, "2 new", "3 new"),
                    [80, 11, 80],
                ),
                Node { value: progress, ..node(1, ProgressBar, "progress", "", [160, 11, 80]) },
            ]);
        } else {
            all.extend([
                node(1, StaticText, "question", self.document(window), [0, 0, 200]),
                button(1, "no", ["No", "Always"], [0, 3]),
                button(1, "yes", ["Yes", "Never"], [120, 3]),
            ]);
        }
        let status = if self.log.is_empty() { "Idle" } else { "Touched" };
        all.push(node(1, StatusBar, "bar", "", [0, 12, 200]));
        all.push(node(2, StaticText, "status", status, [0, 12, 200]));
        Ok(all)
    }

    fn focus_in(&mut self, window: WindowId) -> &mut String {
        &mut self.focus[usize::from(window != MAIN)]
    }

    /// A click has a place. Anything else goes to the focused control.
    fn receive(&mut self, window: WindowId, input: &str, place: Option<Point>) {
        let takes_input =
            self.windows().iter().any(|it| it.id == window && it.blocked_by.is_none());
        let controls = self.controls(window).ok().filter(|_| takes_input).unwrap_or_default();
        let focus = self.focus_in(window).clone();
        let is_reached = |it: &Node| match place {
            Some(place) => it.bounds.is_some_and(|area| area.contains(place)),
            None => *it.id.0 == focus,
        };
        let Some(index) = controls.iter().rposition(is_reached) else {
            return self.log.push(format!("{input} > something unseen"));
        };
        let Node { id, role, label, .. } = &controls[index];
        let row = id.0.strip_prefix("delete").map(|row| self.people[row.parse::<usize>().unwrap()]);
        let row = row.map(|name| format!(" of {name}")).unwrap_or_default();
        self.log.push(format!("{input} > {role} {label}{row} in {}", self.document(window)));
        let typed = input.strip_prefix("text ").unwrap_or_default();
        if let Some(field) = FIELDS.iter().position(|name| **name == *id.0) {
            self.texts[field].push_str(typed.trim_end_matches('\t'));
        }
        if input == "tab" || typed.ends_with('\t') {
            let next = controls[index + 1..].iter().find(|it| it.focusable).unwrap();
            *self.focus_in(window) = next.id.0.to_string();
        }
    }
}

impl Fake<Mail> {
    fn deliver(
        &self,
        permit: &Permit,
        window: &Window,
        input: &str,
        at: Option<Point>,
    ) -> Result<bool> {
        permit.write(|| {
            let mut mail = self.0.lock();
            mail.receive(window.id, input, at);
            let count = mail.log.len();
            mail.reach(Moment::AfterWrite(count));
            Ok(true)
        })
    }

    fn type_text(&self, permit: &Permit, window: &Window, text: &str) -> Result<bool> {
        permit.type_in_parts(text, |part| {
            for (index, batch) in part.as_bytes().chunks(BATCH).enumerate() {
                if index > 0 {
                    permit.between_batches()?;
                }
                let input = format!("text {}", String::from_utf8_lossy(batch));
                self.deliver(permit, window, &input, None)?;
            }
            Ok(true)
        })
    }

    fn wait_as_scripted(&self, permit: &Permit) -> Result<()> {
        let reach = |moment| self.0.lock().reach(moment);
        if reach(Moment::Pause) {
            permit.pause(Duration::from_millis(1))?;
        }
        if reach(Moment::Delay) {
            std::thread::sleep(Duration::from_millis(150));
        }
        permit.wait_until(Duration::from_secs(30), || Ok(!reach(Moment::WaitUntil))).map(drop)
    }
}

impl Input for Fake<Mail> {
    /// An action asks this once it has waited a while for the lane.
    fn ping(&self, window: &Window, _: &StopToken) -> Result<()> {
        let mut mail = self.0.lock();
        if window.id != PALETTE && mail.reach(Moment::WaitForTheLane) {
            mail.palette_is_busy = false;
        }
        mail.controls(window.id).map(drop)
    }

    fn check_route(&self, _: &Window, _: &Gesture, _: Mode) -> Result<()> {
        Ok(())
    }

    fn bring_forward(&self, window: &Window, _: &StopToken) -> Result<Box<dyn Borrowed>> {
        self.0.lock().front = window.id;
        Ok(Box::new(Nothing))
    }

    fn send(&self, window: &Window, gesture: &Gesture, permit: &Permit) -> Result<Receipt> {
        if window.id == PALETTE {
            self.0.lock().palette_was_clicked = true;
            while self.0.lock().palette_is_busy {
                permit.stop().pause(Duration::from_millis(5))?;
            }
            return permit.write(|| Ok(Receipt { acknowledged: true }));
        }
        if permit.mode() == Mode::Foreground {
            permit.bring_forward(window)?;
        }
        self.wait_as_scripted(permit)?;
        let acknowledged = match gesture {
            Gesture::Click { target: Target::Point(place), .. } => {
                self.deliver(permit, window, "click", Some(*place))
            }
            Gesture::Click { target: Target::Control(control), .. } => {
                self.deliver(permit, window, "click", control.visible.map(Rect::center))
            }
            Gesture::Keys(chords) => permit.press_each(chords, |chord| {
                let input = match chord.key {
                    Key::Character(character) if chord.types_text() => format!("text {character}"),
                    Key::Named(name) => format!("{name:?}").to_lowercase(),
                    _ => "shortcut".to_owned(),
                };
                self.deliver(permit, window, &input, None)
            }),
            Gesture::InsertText { text, .. } => self.type_text(permit, window, text),
            Gesture::ReplaceText { text, field } => {
                permit.check()?;
                *self.0.lock().focus_in(window.id) = field.id.0.to_string();
                self.type_text(permit, window, text)
            }
            _ => Err(Code::Unsupported.into()),
        }?;
        Ok(Receipt { acknowledged })
    }
}

impl Person for Fake<Mail> {
    fn person_input(&self) -> Result<PersonInput> {
        let mut mail = self.0.lock();
        let holds_key = mail.reach(Moment::WaitForThePerson) || mail.person.holds_key;
        Ok(PersonInput { holds_key, last_choice: Choice::Never, ..mail.person })
    }

    fn focus_holder(&self) -> Result<Option<FocusHolder>> {
        Ok(self.windows()?.iter().find(|window| window.focused).map(FocusHolder::from))
    }

    fn give_focus(&self, holder: FocusHolder, _: &StopToken) -> Result<bool> {
        Ok(holder.window.map(|id| self.0.lock().front = id).is_some())
    }

    /// Only an action moves the focus here, so there is nothing to tell of.
    fn watch_focus(&self, _: &Notifier) -> Option<Subscription> {
        Some(Box::new(()))
    }
}

impl Inventory for Fake<Mail> {
    fn apps(&self) -> Result<Vec<App>> {
        let windows = self.windows()?.into_iter();
        Ok(windows.filter(|it| matches!(it.id, PALETTE | DIARY)).map(|it| it.app).collect())
    }

    fn process(&self, pid: u32) -> Option<Process> {
        Some(Process { pid, started: 0 })
    }

    fn windows(&self) -> Result<Vec<Window>> {
        Ok(self.0.lock().windows())
    }

    fn displays(&self) -> Result<Vec<Display>> {
        let name = "1".into();
        Ok(vec![Display { name, bounds: AREA, visible_bounds: AREA, scale: 1.0, rotation: 0 }])
    }

    fn devices(&self) -> Result<Devices> {
        Ok(Devices::default())
    }
}

impl Accessibility for Fake<Mail> {
    fn read(&self, window: &Window, options: &ReadOptions, stop: &StopToken) -> Result<Tree> {
        let all = self.0.lock().controls(window.id)?;
        let is_root = |it: &Node| options.root.as_ref().is_none_or(|root| *root == it.id);
        let start = all.iter().position(is_root).ok_or(Code::ElementNotFound)?;
        let top = all[start].depth;
        let inside = all[start + 1..].iter().take_while(|it| it.depth > top);
        let nodes = all[start..=start].iter().chain(inside);
        let nodes = nodes.map(|it| Node { depth: it.depth - top, ..it.clone() }).collect();
        Ok(Tree { nodes, focus: self.focus(window, stop)?, ..Tree::default() })
    }

    fn probe(&self, window: &Window, id: &NodeId, _: &StopToken) -> Result<Node> {
        let all = self.0.lock().controls(window.id)?;
        Ok(all.into_iter().find(|it| it.id == *id).ok_or(Code::ElementNotFound)?)
    }

    fn focus(&self, window: &Window, _: &StopToken) -> Result<Option<NodeId>> {
        Ok(Some(NodeId(self.0.lock().focus_in(window.id).as_str().into())))
    }

    fn open_menus(&self, _: &Window, _: &StopToken) -> Result<Vec<Vec<Node>>> {
        Ok(Vec::new())
    }

    unsupported! {
        menu_bar(&Window, &StopToken) -> Tree;
        table(&Window, &NodeId, &Rows, &StopToken) -> Table;
        text(&Window, &NodeId, &StopToken) -> Option<Text>;
        scale(&Window, &NodeId, &StopToken) -> Option<Scale>;
        page_address(&Window, &NodeId, &StopToken) -> Option<String>;
    }

    fn chosen_file(&self, _: &Window, _: &StopToken) -> Result<Option<String>> {
        Ok(None)
    }
}

impl Camera for Fake<Mail> {
    /// Each control is filled with a shade that stands for its label.
    fn capture_window(&self, window: &Window, _: &StopToken) -> Result<Picture> {
        let (width, height) = (AREA.width as usize, AREA.height as usize);
        let mut bgrx = vec![0; width * height * 4];
        for control in self.0.lock().controls(window.id)? {
            let (area, mut shade) = (control.bounds.unwrap(), DefaultHasher::new());
            control.label.hash(&mut shade);
            for y in area.y..area.bottom() {
                let start = (y as usize * width + area.x as usize) * 4;
                bgrx[start..][..area.width as usize * 4].fill(shade.finish() as u8);
            }
        }
        Ok(Picture { width: width as u32, height: height as u32, bgrx })
    }

    unsupported! {
        capture_display(&Display) -> Picture;
        recognize_text(&Picture, &StopToken) -> Vec<TextLine>;
    }
}

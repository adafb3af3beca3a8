//! Desktop entries: the `.desktop` files that name installed apps and say how to start them.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Instant;
use std::{env, fs};

use parking_lot::Mutex;
use platform::timing::INSTALLED_APPS_LIFETIME;

/// How deep folders are searched, since they may link to themselves.
const MOST_LEVELS: usize = 4;
const MOST_BYTES: u64 = 1 << 20;

/// The person's language as entries name it: with its country, and without.
static LANGUAGES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(variable);
    let locale = locale.unwrap_or_default();
    let start = |ends: &[char]| locale.split(ends).next().unwrap_or_default().to_owned();
    vec![start(&['.', '@']), start(&['.', '@', '_'])]
});

/// An installed app, as its `.desktop` file describes it.
#[derive(Clone, Debug)]
pub struct DesktopEntry {
    pub id: String,
    pub file: PathBuf,
    pub name: String,
    /// Its name in the person's language, if it has one there.
    pub local_name: Option<String>,
    /// Its generic name and keywords.
    pub keywords: String,
    /// The program and its arguments, for opening no document. Empty when it has no valid one.
    pub command: Vec<String>,
    /// The words of its `Exec` line, with their field codes.
    exec: Vec<String>,
    /// Its further commands, such as "New Window", each with its title.
    pub actions: Vec<(String, Vec<String>)>,
    pub media_types: Vec<String>,
    pub folder: Option<PathBuf>,
    pub needs_terminal: bool,
    pub in_menus: bool,
    pub class: String,
}

impl DesktopEntry {
    /// Reads a `.desktop` file. None unless the file describes an app that has not been deleted.
    pub fn read(id: String, file: &Path) -> Option<Self> {
        let mut text = Vec::new();
        let opened = file.is_file().then(|| fs::File::open(file))?.ok()?;
        opened.take(MOST_BYTES).read_to_end(&mut text).ok()?;
        Self::parse(id, file, &String::from_utf8_lossy(&text))
    }

    /// The command that opens a document. The document is one argument, and the last one if the
    /// entry has no field code for it. None if its field code is within a longer word.
    pub fn command_for(&self, document: &str) -> Option<Vec<String>> {
        let fill = |word: &String| expand(word, &self.name, &self.file, Some(document));
        let mut words: Vec<_> = self.exec.iter().filter_map(fill).collect();
        if words == self.command && !words.is_empty() {
            let has_place =
                |word: &String| ["%f", "%u"].iter().any(|code| word.to_lowercase().contains(code));
            if self.exec.iter().any(has_place) {
                return None;
            }
            words.push(document.to_owned());
        }
        Some(words)
    }

    fn parse(id: String, file: &Path, text: &str) -> Option<Self> {
        let keys = group(text, "Desktop Entry");
        let get = |key| value(&keys, key);
        let is_set = |key| keys.get(key) == Some(&"true");
        if get("Type")? != "Application" || is_set("Hidden") {
            return None;
        }
        let name = get("Name").unwrap_or_else(|| id.clone());
        let exec = words(&keys);
        let action = |id: &str| {
            let keys = group(text, &format!("Desktop Action {id}"));
            let command =
                words(&keys).iter().filter_map(|word| expand(word, &name, file, None)).collect();
            Some((value(&keys, "Name")?, command))
        };
        Some(Self {
            command: exec.iter().filter_map(|word| expand(word, &name, file, None)).collect(),
            exec,
            actions: get("Actions").unwrap_or_default().split(';').filter_map(action).collect(),
            media_types: get("MimeType")
                .unwrap_or_default()
                .split(';')
                .map(str::to_owned)
                .collect(),
            folder: get("Path").map(PathBuf::from),
            needs_terminal: is_set("Terminal"),
            class: get("StartupWMClass").unwrap_or_default(),
            in_menus: !is_set("NoDisplay"),
            local_name: LANGUAGES.iter().find_map(|it| value(&keys, &format!("Name[{it}]"))),
            keywords: ["GenericName", "Keywords"].map(|key| get(key).unwrap_or_default()).join(";"),
            file: file.to_owned(),
            id,
            name,
        })
    }
}

/// The keys of one group of a file in the format of desktop entries.
pub fn group<'a>(text: &'a str, name: &str) -> HashMap<&'a str, &'a str> {
    let heading = format!("[{name}]");
    let lines = text.lines().map(str::trim).skip_while(|line| *line != heading);
    let pairs = lines.skip(1).take_while(|line| !line.starts_with('['));
    pairs
        .filter_map(|line| line.split_once('='))
        .map(|(key, value)| (key.trim_end(), value.trim_start()))
        .collect()
}

fn value(keys: &HashMap<&str, &str>, key: &str) -> Option<String> {
    keys.get(key).map(|value| unescape(value)).filter(|text| !text.is_empty())
}

fn words(keys: &HashMap<&str, &str>) -> Vec<String> {
    value(keys, "Exec").and_then(|exec| shlex::split(&exec)).unwrap_or_default()
}

fn unescape(value: &str) -> String {
    let (mut text, mut rest) = (String::new(), value.chars());
    while let Some(next) = rest.next() {
        match (next == '\\').then(|| rest.next()).flatten() {
            None => text.push(next),
            Some('s') => text.push(' '),
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some('r') => text.push('\r'),
            Some('\\') => text.push('\\'),
            Some(other) => text.extend(['\\', other]),
        }
    }
    text
}

/// Fills in a word's field codes. A word that stands for nothing is dropped.
fn expand(word: &str, name: &str, file: &Path, document: Option<&str>) -> Option<String> {
    // Within a longer word, which may be a shell's command, a document could be read as code.
    let is_option =
        |head: &str| head.starts_with('-') && head.ends_with('=') && !head.contains(' ');
    let document = document.filter(|_| {
        word.split_once('%')
            .is_some_and(|(head, code)| code.len() == 1 && (head.is_empty() || is_option(head)))
    });
    let (mut text, mut rest) = (String::new(), word.chars());
    while let Some(next) = rest.next() {
        match (next == '%').then(|| rest.next()).flatten() {
            None => text.push(next),
            Some('%') => text.push('%'),
            Some('c') => text.push_str(name),
            Some('k') => text.push_str(&file.to_string_lossy()),
            Some('f' | 'F' | 'u' | 'U') => text.push_str(document.unwrap_or_default()),
            Some(_) => {}
        }
    }
    (word.is_empty() || !text.is_empty()).then_some(text)
}

/// Every installed app, as of a moment ago.
pub fn installed() -> Arc<[DesktopEntry]> {
    static LATEST: Mutex<Option<(Instant, Arc<[DesktopEntry]>)>> = Mutex::new(None);
    let mut latest = LATEST.lock();
    latest.take_if(|(read, _)| read.elapsed() > INSTALLED_APPS_LIFETIME);
    Arc::clone(&latest.get_or_insert_with(|| (Instant::now(), read_all().into())).1)
}

/// Every installed app. The first file with an id hides the later ones.
pub fn read_all() -> Vec<DesktopEntry> {
    let mut files = Vec::new();
    for folder in data_folders() {
        list(&folder.join("applications"), "", MOST_LEVELS, &mut files);
    }
    let mut seen = HashSet::new();
    files.retain(|(id, _)| seen.insert(id.clone()));
    files.into_iter().filter_map(|(id, file)| DesktopEntry::read(id, &file)).collect()
}

/// The XDG data folders, the person's own first.
pub fn data_folders() -> Vec<PathBuf> {
    folders(("XDG_DATA_HOME", ".local/share"), ("XDG_DATA_DIRS", "/usr/local/share:/usr/share"))
}

/// The XDG configuration folders, the person's own first.
pub fn config_folders() -> Vec<PathBuf> {
    folders(("XDG_CONFIG_HOME", ".config"), ("XDG_CONFIG_DIRS", "/etc/xdg"))
}

/// The person's own folder, then the shared ones. Each pair is a variable's name and its default.
fn folders(own: (&str, &str), shared: (&str, &str)) -> Vec<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let own = variable(own.0).map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(own.1)));
    own.into_iter()
        .chain(env::split_paths(&variable(shared.0).unwrap_or(shared.1.into())))
        .collect()
}

fn list(folder: &Path, prefix: &str, levels: usize, files: &mut Vec<(String, PathBuf)>) {
    let mut children: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
    children.sort_by_key(fs::DirEntry::file_name);
    for child in children {
        let name = format!("{prefix}{}", child.file_name().to_string_lossy());
        match name.strip_suffix(".desktop") {
            Some(id) => files.push((id.to_owned(), child.path())),
            None if levels > 0 => list(&child.path(), &format!("{name}-"), levels - 1, files),
            None => {}
        }
    }
}

/// The entry that claims windows of this instance or class.
pub fn for_class<'a>(
    entries: &'a [DesktopEntry],
    instance: &str,
    class: &str,
) -> Option<&'a DesktopEntry> {
    let named = |name: &str| {
        let declared = entries.iter().filter(|entry| entry.class.eq_ignore_ascii_case(name));
        let by_id = entries.iter().filter(|entry| entry.id.eq_ignore_ascii_case(name));
        declared.chain(by_id).min_by_key(|entry| (!entry.in_menus, entry.command.len()))
    };
    [instance, class].into_iter().filter(|name| !name.is_empty()).find_map(named)
}

/// The entry that runs just this program. An interpreter's does not stand for its scripts.
pub fn for_program<'a>(entries: &'a [DesktopEntry], program: &Path) -> Option<&'a DesktopEntry> {
    let plain = entries.iter().filter(|entry| entry.in_menus && !entry.needs_terminal);
    plain.into_iter().find(|entry| match &entry.command[..] {
        [only] => Path::new(only).file_name() == program.file_name(),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(id: &str, keys: &str) -> Option<DesktopEntry> {
        let text = format!("# Note\n[Desktop Entry]\nType=Application\nName=My App\n{keys}");
        DesktopEntry::parse(id.to_owned(), Path::new("/apps/my.desktop"), &text)
    }

    #[test]
    fn a_command_is_split_into_words_and_no_shell_reads_it() {
        let exec = r#"Exec="/opt/my app/run" %U --title=%c "a \\"b\\" \\$HOME" 100%% ; $(id) %i"#;
        let words = ["/opt/my app/run", "--title=My App", "a \"b\" $HOME", "100%", ";", "$(id)"];
        assert_eq!(entry("my", exec).unwrap().command, words);
        assert!(entry("my", "Exec=\"unclosed").unwrap().command.is_empty());
    }

    #[test]
    fn a_document_is_one_argument_and_never_part_of_a_shells_command() {
        let command =
            |exec: &str| entry("my", exec).unwrap().command_for("/a $(b) %c").unwrap_or_default();
        assert_eq!(command("Exec=run %U -x"), ["run", "/a $(b) %c", "-x"]);
        assert_eq!(command("Exec=run --file=%f"), ["run", "--file=/a $(b) %c"]);
        assert_eq!(command("Exec=run"), ["run", "/a $(b) %c"]);
        assert_eq!(command("Exec=sh -c \"run %f\""), [""; 0]);
    }

    #[test]
    fn only_the_main_group_of_an_undeleted_entry_counts() {
        let with_action = entry("my", "Exec=run\n[Desktop Action new]\nName=New\nExec=other");
        assert_eq!(with_action.map(|entry| entry.command), Some(vec!["run".to_owned()]));
        assert!(entry("my", "Exec=run\nHidden=true").is_none());
    }

    #[test]
    fn a_window_finds_its_entry_by_class_id_or_program() {
        let entries = [
            entry("org.pad-settings", "Exec=pad --settings"),
            entry("org.pad", "Exec=pad %U"),
            entry("sheets", "Exec=office --calc\nStartupWMClass=office-calc"),
            entry("python", "Exec=python3\nTerminal=true"),
        ];
        let entries = entries.map(Option::unwrap);
        let id = |entry: Option<&DesktopEntry>| entry.map(|entry| entry.id.clone());
        assert_eq!(id(for_class(&entries, "office", "Office-Calc")).unwrap(), "sheets");
        assert_eq!(id(for_class(&entries, "org.pad", "")).unwrap(), "org.pad");
        assert_eq!(id(for_class(&entries, "", "")), None);
        assert_eq!(id(for_program(&entries, Path::new("/bin/pad"))).unwrap(), "org.pad");
        assert_eq!(id(for_program(&entries, Path::new("/bin/python3"))), None);
    }
}

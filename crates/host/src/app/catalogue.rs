//! The installed apps, and which of them a file belongs to.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use platform::{AppEntry, Program};
use protocol::timing::INSTALLED_APPS_LIFETIME;
use protocol::{Code, Error};

use super::AppIdentity;
use crate::agent::{app_run_by, is_launcher, is_runtime, without_versions};
use crate::process::ProcessInfo;
use crate::system;
use crate::text::printable;

/// What the program behind a starter adds to that starter's name.
const ENDINGS: [&str; 6] = ["-bin", ".bin", "-server", "-real", ".real", "-wrapped"];
const LONGEST_SCRIPT: u64 = 64 << 10;
/// The kernel keeps this much of a process's name.
const LONGEST_PROCESS_NAME: usize = 15;

/// The installed apps at one moment.
pub struct Catalogue {
    /// Of those that start the same program, the one that names it best comes first.
    apps: Vec<InstalledApp>,
    identified: Mutex<HashMap<PathBuf, AppIdentity>>,
}

struct InstalledApp {
    entry: AppEntry,
    /// The program, script or package that it starts. Where that cannot be told, the entry's file.
    program: PathBuf,
}

impl Catalogue {
    /// The installed apps, as of a moment ago.
    pub fn current() -> Arc<Self> {
        static LATEST: Mutex<Option<(Instant, Arc<Catalogue>)>> = Mutex::new(None);
        let mut latest = LATEST.lock();
        latest.take_if(|(read, _)| read.elapsed() > INSTALLED_APPS_LIFETIME);
        let read = || (Instant::now(), Arc::new(Self::of(system::app_entries())));
        Arc::clone(&latest.get_or_insert_with(read).1)
    }

    pub fn of(mut entries: Vec<AppEntry>) -> Self {
        entries.sort_by_key(|entry| (!entry.is_listed, entry.command.len()));
        let install = |entry: AppEntry| InstalledApp {
            program: started_by(&entry.command).unwrap_or_else(|| entry.file.clone()),
            entry,
        };
        Self { apps: entries.into_iter().map(install).collect(), identified: Mutex::default() }
    }

    /// The app of a program, a script or a package.
    pub fn identify(&self, file: &Path) -> AppIdentity {
        let identify = || {
            let file = app_file(file);
            let app = self.owner(&file);
            let text = |path: &Path| printable(&path.to_string_lossy());
            let file_name = || text(Path::new(file.file_name().unwrap_or_default()));
            AppIdentity {
                key: without_versions(&text(app.map_or(&file, |app| &app.program))),
                name: app.map_or_else(file_name, |app| printable(&app.entry.name)),
                path: text(&file),
            }
        };
        self.identified.lock().entry(file.to_owned()).or_insert_with(identify).clone()
    }

    /// The app that a launch would start, and its entry if it is installed.
    pub fn launched(&self, program: &Program) -> (AppIdentity, Option<&AppEntry>) {
        let (file, app) = match program {
            Program::BundleId(id) => (PathBuf::from(id), self.with_id(id)),
            Program::Path(path) => {
                let file = package_started_by(path).or_else(|| path.canonicalize().ok());
                let file = file.unwrap_or_else(|| path.clone());
                let by_entry = self.apps.iter().find(|app| app.entry.file == *path);
                let app = by_entry.or_else(|| self.owner(&file));
                (file, app)
            }
        };
        (self.identify(app.map_or(&file, |app| &app.program)), app.map(|app| &app.entry))
    }

    /// The installed apps that go by this id, name or alias, in any letter case.
    pub fn called(&self, name: &str) -> Vec<AppIdentity> {
        let wanted = plain(name);
        let tests: [&dyn Fn(&AppEntry) -> bool; 2] =
            [&|entry| plain(&entry.name) == wanted || plain(&entry.id) == wanted, &|entry| {
                entry.aliases.iter().any(|alias| plain(alias) == wanted)
            }];
        let mut found: Vec<AppIdentity> = Vec::new();
        for fits in tests.into_iter().filter(|_| !wanted.is_empty()) {
            for app in self.apps.iter().filter(|app| fits(&app.entry)) {
                let app = self.identify(&app.program);
                found.extend(found.iter().all(|it| !it.is(&app)).then_some(app));
            }
            if !found.is_empty() {
                break;
            }
        }
        found
    }

    /// The installed app with this id, or else with this class of windows.
    pub fn claimed(&self, id: &str) -> Option<AppIdentity> {
        self.with_id(id).map(|app| self.identify(&app.program))
    }

    /// Whether the person can start the app from the desktop's list.
    pub fn lists(&self, app: &AppIdentity) -> bool {
        self.owner(Path::new(&app.path)).is_some_and(|it| it.entry.is_listed)
    }

    /// Finds an app as the person writes it: by a name or a path. `known` has apps that need not be
    /// installed any more.
    pub fn find(&self, written: &str, known: &[AppIdentity]) -> Result<AppIdentity, Error> {
        let written = written.trim();
        let shown = format!("\"{:.200}\"", printable(written));
        let words = [AppIdentity::commands(), AppIdentity::desktop()];
        let is_meant = |app: &&AppIdentity| {
            app.key == plain(written) || app.key == written || app.path == written
        };
        if let Some(app) = words.iter().chain(known).find(is_meant) {
            return Ok(app.clone());
        }
        let mut found = self.called(written);
        if found.is_empty() {
            found.extend(known.iter().filter(|app| plain(&app.name) == plain(written)).cloned());
        }
        match &found[..] {
            [only] => return Ok(only.clone()),
            [] => {}
            several => {
                let paths = Vec::from_iter(several.iter().map(|app| app.path.as_str()));
                let message = format!("Several apps are called {shown}: {}.", paths.join(", "));
                return Err(
                    Error::new(Code::TargetAmbiguous, message).with_hint("Give one of those.")
                );
            }
        }
        let hint =
            "Give the app's name as your desktop lists it, or the path of its program or script.";
        let file = match written.contains('/') {
            true => std::path::absolute(written).ok().filter(|path| path.exists()),
            false => system::on_path(written),
        };
        let missing = || Error::new(Code::AppNotFound, format!("No app is called {shown}."));
        let (app, _) =
            self.launched(&Program::Path(file.ok_or_else(|| missing().with_hint(hint))?));
        if is_runtime(Path::new(&app.path)) || app.is_unidentified() {
            return Err(
                Error::invalid(format!("{shown} only runs other programs.")).with_hint(hint)
            );
        }
        Ok(app)
    }

    fn with_id(&self, id: &str) -> Option<&InstalledApp> {
        let with = |id: &str| self.apps.iter().find(|app| app.entry.id == id);
        let with_class = || {
            let fits = |name: &String| !id.is_empty() && name.eq_ignore_ascii_case(id);
            self.apps.iter().find(|app| fits(&app.entry.class) || fits(&app.entry.id))
        };
        with(id).or_else(|| with(id.strip_suffix(".desktop")?)).or_else(with_class)
    }

    fn owner(&self, file: &Path) -> Option<&InstalledApp> {
        let starts_it = self.apps.iter().find(|app| app.program == file);
        starts_it.or_else(|| self.apps.iter().find(|app| hands_over(&app.program, file)))
    }
}

/// What a command runs, past `env`, a package's launcher or an interpreter.
fn started_by(command: &[String]) -> Option<PathBuf> {
    let (first, rest) = command.split_first()?;
    let is_operand = |word: &&String| !word.starts_with('-') && !word.contains('=');
    let path = if first.contains('/') { first.into() } else { system::on_path(first)? };
    if path.ends_with("env") {
        return started_by(&rest[rest.iter().position(|word| is_operand(&word))?..]);
    }
    if path.ends_with("flatpak") {
        let id = rest.iter().skip_while(|word| *word != "run").skip(1).find(is_operand)?;
        return Some(format!("flatpak:{}", id.split('/').next()?).into());
    }
    package_started_by(&path).or_else(|| {
        let executable = path.canonicalize().ok().filter(|it| !is_launcher(it))?;
        app_run_by(&ProcessInfo {
            executable,
            arguments: command.to_vec(),
            folder: PathBuf::new(),
            environment: Vec::new(),
            signer: None,
        })
    })
}

/// The package that one of Snap's or Flatpak's links starts.
fn package_started_by(link: &Path) -> Option<PathBuf> {
    let (folder, name) = (link.parent()?, link.file_name()?.to_str()?);
    if folder.ends_with("snap/bin") {
        return Some(format!("snap:{}", name.split('.').next()?).into());
    }
    folder.ends_with("flatpak/exports/bin").then(|| format!("flatpak:{name}").into())
}

/// What stands for the app of a file: its snap, its outermost bundle, or else the file.
fn app_file(file: &Path) -> PathBuf {
    if let Some(snap) = file.strip_prefix("/snap").ok().and_then(|rest| rest.iter().next()) {
        return format!("snap:{}", snap.display()).into();
    }
    let contents = file.ancestors().filter(|folder| folder.ends_with("Contents"));
    let bundles =
        contents.filter_map(Path::parent).filter(|it| it.extension() == Some("app".as_ref()));
    // A process that hides its executable has only a name.
    let on_path =
        || system::on_path(file.to_str().filter(|it| !it.contains('/'))?)?.canonicalize().ok();
    bundles.last().map(Path::to_owned).or_else(on_path).unwrap_or_else(|| file.to_owned())
}

/// Whether `starter` only starts `file`, as the scripts in front of browsers and office suites do.
fn hands_over(starter: &Path, file: &Path) -> bool {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (own, other) = (name(starter), name(file));
    if file.is_relative() {
        return own == other || (other.len() == LONGEST_PROCESS_NAME && own.starts_with(&other));
    }
    let Some(folder) = starter.parent().filter(|_| starter.is_absolute()) else { return false };
    let is_shared = |folder: &Path| ["bin", "sbin", "games"].iter().any(|it| folder.ends_with(it));
    let prefix = folder.parent().filter(|_| is_shared(folder)).unwrap_or(folder);
    let ending =
        other.trim_start_matches('.').strip_prefix(&own).filter(|_| file.starts_with(prefix));
    if ending.is_some_and(|ending| ENDINGS.contains(&ending)) {
        return true;
    }
    let Some(place) = file.parent().filter(|place| !is_shared(place)) else { return false };
    let is_installed = ["/opt", "/usr"].iter().any(|root| place.starts_with(root));
    script_text(starter).is_some_and(|text| {
        ending == Some("")
            || (place == folder && is_installed && script_text(file).is_none())
            || text.split([' ', '\t', '\n', '"', '\'', '=']).any(|word| Path::new(word) == file)
    })
}

fn script_text(path: &Path) -> Option<String> {
    let mut file = File::open(Some(path).filter(|it| it.is_file())?).ok()?;
    let (mut start, mut text) = ([0; 2], Vec::new());
    file.read_exact(&mut start).ok().filter(|()| start == *b"#!")?;
    file.take(LONGEST_SCRIPT).read_to_end(&mut text).ok()?;
    Some(String::from_utf8_lossy(&text).into_owned())
}

fn plain(name: &str) -> String {
    let words = Vec::from_iter(name.split_whitespace()).join(" ").to_lowercase();
    words.trim_end_matches(".desktop").to_owned()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn entry(name: &str, command: &[&str]) -> AppEntry {
        AppEntry {
            id: format!("org.{name}"),
            name: name.to_owned(),
            file: format!("/apps/org.{name}.desktop").into(),
            command: command.iter().map(|&word| word.to_owned()).collect(),
            is_listed: true,
            ..AppEntry::default()
        }
    }

    #[test]
    fn a_program_belongs_to_the_entry_whose_starter_runs_it() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let file = |path: &str, text: &str| {
            let path = root.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            path.display().to_string()
        };
        let vault = file("opt/vault/app.asar", "");
        let catalogue = Catalogue::of(vec![
            entry("Writer", &[&file("office/soffice", "#!/bin/sh"), "--writer"]),
            entry("Office", &[&file("office/soffice", "#!/bin/sh")]),
            entry("Web", &["/usr/bin/env", "A=1", &file("usr/bin/web", "#!/bin/sh")]),
            entry("Console", &[&file("usr/bin/console", "")]),
            entry("Vault", &[&file("usr/bin/vault", &format!("#!/bin/sh\nelectron \"{vault}\""))]),
            entry("Notes", &[&file("usr/bin/python3", ""), &file("scripts/notes.py", "#!")]),
        ]);
        for (path, name) in [
            ("office/soffice.bin", "Office"),
            ("usr/lib/web/web", "Web"),
            ("usr/libexec/console-server", "Console"),
            ("opt/vault/app.asar", "Vault"),
            ("scripts/notes.py", "Notes"),
            ("elsewhere/web", "web"),
            ("usr/lib/console", "console"),
            ("scripts/other.py", "other.py"),
            ("usr/bin/python3", "python3"),
        ] {
            assert_eq!(catalogue.identify(&root.join(path)).name, name, "{path}");
        }
        let running = catalogue.identify(&root.join("office/soffice.bin"));
        for written in [" wRiter ", "org.Writer.desktop", "Office"] {
            assert!(catalogue.find(written, &[]).unwrap().is(&running), "{written}");
        }
        assert!(catalogue.launched(&Program::BundleId("org.Writer".into())).0.is(&running));
        let python = root.join("usr/bin/python3").display().to_string();
        assert_eq!(catalogue.find(&python, &[]).unwrap_err().code, Code::InvalidArguments);
        assert_eq!(catalogue.find("Nothing Such", &[]).unwrap_err().code, Code::AppNotFound);
    }

    #[test]
    fn a_package_or_a_bundle_is_one_app() {
        let catalogue = Catalogue::of(vec![
            entry("Chat", &["/usr/bin/flatpak", "run", "--command=chat", "org.Chat", "@@u", "@@"]),
            entry("Mail", &["/usr/bin/env", "HINT=/a.desktop", "/snap/bin/mail.main"]),
            AppEntry { file: "/Applications/Paint.app".into(), ..entry("Paint", &[]) },
        ]);
        for (file, name, key) in [
            ("flatpak:org.Chat", "Chat", "flatpak:org.Chat"),
            ("/snap/mail/187/usr/bin/mail", "Mail", "snap:mail"),
            (
                "/Applications/Paint.app/Contents/B.app/Contents/MacOS/b",
                "Paint",
                "/Applications/Paint.app",
            ),
        ] {
            let app = catalogue.identify(Path::new(file));
            assert_eq!((app.name.as_str(), app.key.as_str()), (name, key));
        }
    }
}

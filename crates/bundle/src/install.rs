//! Puts the app in its place, and starts it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::app::{AppBundle, COMMANDS};
use crate::{Result, path_error, run, say};

pub fn install(app: AppBundle, folder: &Path) -> Result<AppBundle> {
    say("Installing");
    // A host of an earlier build would turn the new client away.
    run(Command::new(app.client()).arg("stop"))?;
    let app = move_to(app, folder)?;
    let commands = std::env::home_dir().ok_or("There is no home folder.")?.join(".local/bin");
    link_commands(&app, &commands)?;
    say("Opening the app, which asks for its permissions");
    // This fails until the person has granted them, so `status` tells whether the app runs.
    let _ = run(Command::new(app.client()).arg("request-permission"));
    run(Command::new(app.client()).arg("status"))?;
    let is_on_path = std::env::var_os("PATH")
        .is_some_and(|path| std::env::split_paths(&path).any(|each| each == commands));
    if !is_on_path {
        say(&format!("Add {} to your PATH.", commands.display()));
    }
    say("Once they are granted, run `desktop-tools stop`, so that the app starts anew with them.");
    say("Then run `desktop-tools doctor`, and `desktop-tools setup` for an agent.");
    Ok(app)
}

/// Moves the app into `folder`. A copy would not do, since macOS could open either of two apps with
/// one identifier.
fn move_to(app: AppBundle, folder: &Path) -> Result<AppBundle> {
    let place = AppBundle::place_in(folder);
    if let Ok(present) = place.canonicalize() {
        if app.root().canonicalize().is_ok_and(|root| root == present) {
            return Ok(app);
        }
        AppBundle::at(&place)?.remove()?;
    }
    fs::create_dir_all(folder).map_err(path_error(folder))?;
    // Unlike a rename, it crosses volumes.
    run(Command::new("/bin/mv").arg("--").arg(app.root()).arg(&place))?;
    AppBundle::at(&place)
}

/// Links the app's commands in `folder`. An earlier link is replaced, and any other file is kept.
fn link_commands(app: &AppBundle, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(path_error(folder))?;
    for name in COMMANDS {
        let link = folder.join(name);
        if link.is_symlink() {
            fs::remove_file(&link).map_err(path_error(&link))?;
        }
        if link.exists() {
            say(&format!("{} is another program, which the app will not serve.", link.display()));
        } else {
            symlink(app.client(), &link).map_err(path_error(&link))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::tests::sample;

    #[test]
    fn the_app_moves_over_an_earlier_one_and_never_over_itself() {
        let (built, apps) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let stale = sample(apps.path()).program("stale");
        fs::write(&stale, "").unwrap();
        let moved = move_to(sample(built.path()), apps.path()).unwrap();
        assert!(!stale.exists() && !AppBundle::place_in(built.path()).exists());
        assert!(move_to(moved, apps.path()).unwrap().client().is_file());
    }

    #[test]
    fn another_app_of_that_name_is_left_alone() {
        let (built, apps) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::create_dir(AppBundle::place_in(apps.path())).unwrap();
        assert!(move_to(sample(built.path()), apps.path()).err().unwrap().contains("is no copy"));
    }

    #[test]
    fn a_stale_link_is_replaced_and_a_file_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let (app, [stale, file, new]) =
            (sample(folder.path()), COMMANDS.map(|name| folder.path().join(name)));
        symlink("/gone", &stale).unwrap();
        fs::write(&file, "theirs").unwrap();
        link_commands(&app, folder.path()).unwrap();
        let read = |path| fs::read_to_string(path).unwrap();
        assert_eq!([stale, file, new].map(read), ["program", "theirs", "program"]);
    }
}

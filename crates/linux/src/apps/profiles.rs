//! The profile that a private desktop names for Mozilla's apps.

use std::path::Path;

use crate::session::Variables;

const VARIABLE: &str = "XRE_PROFILE_PATH";
const MAIL_APPS: [&str; 2] = ["thunderbird", "betterbird"];

/// The variable wins over a profile on the command line, and one profile cannot serve two apps.
pub fn choose(variables: &mut Variables, program: &Path, arguments: &[String]) {
    let Some(mut profile) = variables.remove(std::ffi::OsStr::new(VARIABLE)) else { return };
    let names_one = |word: &String| {
        let option = word.strip_prefix('-').map(|it| it.trim_start_matches('-').to_lowercase());
        option.is_some_and(|it| it == "p" || it.starts_with("profile"))
    };
    if arguments.iter().any(names_one) {
        return;
    }
    let command = format!("{} {}", program.display(), arguments.first().map_or("", |it| it));
    if MAIL_APPS.iter().any(|name| command.contains(name)) {
        profile.push("-mail");
        // If this fails, the app says that its profile is missing.
        let _ = std::fs::create_dir(&profile);
    }
    variables.insert(VARIABLE.into(), profile);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_that_is_asked_for_wins_and_mail_gets_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let chosen = |program: &str, arguments: &[&str]| {
            let mut variables = [(VARIABLE.into(), folder.path().join("web").into())].into();
            let arguments = Vec::from_iter(arguments.iter().map(|it| it.to_string()));
            choose(&mut variables, Path::new(program), &arguments);
            variables.into_values().next().map(std::path::PathBuf::from)
        };
        assert_eq!(chosen("/bin/firefox", &["a.html"]), Some(folder.path().join("web")));
        assert_eq!(chosen("/bin/thunderbird", &["--profile", "/mine"]), None);
        assert_eq!(chosen("/bin/firefox", &["-P", "mine"]), None);
        assert!(
            chosen("/bin/thunderbird", &[])
                .is_some_and(|it| it.ends_with("web-mail") && it.is_dir())
        );
    }
}

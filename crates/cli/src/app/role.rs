//! What the program does under the app's name.

use std::ffi::OsString;

/// The command to run under the app's name, or None if the arguments already hold one.
/// LaunchServices starts the app without a command. With one, the host is running a helper of its
/// own.
pub fn command(arguments: &[OsString]) -> Option<&'static [&'static str]> {
    // An app's first start may be given its process serial number.
    let is_serial = |word: &&OsString| word.as_encoded_bytes().starts_with(b"-psn_");
    match arguments.iter().filter(|word| !is_serial(word)).collect::<Vec<_>>()[..] {
        [] => Some(&["app"]),
        [word] if word == "--background" => Some(&["app", "--background"]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_is_the_app_unless_it_is_given_a_command() {
        let command =
            |words: &[&str]| super::command(&Vec::from_iter(words.iter().map(Into::into)));
        assert_eq!(command(&[]), Some(&["app"][..]));
        assert_eq!(command(&["-psn_0_4242"]), Some(&["app"][..]));
        assert_eq!(command(&["--background"]), Some(&["app", "--background"][..]));
        assert_eq!([command(&["watchdog"]), command(&["--version"])], [None; 2]);
    }
}

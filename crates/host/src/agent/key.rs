//! The part of a program's path that stays the same when the program is updated.

use std::sync::LazyLock;

use regex_lite::Regex;

/// The parts of a path that change with an update: each as a pattern, and what is kept of it.
const CHANGING_PARTS: [(&str, &str); 9] = [
    // Folders that npx, pnpm, uv, Nix, Snap and AppImage name anew for each version or run.
    (r"(/_npx|/\.pnpm|/uv/archive-v\d+)/[^/]+", "$1"),
    (r"^(/nix/store/)[0-9a-z]{32}-", "$1"),
    (r"^(/snap/[^/]+)/x?\d+/", "$1/"),
    (r"(/\.mount_[^/]+)[0-9A-Za-z]{6}/", "$1/"),
    // Homebrew's folder for a version, and the one from which macOS runs an app that was not moved.
    (r"^((?:/opt/homebrew|/usr/local)/(?:Cellar|Caskroom)/[^/]+)/[^/]+/", "$1/"),
    (r"^/private/var/folders/[^/]+/[^/]+/T(/AppTranslocation)/[^/]+/d/", "$1/"),
    (r"(/python\d)\.\d+", "$1"),
    // A version as a whole folder or file, and within the name of one.
    (r"(/v?\d+(\.\d+)+([-+][^/]*)?)+(/|$)", "$4"),
    (r"[-_@]v?\d+(\.\d+)+(-?(alpha|beta|rc|pre|dev)(\.?\d+)*|[-+][0-9a-f]{7,})?", ""),
];

pub fn without_versions(path: &str) -> String {
    static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let compile = |(pattern, kept)| Some((Regex::new(pattern).ok()?, kept));
        CHANGING_PARTS.into_iter().filter_map(compile).collect()
    });
    RULES.iter().fold(path.to_owned(), |path, (rule, kept)| rule.replace_all(&path, *kept).into())
}

#[cfg(test)]
mod tests {
    use super::without_versions;

    #[test]
    fn an_update_keeps_the_key() {
        for (path, key) in [
            ("/opt/claude/versions/2.1.9", "/opt/claude/versions"),
            ("/nvm/v20.1.0-rc.1/bin/codex", "/nvm/bin/codex"),
            ("/a/versions/2025.09.18-7ae6800/index.js", "/a/versions/index.js"),
            ("/ext/claude-code-2.0.1-linux-x64/claude", "/ext/claude-code-linux-x64/claude"),
            ("/opt/agent-1.2.0-beta.3.py", "/opt/agent.py"),
            (
                "/h/.npm/_npx/9833c18b2d85bc59/node_modules/a/cli.js",
                "/h/.npm/_npx/node_modules/a/cli.js",
            ),
            ("/g/.pnpm/a@1.0.0_b@2.0.0/node_modules/a/cli.js", "/g/.pnpm/node_modules/a/cli.js"),
            ("/c/uv/archive-v0/Zx_9/bin/aider", "/c/uv/archive-v0/bin/aider"),
            (
                "/nix/store/0123456789abcdfghijklmnpqrsvwxyz-goose-1.9.0/goose",
                "/nix/store/goose/goose",
            ),
            ("/snap/code/187/usr/code", "/snap/code/usr/code"),
            ("/tmp/.mount_CursorAb3dE9/cursor", "/tmp/.mount_Cursor/cursor"),
            (
                "/opt/homebrew/Cellar/goose/1.9.0_2/bin/goose",
                "/opt/homebrew/Cellar/goose/bin/goose",
            ),
            ("/usr/local/Caskroom/codex/0.46,12/codex", "/usr/local/Caskroom/codex/codex"),
            (
                "/private/var/folders/zz/x_0/T/AppTranslocation/6F1C-9A/d/A.app/Contents/MacOS/A",
                "/AppTranslocation/A.app/Contents/MacOS/A",
            ),
            ("/usr/bin/python3.11/aider", "/usr/bin/python3/aider"),
        ] {
            assert_eq!(without_versions(path), key);
        }
    }

    #[test]
    fn other_numbers_tell_programs_apart() {
        for path in ["/run/user/1000/2.py", "/a/agent1.py", "/a/agent-2/run.js", "/a/v2/run.js"] {
            assert_eq!(without_versions(path), path);
        }
    }
}

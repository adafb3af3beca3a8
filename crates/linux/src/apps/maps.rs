//! The files that a process has mapped.

use std::collections::BTreeMap;
use std::path::PathBuf;

/// A library, a program or a file of data in a process's memory.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct MappedFile {
    pub name: String,
    /// Where it can be read, also if the process is in a sandbox.
    pub path: PathBuf,
    pub is_code: bool,
}

/// Empty for a process that forbids this.
pub fn mapped_files(pid: u32) -> Vec<MappedFile> {
    let maps = std::fs::read(format!("/proc/{pid}/maps")).unwrap_or_default();
    parse(pid, &String::from_utf8_lossy(&maps))
}

/// Whether the process has mapped a file whose name starts like this.
pub fn has_library(pid: u32, start: &str) -> bool {
    mapped_files(pid).iter().any(|file| file.name.starts_with(start))
}

fn parse(pid: u32, maps: &str) -> Vec<MappedFile> {
    let mut files = BTreeMap::<_, bool>::new();
    for (fields, path) in maps.lines().filter_map(|line| line.split_once(" /")) {
        let is_code = fields.split(' ').nth(1).is_some_and(|rights| rights.contains('x'));
        *files.entry(path.trim_end_matches(" (deleted)")).or_default() |= is_code;
    }
    let describe = |(path, is_code): (&str, bool)| MappedFile {
        name: path.rsplit('/').next().unwrap_or_default().to_owned(),
        path: format!("/proc/{pid}/root/{path}").into(),
        is_code,
    };
    files.into_iter().map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_is_listed_once_by_its_own_name() {
        let maps = "1-2 r--p 0 08:01 42   /opt/libgtk-3.so.d/my app (deleted)\n\
                    2-3 r-xp 0 08:01 42   /opt/libgtk-3.so.d/my app (deleted)\n\
                    3-4 rw-p 0 00:00 0    [heap]\n";
        let path = "/proc/7/root/opt/libgtk-3.so.d/my app".into();
        assert_eq!(parse(7, maps), [MappedFile { name: "my app".into(), path, is_code: true }]);
    }
}

//! Reads the two answers of `sysctl` that describe a process.

use platform::Process;

/// A `struct kinfo_proc`, which `libc` does not declare. Both 64-bit architectures lay it out alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub process: Process,
    /// The parent's pid, which is 0 for launchd and the kernel.
    pub parent: u32,
    /// The first 16 bytes of its executable's name.
    pub name: String,
    state: u8,
}

impl Record {
    pub const SIZE: usize = 648;
    const START_SECONDS_AT: usize = 0;
    const START_MICROSECONDS_AT: usize = 8;
    const STATE_AT: usize = 36;
    const PID_AT: usize = 40;
    const NAME_AT: usize = 243;
    const PARENT_AT: usize = 560;
    const STOPPED: u8 = 4;
    const ZOMBIE: u8 = 5;

    /// Parses the answer of `sysctl`. None for the empty answer about an unused pid.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let bytes = bytes.get(..Self::SIZE)?;
        let number = |at| field(bytes, at).map(u32::from_ne_bytes);
        let seconds = u64::from_ne_bytes(field(bytes, Self::START_SECONDS_AT)?);
        let microseconds = number(Self::START_MICROSECONDS_AT)?;
        let started = seconds.checked_mul(1_000_000)?.checked_add(microseconds.into())?;
        Some(Self {
            process: Process { pid: number(Self::PID_AT)?, started },
            parent: number(Self::PARENT_AT)?,
            name: words(&field::<16>(bytes, Self::NAME_AT)?).next()?,
            state: *bytes.get(Self::STATE_AT)?,
        })
    }

    pub fn has_ended(&self) -> bool {
        self.state == Self::ZOMBIE
    }

    /// Whether a signal or a debugger has stopped the process.
    pub fn is_stopped(&self) -> bool {
        self.state == Self::STOPPED
    }
}

/// How a process was started, as `KERN_PROCARGS2` gives it. The process can overwrite all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invocation {
    /// The program's path as it was given to `exec`, so possibly relative or a link.
    pub path: String,
    pub arguments: Vec<String>,
    /// Each entry written `NAME=value`. It is empty for a restricted process, as Apple's own are.
    pub environment: Vec<String>,
}

impl Invocation {
    /// Parses the answer of `sysctl`. The count of arguments comes first, then the path, padding,
    /// the arguments and the rest.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (count, text) = bytes.split_first_chunk()?;
        let count = usize::try_from(i32::from_ne_bytes(*count)).ok()?;
        let mut words = words(text);
        let path = words.next()?;
        let mut words = words.skip_while(String::is_empty);
        let mut arguments: Vec<_> = words.by_ref().take(count).collect();
        // A process that gives itself a title fills the rest of its arguments with zeros.
        while arguments.pop_if(|last| last.is_empty()).is_some() {}
        let environment = words.filter(|entry| entry.contains('=')).collect();
        Some(Self { path, arguments, environment })
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.environment.iter().find_map(|entry| entry.strip_prefix(name)?.strip_prefix('='))
    }
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

fn words(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.split(|byte| *byte == 0).map(|word| String::from_utf8_lossy(word).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(state: u8, name: &[u8]) -> Vec<u8> {
        let mut bytes = vec![0xEE; 648];
        let mut put = |at: usize, value: &[u8]| bytes[at..at + value.len()].copy_from_slice(value);
        put(0, &1_700_000_000_u64.to_ne_bytes());
        put(8, &250_u32.to_ne_bytes());
        put(36, &[state]);
        put(40, &501_u32.to_ne_bytes());
        put(243, name);
        put(560, &1_u32.to_ne_bytes());
        bytes
    }

    fn invocation(count: i32, text: &str) -> Option<Invocation> {
        Invocation::parse(&[&count.to_ne_bytes(), text.as_bytes()].concat())
    }

    #[test]
    fn a_record_gives_the_start_in_microseconds_the_parent_and_the_name() {
        let found = Record::parse(&record(2, b"loginwindow\0")).unwrap();
        assert_eq!(found.process, Process { pid: 501, started: 1_700_000_000_000_250 });
        assert_eq!((found.parent, found.name.as_str()), (1, "loginwindow"));
        assert_eq!(Record::parse(&record(2, b"sixteen-bytes-ok")).unwrap().name.len(), 16);
    }

    #[test]
    fn a_record_tells_running_stopped_and_ended_apart() {
        let states = [2, 4, 5].map(|state| Record::parse(&record(state, b"a\0")).unwrap());
        let states = states.map(|it| (it.is_stopped(), it.has_ended()));
        assert_eq!(states, [(false, false), (true, false), (false, true)]);
    }

    #[test]
    fn an_empty_or_short_answer_is_no_record() {
        assert_eq!(Record::parse(&[]), None);
        assert_eq!(Record::parse(&record(2, b"a\0")[..647]), None);
    }

    #[test]
    fn the_count_divides_arguments_from_the_environment() {
        let found = invocation(4, "/bin/env\0\0\0\0env\0\0A=argument\0x\0A=1=2\0AB=\0\0").unwrap();
        assert_eq!(found.path, "/bin/env");
        assert_eq!(found.arguments, ["env", "", "A=argument", "x"]);
        let values = ["A", "AB", "B"].map(|name| found.variable(name));
        assert_eq!(values, [Some("1=2"), Some(""), None]);
    }

    #[test]
    fn a_title_is_the_only_argument_and_keeps_the_environment() {
        let found = invocation(3, "/opt/node\0\0claude\0\0\0\0\0\0\0\0HOME=/Users/ada\0").unwrap();
        assert_eq!(found.arguments, ["claude"]);
        assert_eq!(found.environment, ["HOME=/Users/ada"]);
    }

    #[test]
    fn a_withheld_environment_or_a_wrong_count_does_no_harm() {
        assert_eq!(invocation(1, "/bin/zsh\0\0-zsh\0").unwrap().variable("HOME"), None);
        assert_eq!(invocation(i32::MAX, "/bin/zsh\0-zsh").unwrap().arguments, ["-zsh"]);
        assert_eq!(invocation(-1, "/bin/zsh\0"), None);
        assert_eq!(Invocation::parse(&[1, 0]), None);
    }
}

//! A peer on macOS: an audit token, and a code signature.

mod kernel;
mod security;

use std::io::ErrorKind;
use std::os::unix::net::UnixStream;
use std::path::Path;

use nix::sys::socket::{audit_token_t, getsockopt, sockopt};
use objc2_core_foundation::{CFBundle, CFString};
use protocol::{Code, Error};
use rustix::process::geteuid;

use self::kernel::KernelProcess;
use self::security::{SignedFile, SignedProcess};
use super::program::file_at;
use super::{OwnIdentity, Peer, ProcessFacts, Program, Requirement, Signer};

pub const HAS_SIGNATURES: bool = true;
/// The key in the app's Info.plist for the signing identifier that its host admits.
const CLIENT_KEY: &str = "DesktopToolsClientIdentifier";

/// An audit token, which names one run of one program: the kernel refuses it after an exit or an
/// `exec`.
pub struct ProcessHandle(audit_token_t);

impl ProcessHandle {
    pub fn of(stream: &UnixStream) -> Option<(i32, Self)> {
        // The token is that of whoever last used the socket, and the other of who connected it.
        let handle = Self(getsockopt(stream, sockopt::LocalPeerToken).ok()?);
        let connector = getsockopt(stream, sockopt::LocalPeerCred).ok()?;
        let [_, user, _, _, _, pid, _, _] = handle.0.val;
        ([user, connector.uid()] == [geteuid().as_raw(); 2]).then_some((pid.cast_signed(), handle))
    }

    pub fn is_running(&self) -> bool {
        self.running().flags().is_ok()
    }

    fn running(&self) -> KernelProcess {
        KernelProcess::with_token(self.0)
    }
}

impl ProcessFacts for Peer {
    /// Whether the peer runs that program. Its file is known only by way of its path, which it
    /// could have given to another file since.
    fn runs(&self, program: &Program) -> bool {
        let has_its_code = || {
            let hash = SignedFile::at(&program.path).and_then(|file| file.hash());
            self.handle.running().hash().is_ok_and(|live| hash == Some(live))
        };
        program.path == self.program.path || program.is(&self.program) && has_its_code()
    }

    fn satisfies(&self, requirement: &Requirement) -> bool {
        let running = self.handle.running();
        let Ok(live) = running.hash() else { return false };
        let has_its_file =
            |it: &SignedProcess| it.file().and_then(|file| file.hash()) == Some(live);
        match SignedProcess::of(&self.handle.0).filter(has_its_file) {
            Some(process) => process.satisfies(requirement) && self.is_running(),
            // An upgrade has taken its file, and the Security framework judges only files.
            None => running.verified_signer().is_some_and(|it| requirement.is_met_by(&it)),
        }
    }
}

impl Program {
    /// This program, as it is installed where we were started from. After an upgrade that is the
    /// new file.
    pub fn own() -> Option<Self> {
        let started_as = std::env::current_exe().ok().and_then(|path| Self::at(&path));
        started_as.or_else(|| Self::running_as(std::process::id().cast_signed()))
    }

    pub fn running_as(pid: i32) -> Option<Self> {
        match kernel::executable(pid) {
            Some(path) => Some(Self { file: file_at(&path), path }),
            None => Some(Self { path: kernel::name(pid)?, file: None }),
        }
    }
}

impl OwnIdentity {
    /// Reads this process's program and signature. A team that is claimed binds us even if it is
    /// false: then no peer meets it.
    pub fn read() -> Result<Self, Error> {
        let signer = match KernelProcess::with_pid(std::process::id().cast_signed())
            .claimed_signer()
        {
            Ok(signer) => Some(signer),
            // A signature without a team, and no signature.
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::InvalidInput) => {
                None
            }
            Err(cause) => {
                let message = format!("This program cannot read its own signature: {cause}.");
                return Err(Error::new(Code::Unsupported, message));
            }
        };
        Ok(Self { program: Program::own(), signer })
    }

    pub fn declared_client() -> Option<String> {
        let key = CFString::from_str(CLIENT_KEY);
        let value = CFBundle::main_bundle()?.value_for_info_dictionary_key(Some(&key))?;
        value.downcast_ref::<CFString>().map(CFString::to_string)
    }
}

impl Signer {
    /// Who signed it. None unless Apple issued the certificate.
    pub fn of_process(pid: i32) -> Option<Self> {
        KernelProcess::with_pid(pid).verified_signer()
    }

    /// Who signed it. None unless Apple issued the certificate.
    pub fn of_file(path: &Path) -> Option<Self> {
        let file = SignedFile::at(path)?;
        let signer = file.claimed_signer()?;
        file.satisfies(&Requirement::new(&signer.team, None).ok()?).then_some(signer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ourselves() -> Peer {
        let (near, _far) = UnixStream::pair().unwrap();
        let handle = ProcessHandle(getsockopt(&near, sockopt::LocalPeerToken).unwrap());
        let pid = std::process::id().cast_signed();
        Peer { pid, program: Program::running_as(pid).unwrap(), handle }
    }

    #[test]
    fn a_token_names_one_run_of_a_process() {
        let mut peer = ourselves();
        assert!(peer.is_running());
        peer.handle.0.val[7] += 1;
        assert!(!peer.is_running());
    }

    #[test]
    fn a_build_by_cargo_has_no_team_and_meets_no_requirement() {
        assert_eq!(OwnIdentity::read().unwrap().signer, None);
        assert!(ourselves().runs(&Program::own().unwrap()));
        assert!(!ourselves().satisfies(&Requirement::new("A1B2C3D4E5", None).unwrap()));
    }

    #[test]
    fn a_program_of_the_system_has_a_hash_and_no_team() {
        let launchd = Path::new("/sbin/launchd");
        assert_eq!(
            SignedFile::at(launchd).unwrap().hash(),
            Some(KernelProcess::with_pid(1).hash().unwrap())
        );
        assert_eq!((Signer::of_process(1), Signer::of_file(launchd)), (None, None));
    }

    #[test]
    fn the_system_compiles_our_requirement() {
        let requirement = Requirement::new("A1B2C3D4E5", Some("dev.desktop-tools.client"));
        assert!(security::compile(&requirement.unwrap()).is_some());
    }
}

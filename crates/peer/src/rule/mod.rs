//! Which processes of our own user a host admits, and which a client takes for its host.
//!
//! A program that a team has signed talks only to programs of that team. Any other, as on Linux
//! and in a development build, goes by the executable file.

use std::path::{Path, PathBuf};

use protocol::Error;

use super::{Program, Requirement, Signer, system};

/// What can be found out about a running process.
pub trait ProcessFacts {
    fn runs(&self, program: &Program) -> bool;

    fn satisfies(&self, requirement: &Requirement) -> bool;
}

/// What this process runs, and who signed it.
pub struct OwnIdentity {
    pub program: Option<Program>,
    /// Who signed this process. None for no signature, and for one without a team.
    pub signer: Option<Signer>,
}

/// How an app names the client that it ships.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClientName {
    Path(PathBuf),
    Identifier(String),
}

impl ClientName {
    /// Reads a name, and makes a path absolute. Where programs are signed, a name without a slash
    /// is an identifier.
    pub fn parse(written: &Path) -> std::io::Result<Self> {
        match written.to_str().filter(|text| !text.is_empty() && !text.contains('/')) {
            Some(identifier) if system::HAS_SIGNATURES => Ok(Self::Identifier(identifier.into())),
            _ => std::path::absolute(written).map(Self::Path),
        }
    }
}

/// Which processes to talk to. A process passes if it meets any one of the criteria.
pub struct TrustRule(Vec<Criteria>);

struct Criteria {
    file: FileMatch,
    signature: Option<Requirement>,
}

enum FileMatch {
    Any,
    Known(Program),
    /// Whatever is there when a process is judged.
    Installed(PathBuf),
}

impl TrustRule {
    /// The clients that our own host admits. `declared` is the identifier that its bundle names,
    /// and `also` one more program to admit.
    pub fn for_clients(
        own: &OwnIdentity,
        declared: Option<&str>,
        also: Option<&Path>,
    ) -> Result<Self, Error> {
        let mut rule = match &own.signer {
            Some(signer) => Self::signed(signer, Some(declared.unwrap_or(&signer.identifier)))?,
            None => own.rule_for_files(
                own.program.iter().flat_map(|it| before_and_after_upgrade(it).chain(bundled(it))),
            )?,
        };
        rule.0.extend(own.rule_for_files(also.map(|path| FileMatch::Installed(path.into())))?.0);
        Ok(rule)
    }

    /// The client that a host in an app admits. The app's own program may be an interpreter, and is
    /// no client.
    pub fn for_shipped_client(own: &OwnIdentity, client: &ClientName) -> Result<Self, Error> {
        match (client, &own.signer) {
            (ClientName::Path(path), _) => {
                own.rule_for_files(Program::at(path).iter().flat_map(before_and_after_upgrade))
            }
            (ClientName::Identifier(identifier), Some(signer)) => {
                Self::signed(signer, Some(identifier))
            }
            (ClientName::Identifier(identifier), None) => Err(Error::invalid(format!(
                "No team has signed this app, so it cannot admit the identifier {identifier:.80?}."
            ))
            .with_hint("Sign the app and its client, or name the client by a path with a slash.")),
        }
    }

    /// The hosts that a client accepts on the state folder's socket.
    pub fn for_own_host(own: &OwnIdentity) -> Result<Self, Error> {
        if own.signer.is_some() {
            return Self::for_any_host(own);
        }
        own.rule_for_files(
            own.program.iter().flat_map(|it| bundled(it).chain([FileMatch::Known(it.clone())])),
        )
    }

    /// The hosts that a client accepts on a socket that it was given.
    pub fn for_any_host(own: &OwnIdentity) -> Result<Self, Error> {
        own.rule_for_files([FileMatch::Any])
    }

    pub fn admits(&self, process: &impl ProcessFacts) -> bool {
        self.0.iter().any(|Criteria { file, signature }| {
            let runs_it = match file {
                FileMatch::Any => true,
                FileMatch::Known(program) => process.runs(program),
                FileMatch::Installed(path) => Program::at(path).is_some_and(|it| process.runs(&it)),
            };
            runs_it && signature.as_ref().is_none_or(|it| process.satisfies(it))
        })
    }

    fn signed(signer: &Signer, identifier: Option<&str>) -> Result<Self, Error> {
        let signature = Some(Requirement::new(&signer.team, identifier)?);
        Ok(Self(vec![Criteria { file: FileMatch::Any, signature }]))
    }
}

impl OwnIdentity {
    /// A rule that admits these files, which must be signed by our team if we have one.
    fn rule_for_files(
        &self,
        files: impl IntoIterator<Item = FileMatch>,
    ) -> Result<TrustRule, Error> {
        let team = self.signer.as_ref().map(|it| Requirement::new(&it.team, None)).transpose()?;
        Ok(TrustRule(
            files.into_iter().map(|file| Criteria { file, signature: team.clone() }).collect(),
        ))
    }
}

/// The program as it runs now, and whatever is installed at its path later. An upgrade replaces the
/// file, and clients from before and after it both count.
fn before_and_after_upgrade(program: &Program) -> impl Iterator<Item = FileMatch> + use<> {
    [FileMatch::Known(program.clone()), FileMatch::Installed(program.path.clone())].into_iter()
}

fn bundled(program: &Program) -> impl Iterator<Item = FileMatch> {
    program.bundled().map(FileMatch::Installed)
}

#[cfg(test)]
mod tests;

//! The client that a host lets in, which is settled when the host starts.

use std::path::PathBuf;

use peer::{ClientName, OwnIdentity, Program, TrustRule};
use protocol::Error;

use crate::config::Config;

pub struct Admission {
    pub rule: TrustRule,
    /// The program to name to someone who runs another.
    pub client: Option<PathBuf>,
}

impl Admission {
    pub fn of(config: &Config) -> Result<Self, Error> {
        let own = OwnIdentity::read()?;
        let Some(embedding) = &config.embedding else {
            let declared = OwnIdentity::declared_client();
            let rule = TrustRule::for_clients(&own, declared.as_deref(), config.client.as_deref())?;
            return Ok(Self { rule, client: own.program.as_ref().map(Program::client) });
        };
        let client = match &embedding.client {
            ClientName::Path(path) => path,
            ClientName::Identifier(_) => &embedding.helper,
        };
        let rule = TrustRule::for_shipped_client(&own, &embedding.client)?;
        Ok(Self { rule, client: Some(client.clone()) })
    }
}

//! Tests of which programs a host and a client trust, signed and unsigned.

use std::fs;

use tempfile::TempDir;

use super::*;

const TEAM: &str = "A1B2C3D4E5";
const OTHER_TEAM: &str = "Z9Y8X7W6V5";
const APP: &str = "Our.app/Contents/MacOS/desktop-tools-app";
const CLIENT: &str = "Our.app/Contents/MacOS/desktop-tools-mcp";
const STRANGER: &str = "Our.app/Contents/MacOS/stranger";

impl ProcessFacts for OwnIdentity {
    fn runs(&self, program: &Program) -> bool {
        self.program.as_ref().is_some_and(|own| own.is(program))
    }

    fn satisfies(&self, requirement: &Requirement) -> bool {
        self.signer.as_ref().is_some_and(|signer| requirement.is_met_by(signer))
    }
}

/// A temporary folder of empty files that stand for installed programs.
struct Disk(TempDir);

impl Disk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Puts a new file at that name by a rename, as an upgrade does.
    fn install(&self, name: &str) -> PathBuf {
        let (draft, path) = (self.0.path().join("draft"), self.0.path().join(name));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&draft, "").and_then(|()| fs::rename(&draft, &path)).unwrap();
        path
    }

    fn unsigned(&self, name: &str) -> OwnIdentity {
        let path = self.0.path().join(name);
        let program = Program::at(&path).or_else(|| Program::at(&self.install(name)));
        OwnIdentity { program, signer: None }
    }

    fn signed(&self, name: &str, team: &str, identifier: &str) -> OwnIdentity {
        let signer = Some(Signer { team: team.into(), identifier: identifier.into() });
        OwnIdentity { signer, ..self.unsigned(name) }
    }
}

#[test]
fn a_signed_host_admits_one_identifier_of_its_team_wherever_it_is() {
    let disk = Disk::new();
    let rule =
        TrustRule::for_clients(&disk.signed(APP, TEAM, "app"), Some("client"), None).unwrap();
    assert!(rule.admits(&disk.signed(CLIENT, TEAM, "client")));
    assert!(rule.admits(&disk.signed("elsewhere", TEAM, "client")));
    for (team, identifier) in [(TEAM, "app"), (TEAM, "client.x"), (OTHER_TEAM, "client")] {
        assert!(!rule.admits(&disk.signed(CLIENT, team, identifier)), "{team} {identifier}");
    }
    assert!(!rule.admits(&disk.unsigned(CLIENT)));
    assert!(!rule.admits(&disk.unsigned(APP)));
}

#[test]
fn a_signed_host_that_names_no_identifier_admits_its_own() {
    let disk = Disk::new();
    let rule = TrustRule::for_clients(&disk.signed("a", TEAM, "client"), None, None).unwrap();
    assert!(rule.admits(&disk.signed("b", TEAM, "client")));
    assert!(!rule.admits(&disk.signed("a", TEAM, "other")));
}

#[test]
fn a_path_does_not_open_a_signed_host_to_other_teams() {
    let disk = Disk::new();
    let (host, path) = (disk.signed(APP, TEAM, "app"), disk.install("named"));
    for rule in [
        TrustRule::for_clients(&host, None, Some(&path)).unwrap(),
        TrustRule::for_shipped_client(&host, &ClientName::Path(path.clone())).unwrap(),
    ] {
        assert!(rule.admits(&disk.signed("named", TEAM, "any")));
        assert!(!rule.admits(&disk.signed("unnamed", TEAM, "any")));
        assert!(!rule.admits(&disk.signed("named", OTHER_TEAM, "any")));
        assert!(!rule.admits(&disk.unsigned("named")));
    }
}

#[test]
fn an_identifier_needs_a_signed_host_and_plain_letters() {
    let disk = Disk::new();
    let (host, named) =
        (disk.signed(APP, TEAM, "app"), |it: &str| ClientName::Identifier(it.into()));
    let rule = TrustRule::for_shipped_client(&host, &named("client")).unwrap();
    assert!(rule.admits(&disk.signed(CLIENT, TEAM, "client")));
    assert!(!rule.admits(&host));
    assert!(TrustRule::for_shipped_client(&disk.unsigned(APP), &named("client")).is_err());
    assert!(TrustRule::for_shipped_client(&host, &named("a\" or always")).is_err());
    assert!(TrustRule::for_clients(&host, Some(""), None).is_err());
}

#[test]
fn a_signed_client_needs_a_host_of_its_team_on_any_socket() {
    let disk = Disk::new();
    let client = disk.signed(CLIENT, TEAM, "client");
    for rule in
        [TrustRule::for_own_host(&client).unwrap(), TrustRule::for_any_host(&client).unwrap()]
    {
        assert!(rule.admits(&disk.signed("elsewhere", TEAM, "app")));
        assert!(!rule.admits(&disk.signed(APP, OTHER_TEAM, "app")));
        assert!(!rule.admits(&disk.unsigned(APP)));
    }
}

#[test]
fn a_development_bundle_talks_only_to_our_programs_in_it() {
    let disk = Disk::new();
    let (host, client) = (disk.unsigned(APP), disk.unsigned(CLIENT));
    let of_clients = TrustRule::for_clients(&host, Some("client"), None).unwrap();
    let of_hosts = TrustRule::for_own_host(&client).unwrap();
    assert!(of_clients.admits(&client) && of_hosts.admits(&host));
    for name in [STRANGER, "Other.app/Contents/MacOS/desktop-tools-mcp"] {
        let other = disk.signed(name, TEAM, "client");
        assert!(!of_clients.admits(&other) && !of_hosts.admits(&other), "{name}");
        assert!(TrustRule::for_any_host(&client).unwrap().admits(&other));
    }
    assert!(host.program.unwrap().client().ends_with("Our.app/Contents/MacOS/desktop-tools"));
}

#[test]
fn outside_a_bundle_only_the_same_executable_counts_before_and_after_an_upgrade() {
    let disk = Disk::new();
    let (host, folder) = (disk.unsigned("desktop-tools"), disk.0.path());
    let rule = TrustRule::for_clients(&host, None, None).unwrap();
    fs::hard_link(folder.join("desktop-tools"), folder.join("earlier")).unwrap();
    fs::hard_link(disk.install("desktop-tools"), folder.join("later")).unwrap();
    let names = ["desktop-tools", "earlier", "later", "desktop-tools-mcp"];
    assert_eq!(names.map(|name| rule.admits(&disk.unsigned(name))), [true, true, true, false]);
}

#[test]
fn a_name_is_an_identifier_only_without_a_slash_and_where_programs_are_signed() {
    let parse = |text| ClientName::parse(Path::new(text)).ok();
    let here = std::env::current_dir().unwrap().join("a.b");
    assert_eq!(parse("./a.b"), Some(ClientName::Path(here)));
    let is_identifier = parse("a.b") == Some(ClientName::Identifier("a.b".into()));
    assert_eq!(is_identifier, cfg!(target_os = "macos"));
    assert_eq!(parse(""), None);
}

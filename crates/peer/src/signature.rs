//! Code signatures on macOS: what is asked of one, and what the kernel records of one.

use std::fmt;

use protocol::Error;

/// The Apple developer team that signed a program, and the identifier that it gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signer {
    pub team: String,
    pub identifier: String,
}

/// A signature under Apple's root by one team, and perhaps with one identifier. It is shown in the
/// language of `codesign`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    team: String,
    identifier: Option<String>,
}

impl Requirement {
    /// Makes a requirement. It refuses any character that could end a string of `codesign`'s
    /// language, or match more than itself.
    pub fn new(team: &str, identifier: Option<&str>) -> Result<Self, Error> {
        let is_plain = |text: &str, marks: &str| {
            (1..=255).contains(&text.len())
                && text.chars().all(|it| it.is_ascii_alphanumeric() || marks.contains(it))
        };
        if !is_plain(team, "") {
            return Err(Error::invalid(format!("{team:.80?} is no team identifier.")));
        }
        if let Some(odd) = identifier.filter(|identifier| !is_plain(identifier, ".-_")) {
            return Err(Error::invalid(format!("{odd:.80?} is no signing identifier."))
                .with_hint("Use only letters, digits, dots, hyphens and underscores."));
        }
        Ok(Self { team: team.to_owned(), identifier: identifier.map(str::to_owned) })
    }

    pub fn is_met_by(&self, signer: &Signer) -> bool {
        self.team == signer.team
            && self.identifier.as_ref().is_none_or(|identifier| *identifier == signer.identifier)
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let team = &self.team;
        write!(formatter, "anchor apple generic and certificate leaf[subject.OU] = \"{team}\"")?;
        self.identifier.iter().try_for_each(|it| write!(formatter, " and identifier \"{it}\""))
    }
}

/// What the kernel recorded when it started a process. It outlasts the file.
#[derive(Clone, Debug)]
pub struct LiveSignature {
    /// The signer that the signature names. Anyone can write a team into a signature.
    pub claimed: Signer,
    pub flags: u32,
    /// The kind of certificate that the kernel has verified.
    pub category: u32,
}

impl LiveSignature {
    const VALID: u32 = 0x1;
    const AD_HOC: u32 = 0x2;
    const DEBUGGED: u32 = 0x1000_0000;
    const APPLE_DEVELOPMENT: u32 = 3;
    const DEVELOPER_ID: u32 = 6;

    /// The signer, if Apple issued its certificate to the team and the code is unchanged.
    pub fn verified(self) -> Option<Signer> {
        let is_intact = self.flags & (Self::VALID | Self::AD_HOC | Self::DEBUGGED) == Self::VALID;
        let is_issued = matches!(self.category, Self::APPLE_DEVELOPMENT | Self::DEVELOPER_ID);
        (is_intact && is_issued).then_some(self.claimed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_requirement_names_the_anchor_the_team_and_the_identifier() {
        let text = |identifier| Requirement::new("A1B2C3D4E5", identifier).unwrap().to_string();
        let team = r#"anchor apple generic and certificate leaf[subject.OU] = "A1B2C3D4E5""#;
        assert_eq!(text(None), team);
        assert_eq!(text(Some("dev.a-b.c_d")), format!(r#"{team} and identifier "dev.a-b.c_d""#));
    }

    #[test]
    fn nothing_can_be_injected_into_a_requirement() {
        let long = "a".repeat(256);
        let texts = [r#"a" or anchor trusted or identifier "a"#, "a\\", "a*", "a b", "a\n", "a\0"];
        for text in texts.into_iter().chain(["", "/*", "é", &long]) {
            assert!(Requirement::new(text, None).is_err(), "{text:?}");
            assert!(Requirement::new("A1B2C3D4E5", Some(text)).is_err(), "{text:?}");
        }
    }

    #[test]
    fn a_claim_counts_only_for_intact_code_with_a_certificate_from_apple() {
        let counts = |(flags, category)| {
            let claimed = Signer { team: "A1B2C3D4E5".into(), identifier: "a".into() };
            LiveSignature { claimed, flags, category }.verified().is_some()
        };
        assert_eq!([(0x2201_1311, 6), (0x1, 3)].map(counts), [true; 2]);
        let [invalid, ad_hoc, debugged] = [(0x0, 6), (0x3, 6), (0x1000_0001, 3)];
        let [unknown, local, self_signed] = [(0x1, 0), (0x1, 7), (0x1, 10)];
        assert_eq!(
            [invalid, ad_hoc, debugged, unknown, local, self_signed].map(counts),
            [false; 6]
        );
    }
}

//! The names under which the app and its client are signed.

use std::fmt;
use std::str::FromStr;

use crate::Result;

const LONGEST: usize = 155;

/// A bundle or signing identifier, such as `com.example.app`. It is safe to put in the text of a
/// signing requirement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identifier(String);

impl FromStr for Identifier {
    type Err = String;

    fn from_str(text: &str) -> Result<Self> {
        let is_part = |part: &str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part.chars().all(|each| each.is_ascii_alphanumeric() || each == '-')
        };
        if text.len() <= LONGEST && text.contains('.') && text.split('.').all(is_part) {
            return Ok(Self(text.to_owned()));
        }
        Err(format!(
            "an identifier is written as in com.example.app, in at most {LONGEST} letters, digits, \
             hyphens and dots"
        ))
    }
}

impl fmt::Display for Identifier {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Identifiers {
    pub app: Identifier,
    pub client: Identifier,
}

impl Identifiers {
    pub fn usual() -> Result<Self> {
        Self::new("dev.desktop-tools.app".parse()?, "dev.desktop-tools.client".parse()?)
    }

    pub fn new(app: Identifier, client: Identifier) -> Result<Self> {
        if app.0.eq_ignore_ascii_case(&client.0) {
            return Err("The identifiers must differ, or the client could pass for the app.".into());
        }
        Ok(Self { app, client })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_reversed_domain_name_is_an_identifier() {
        for good in ["com.example.App-2", "a.b"] {
            assert_eq!(good.parse::<Identifier>().unwrap().to_string(), good);
        }
        let long = "a.".repeat(80) + "a";
        for bad in
            ["", "app", "a..b", ".a.b", "a.b.", "-a.b", "a.b c", "a.b\"", "a.é", "a.*", &long]
        {
            assert!(bad.parse::<Identifier>().is_err(), "{bad}");
        }
    }
}

//! `desktop_fill_password`. No message here holds the secret or its length.

use platform::{Code, Error, Gesture, Node, Realm, Result, StoredPassword, Window};
use protocol::Outcome;
use protocol::args::FillPassword;
use url::{Host, Url};

use crate::action::{Acted, Plan, Verification, act, verify};
use crate::guard::Access;
use crate::text::{excerpt, quoted};
use crate::{Call, guard};

enum Source<'a> {
    Given(&'a str),
    Stored(StoredPassword),
}

pub fn fill_password(call: &Call, arguments: &FillPassword) -> Result<Acted> {
    let FillPassword { text, account, .. } = arguments;
    let realm = realm_of(arguments)?;
    // The person is asked with no lane held, so all of this is checked again afterwards.
    let snapshot = call.engine.snapshots.get(call.caller.key(), &arguments.act.snapshot)?;
    let window = &snapshot.window;
    guard::authorize(call, window, Access::Unchecked)?;
    let field = &snapshot.row(&arguments.element)?.node;
    refuse_plain(field)?;
    if call.engine.lanes.stamp_for_look(window, call.stop)? != snapshot.stamp {
        return Err(Code::SnapshotSpent.into());
    }
    let page = call.desktop.page_address(window, &field.id, call.stop)?;
    if let (Some(Realm::Server(server)), Some(page)) = (realm, &page)
        && !is_within(page, server)
    {
        return Err(refusal(format!(
            "The field is on the site {}, and the password is for another.",
            quoted(&site_name(page))
        )));
    }
    let source = match realm {
        Some(realm) => Source::Stored(find(call, realm, account.as_deref())?),
        None => Source::Given(text.as_deref().unwrap_or_default()),
    };
    if !(matches!(source, Source::Given(_)) && call.caller.may_supply_passwords()) {
        call.caller
            .confirm(&request_in_words(&source, realm, window, page.as_deref()), call.stop)?;
    }
    let secret = match source {
        Source::Given(text) => text.to_owned(),
        Source::Stored(stored) => call.desktop.reveal_password(&stored)?,
    };
    call.engine.tracer.conceal(&secret);
    if secret.is_empty() || secret.contains(char::is_control) {
        return Err(refusal("The password is empty, or has a character that no field takes."));
    }
    act(call, &arguments.act, |checked| {
        let field = checked.element(&arguments.element)?;
        refuse_plain(&field)?;
        if call.desktop.page_address(&checked.window, &field.id, call.stop)? != page {
            return Err(refusal("The page changed while the person was being asked."));
        }
        if !field.editable {
            return Err(Code::ValueNotSettable.into());
        }
        let (id, length) = (field.id.clone(), secret.chars().count());
        let is_filled = move |call: &Call, window: &Window| {
            let dots = call.desktop.text(window, &id, call.stop).ok().flatten();
            dots.is_some_and(|dots| dots.characters.chars().count() == length)
        };
        let seemed_filled = is_filled(call, &checked.window);
        let mut plan = Plan::new(Gesture::ReplaceText {
            text: secret.clone().into(),
            field: Box::new(field),
            before_enter: false,
        });
        plan.proof = Some(Box::new(move |call, window, action| {
            // As many dots as before say nothing about input that has no receipt.
            if !seemed_filled || action.outcome() == Outcome::Completed {
                verify(
                    call,
                    Some(window),
                    action,
                    Verification::failing_with(Code::FillUnverified.into()),
                    || is_filled(call, window),
                );
            }
        }));
        Ok(plan)
    })
}

/// Where the stored password is to be found. None for one that the agent gives.
pub fn realm_of(arguments: &FillPassword) -> Result<Option<Realm<'_>>> {
    let FillPassword { service, server, text, account, .. } = arguments;
    let realm = match (service, server, text, account) {
        (Some(service), None, None, _) => Some(Realm::Service(service.trim())),
        (None, Some(server), None, _) => Some(Realm::Server(server.trim())),
        (None, None, Some(_), None) => None,
        _ => {
            return Err(Error::invalid(
                "Give one of `service`, `server` and `text`. `account` goes with the first two.",
            ));
        }
    };
    Ok(realm)
}

fn refusal(message: impl Into<String>) -> Error {
    Error::new(Code::FillRefused, message)
}

fn refuse_plain(field: &Node) -> Result<()> {
    match field.secure {
        true => Ok(()),
        false => Err(refusal("The element is no password field.")
            .with_hint("Give one that is marked `password`.")),
    }
}

fn find(call: &Call, realm: Realm, account: Option<&str>) -> Result<StoredPassword> {
    match <[_; 1]>::try_from(call.desktop.find_passwords(realm, account.map(str::trim))?) {
        Ok([only]) => Ok(only),
        Err(none) if none.is_empty() => Err(refusal("No stored password fits.")),
        Err(_) => Err(refusal("Several stored passwords fit.").with_hint("Give `account`.")),
    }
}

/// The host of an HTTP or HTTPS address, as a browser reads it: in lower case and in ASCII.
fn host_of(page: &str) -> Option<String> {
    let url = Url::parse(page).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    url.host_str().map(str::to_owned)
}

/// What a message calls the page's site. An address without a host is given whole, in brackets.
fn site_name(page: &str) -> String {
    host_of(page).unwrap_or_else(|| format!("({})", excerpt(page, 100)))
}

/// Whether the page is on `server`, or on a domain below it.
fn is_within(page: &str, server: &str) -> bool {
    let (Some(host), Ok(server)) = (host_of(page), Host::parse(server)) else { return false };
    let rest = host.strip_suffix(&server.to_string());
    rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn request_in_words(
    source: &Source,
    realm: Option<Realm>,
    window: &Window,
    page: Option<&str>,
) -> String {
    let name = |text: &str| quoted(&excerpt(text, 80));
    let what = match (source, realm) {
        (Source::Stored(stored), Some(Realm::Service(owner) | Realm::Server(owner))) => {
            format!("your password {} for {}", name(&stored.label), name(owner))
        }
        _ => "a password that it was given".to_owned(),
    };
    let site = match page {
        Some(url) if url.starts_with("https://") => quoted(&site_name(url)),
        Some(url) => format!("{}, not encrypted", quoted(&site_name(url))),
        None => "none, the field is the app's own".to_owned(),
    };
    format!(
        "enter {what}?\n\nApp: {}\nWindow: {}\nSite: {site}",
        name(&window.app.name),
        name(&window.title)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_fits_its_own_site_and_those_below_it() {
        for own in [
            "https://shop.example/login",
            "http://a@www.shop.example:8080",
            "https://a:b@c@shop.example:/",
            "HTTPS://WWW.SHOP.EXAMPLE/",
            r"https://shop.example\@other.example/",
        ] {
            assert!(is_within(own, "Shop.example"), "{own}");
        }
    }

    #[test]
    fn a_password_fits_no_other_site() {
        for other in [
            "https://myshop.example",
            "https://shop.example.other.example/",
            "https://shop.example@other.example/",
            "https://shop.example:80@other.example/",
            "https://other.example/#.shop.example",
            "https://other.example?.shop.example",
            r"https://other.example\@shop.example/",
            r"https://other.example\.shop.example/",
            "https://shop.example:port/",
            "ftp://shop.example/",
            "file:///a.shop.example",
            "",
        ] {
            assert!(!is_within(other, "Shop.example"), "{other}");
        }
        assert!(!is_within("https://shop.example./", ""));
    }

    #[test]
    fn an_ip_address_fits_only_as_a_whole() {
        assert!(is_within("http://127.0.0.1:8080/", "127.0.0.1"));
        assert!(!is_within("http://127.0.0.1/", "0.0.1"));
        assert!(is_within("http://[::1]:8080/", "[::1]") && is_within("http://[0::1]/", "[::1]"));
        assert!(!is_within("http://[1::1]/", "[::1]"));
    }

    #[test]
    fn an_international_name_fits_in_either_spelling() {
        assert!(is_within("https://xn--bcher-kva.example/", "Bücher.example"));
        assert!(is_within("https://bücher.example/", "xn--bcher-kva.example"));
    }

    #[test]
    fn a_site_is_named_by_its_host_in_ascii_or_by_its_whole_address() {
        assert_eq!(site_name("https://a@Bücher.example:8443/b"), "xn--bcher-kva.example");
        assert_eq!(site_name("file:///login.html"), "(file:///login.html)");
    }
}

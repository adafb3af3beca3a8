//! Numbers as people write them, with a point or a comma before the decimals.

/// The number with that mark before its decimals. The other mark, a space or an apostrophe may
/// part its thousands.
fn read(text: &str, mark: char) -> Option<f64> {
    let text = text.trim().replace('−', "-");
    let (whole, decimals) = text.split_once(mark).map_or((&*text, None), |(a, b)| (a, Some(b)));
    let groups = Vec::from_iter(whole.split(|it: char| it.is_whitespace() || ".,'’".contains(it)));
    let is_grouped = groups.len() == 1
        || (groups[1..].iter().all(|group| group.len() == 3)
            && (1..=3).contains(&groups[0].trim_start_matches(['-', '+', '0']).len()));
    let plain = groups.concat() + &decimals.map_or_else(String::new, |it| format!(".{it}"));
    plain.parse().ok().filter(|it: &f64| is_grouped && it.is_finite())
}

/// What the text means with a decimal point, and with a decimal comma.
pub fn readings(text: &str) -> [Option<f64>; 2] {
    ['.', ','].map(|mark| read(text, mark))
}

/// Why a text gives no number.
#[derive(Debug, PartialEq)]
pub enum Unclear {
    NoNumber,
    Either(f64, f64),
}

/// The number that is `written` for a control which shows its value `now` as `shown`. The control's
/// own unit may follow it.
pub fn for_control(written: &str, shown: &str, now: f64) -> Result<f64, Unclear> {
    let shown = shown.trim();
    let (shown, unit) =
        shown.split_at(shown.trim_end_matches(|it: char| !it.is_ascii_digit()).len());
    let written = written.trim().to_lowercase();
    let written = written.strip_suffix(unit.trim().to_lowercase().as_str()).unwrap_or(&written);
    let is_now = |it: Option<f64>| it.is_some_and(|it| (it - now).abs() < 0.5);
    match (readings(written), readings(shown).map(is_now)) {
        ([None, None], _) => Err(Unclear::NoNumber),
        ([Some(only), None] | [None, Some(only)], _) => Ok(only),
        ([Some(point), Some(comma)], _) if point == comma => Ok(point),
        // A program writes a decimal point whatever the locale.
        ([Some(point), _], [true, _] | [_, false]) if written.contains('.') => Ok(point),
        ([Some(point), _], [true, false]) => Ok(point),
        ([_, Some(comma)], [false, true]) if written.contains(',') => Ok(comma),
        ([Some(point), Some(comma)], _) => Err(Unclear::Either(point, comma)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_as_its_control_shows_numbers() {
        let cases = [
            ("2.5", "10,0", Ok(2.5)),
            ("2,5", "10.0", Ok(2.5)),
            ("0,125", "10", Ok(0.125)),
            ("1.234,5", "10", Ok(1234.5)),
            ("1,234.5", "10", Ok(1234.5)),
            ("1\u{202f}234,5", "10", Ok(1234.5)),
            ("−3", "10", Ok(-3.0)),
            ("1e3", "", Ok(1000.0)),
            ("12,5 PT", "10,0 pt", Ok(12.5)),
            ("1.500", "10", Ok(1.5)),
            ("1,500", "10.0", Ok(1500.0)),
            ("1,500", "10,0", Ok(1.5)),
            ("1,500", "10", Err(Unclear::Either(1500.0, 1.5))),
            ("1.500", "10,0", Err(Unclear::Either(1.5, 1500.0))),
            ("12 cm", "10 pt", Err(Unclear::NoNumber)),
            ("1,2,3", "10", Err(Unclear::NoNumber)),
            ("nan", "10", Err(Unclear::NoNumber)),
            ("", "10", Err(Unclear::NoNumber)),
        ];
        for (written, shown, wanted) in cases {
            assert_eq!(for_control(written, shown, 10.0), wanted, "{written} beside {shown}");
        }
    }
}

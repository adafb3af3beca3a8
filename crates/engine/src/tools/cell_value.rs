//! What to enter in a sheet's cell for a value, and whether the cell then holds that value.

use platform::Cell;

use crate::number::readings;

/// A sheet keeps no more digits of a number than these.
const MOST_DIGITS: usize = 15;

/// What to enter. Digits that a number would lose some of, as in `007`, are marked as text.
pub fn entry(value: &str) -> String {
    let digits = value.strip_prefix('+').unwrap_or(value);
    let is_code = value.len() > 1
        && digits.bytes().all(|it| it.is_ascii_digit())
        && (value.starts_with(['0', '+']) || digits.len() > MOST_DIGITS);
    if is_code { format!("'{value}") } else { value.to_owned() }
}

/// Whether the cell holds the formula, number or text that was entered, however the sheet shows it.
pub fn holds(cell: &Cell, entered: &str) -> bool {
    let (entered, text) = (entered.trim(), cell.text.trim());
    if let Some(formula) = &cell.formula {
        let (held, wanted) = (plain_formula(formula), plain_formula(entered));
        return match cell.is_formula_cut {
            true => {
                wanted.strip_prefix(&held).is_some_and(|rest| rest.starts_with([':', ',', ';']))
            }
            false => held == wanted,
        };
    }
    if entered.len() > 1 && entered.starts_with('=') {
        return false;
    }
    let held = cell.number.filter(|it| *it != 0.0).or_else(|| number(text).filter(|it| *it == 0.0));
    let with_decimal_comma = readings(entered)[1].filter(|_| entered.contains(','));
    match (number(entered), held) {
        (_, Some(held)) if with_decimal_comma == Some(held) => true,
        (Some(wanted), Some(held)) => (wanted - held).abs() <= wanted.abs() * 1e-15,
        // Where decimals have a comma, `3.25` stays a text, which no sum counts.
        (Some(_), None) if entered.contains('.') && entered.parse::<f64>().is_ok() => false,
        _ => text == entered || entered.strip_prefix('\'') == Some(text),
    }
}

/// The formula without the spaces, letter case and separators that a sheet writes its own way.
fn plain_formula(formula: &str) -> String {
    let plain = |(index, part): (usize, &str)| match index % 2 {
        0 => part.replace(char::is_whitespace, "").replace(';', ",").to_lowercase(),
        _ => part.to_owned(),
    };
    formula.split('"').enumerate().map(plain).collect::<Vec<_>>().join("\"")
}

/// The number that a sheet makes of an amount, a percentage, a time of day or a truth value.
fn number(text: &str) -> Option<f64> {
    if let Ok(truth) = text.to_lowercase().parse::<bool>() {
        return Some(truth.into());
    }
    if let Some(percent) = text.strip_suffix('%') {
        return amount(percent).map(|it| it / 100.0);
    }
    let whole = |part: &str| part.parse::<u32>().ok().map(f64::from);
    match text.split(':').map(whole).collect::<Option<Vec<_>>>().as_deref() {
        Some([hours, minutes]) => Some((hours * 60.0 + minutes) / 1440.0),
        Some([hours, minutes, seconds]) => {
            Some((hours * 3600.0 + minutes * 60.0 + seconds) / 86_400.0)
        }
        _ => amount(text),
    }
}

fn amount(text: &str) -> Option<f64> {
    readings(&text.replacen(['$', '€', '£', '¥'], "", 1))[0]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cell(text: &str, number: f64) -> Cell {
        Cell { text: text.to_owned(), number: Some(number), ..Cell::default() }
    }

    #[test]
    fn what_a_cell_holds_counts_and_not_what_it_shows() {
        let cases = [
            ("3", 3.25, "3.25", true),
            ("3", 3.25, "3", false),
            ("0.00", 0.0, "0", true),
            ("none", 0.0, "0", false),
            ("", 0.0, "0", false),
            ("0", 0.0, "", false),
            ("3.25", 0.0, "3.25", false),
            ("007", 0.0, "007", true),
            ("007", 0.0, "'007", true),
            ("7", 7.0, "'007", false),
            ("Ada", 0.0, "ada", false),
            ("=A1", 0.0, "=A1", false),
            ("FALSE", 0.0, "false", true),
            ("TRUE", 1.0, "true", true),
            ("7.00%", 0.07, "7%", true),
            ("5%", 0.05, "5", false),
            ("1200.5", 1200.5, "$1,200.50", true),
            ("12", 12.0, "1,2", false),
            ("1200,5", 1200.5, "1.200,50", true),
            ("06:00:00 PM", 0.75, "18:00", true),
            ("01/02/2031", 47850.0, "1/2", false),
        ];
        for (text, number, entered, verdict) in cases {
            assert_eq!(holds(&cell(text, number), entered), verdict, "{entered} as {text}");
        }
    }

    #[test]
    fn a_formula_is_compared_as_far_as_it_is_known() {
        let with = |formula: &str, is_formula_cut| Cell {
            formula: Some(formula.to_owned()),
            is_formula_cut,
            ..cell("3", 3.0)
        };
        let (whole, cut) = (with(r#"=IF(A1,"a b",2)"#, false), with("=SUM(A1", true));
        assert!(holds(&whole, r#"=if(a1; "a b"; 2)"#) && !holds(&whole, r#"=IF(A1,"ab",2)"#));
        assert!(holds(&cut, "=sum(a1:a9)") && !holds(&cut, "=SUM(A10:A19)"));
        assert!(!holds(&whole, "3") && !holds(&cut, ""));
    }

    #[test]
    fn digits_that_are_no_number_are_entered_as_text() {
        let entries = ["007", "+4930", "1234567890123456", "0", "0.5", "-1", "+"].map(entry);
        assert_eq!(entries, ["'007", "'+4930", "'1234567890123456", "0", "0.5", "-1", "+"]);
    }
}

//! A page's date field, which is one stepper each for year, month and day, in the locale's order.

use atspi_common::Role as AtspiRole;
use platform::{NodeId, Result, Scale};

use super::control::Handle;
use super::object::Object;
use super::reader::Reader;

const DEEPEST: usize = 4;
const UNITS: [&str; 3] = ["Year", "Month", "Day"];

impl Reader<'_> {
    /// Year, month and day, each with its number. None for a field that also or only has a time.
    pub fn date_parts(&self, field: &Object) -> Result<Option<[(NodeId, f64); 3]>> {
        let (mut level, mut parts) = (vec![field.clone()], Vec::new());
        for _ in 0..DEEPEST {
            let mut below = Vec::new();
            for parent in &level {
                below.extend(self.client.children(parent).objects()?);
            }
            level.clear();
            for (facts, object) in
                self.facts(&below.iter().collect::<Vec<_>>())?.into_iter().zip(below)
            {
                match facts {
                    Some(facts) if facts.kind == AtspiRole::SpinButton => {
                        parts.push(self.date_part(object, &facts.name)?)
                    }
                    Some(facts) if facts.child_count > 0 => level.push(object),
                    _ => {}
                }
            }
        }
        let part = |unit| parts.iter().find(|it| it.0 == Some(unit)).map(|it| it.1.clone());
        Ok(match (parts.len(), UNITS.map(part)) {
            (3, [Some(year), Some(month), Some(day)]) => Some([year, month, day]),
            _ => None,
        })
    }

    /// The unit, id and number of one part of a date. Chromium gives each part's range. Firefox
    /// gives only its name, and its digits as text.
    fn date_part(
        &self,
        object: Object,
        name: &str,
    ) -> Result<(Option<&'static str>, (NodeId, f64))> {
        let (unit, number) = match self.scale(&object)?.filter(|scale| scale.most > 0.0) {
            Some(Scale { now, most, .. }) => match most as u32 {
                12 => (Some(UNITS[1]), now),
                28..=31 => (Some(UNITS[2]), now),
                most => ((most > 999).then_some(UNITS[0]), now),
            },
            None => (
                UNITS.into_iter().find(|unit| *unit == name.trim()),
                self.whole_text(&object)?.trim().parse().unwrap_or_default(),
            ),
        };
        Ok((unit, (Handle::from(object).id, number)))
    }

    /// The field's date, as in 2031-12-24. It is empty until all of it is set.
    pub fn date(&self, field: &Object) -> Result<Option<String>> {
        Ok(self.date_parts(field)?.map(|parts| match parts.map(|(_, number)| number as i32) {
            [year, month, day] if year.min(month).min(day) > 0 => {
                format!("{year:04}-{month:02}-{day:02}")
            }
            _ => String::new(),
        }))
    }
}

//! A spreadsheet, and places in it as `B2` and `A1:C9` name them.

use std::fmt;

use crate::Node;

/// The sheet that a window shows.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// Its table, which is named after it.
    pub table: Node,
    /// Its bottom right cell.
    pub last: CellAddress,
}

/// The place of a cell. Both numbers count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellAddress {
    pub row: u32,
    pub column: u32,
}

impl CellAddress {
    /// Reads a name such as `B2`, `b2` or `$B$2`.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.strip_prefix('$').unwrap_or(name);
        let (letters, rest) = name.split_at(name.find(|it: char| !it.is_ascii_alphabetic())?);
        let digits = rest.strip_prefix('$').unwrap_or(rest);
        if letters.len() > 3 || digits.len() > 9 || !digits.bytes().all(|it| it.is_ascii_digit()) {
            return None;
        }
        let place = |letter: u8| u32::from(letter.to_ascii_uppercase() - b'A') + 1;
        let column = letters.bytes().fold(0, |column, letter| column * 26 + place(letter));
        let row = digits.parse::<u32>().ok()?;
        Some(Self { row: row.checked_sub(1)?, column: column.checked_sub(1)? })
    }

    /// A to Z, then AA and so on.
    pub fn column_name(column: u32) -> String {
        let mut name = (column / 26).checked_sub(1).map(Self::column_name).unwrap_or_default();
        name.push(char::from(b'A' + (column % 26) as u8));
        name
    }
}

impl fmt::Display for CellAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", Self::column_name(self.column), u64::from(self.row) + 1)
    }
}

/// A rectangle of cells, from its top left to its bottom right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellRange {
    pub first: CellAddress,
    pub last: CellAddress,
}

impl CellRange {
    /// Reads one cell's name, or those of any two opposite corners with a colon between them.
    pub fn parse(name: &str) -> Option<Self> {
        let (one, other) = name.split_once(':').unwrap_or((name, name));
        Self::around([CellAddress::parse(one.trim())?, CellAddress::parse(other.trim())?])
    }

    /// The smallest range that holds the cells. None if there are none.
    pub fn around(cells: impl IntoIterator<Item = CellAddress>) -> Option<Self> {
        let ranges = cells.into_iter().map(|cell| Self { first: cell, last: cell });
        ranges.reduce(|Self { first, last }, Self { first: cell, .. }| Self {
            first: CellAddress {
                row: first.row.min(cell.row),
                column: first.column.min(cell.column),
            },
            last: CellAddress { row: last.row.max(cell.row), column: last.column.max(cell.column) },
        })
    }

    pub fn width(self) -> usize {
        (self.last.column - self.first.column) as usize + 1
    }

    pub fn cell_count(self) -> usize {
        self.width() * ((self.last.row - self.first.row) as usize + 1)
    }

    /// Its cells, row by row.
    pub fn cells(self) -> impl Iterator<Item = CellAddress> {
        let Self { first, last } = self;
        (first.row..=last.row).flat_map(move |row| {
            (first.column..=last.column).map(move |column| CellAddress { row, column })
        })
    }
}

impl fmt::Display for CellRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.first == self.last {
            true => self.first.fmt(formatter),
            false => write!(formatter, "{}:{}", self.first, self.last),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_read_however_it_is_written() {
        let read = |name| CellRange::parse(name).map(|range| range.to_string());
        for name in ["A1:C9", " a1 : c9 ", "$A$1:$C$9", "C9:A1", "A9:C1", "A$01:$c9"] {
            assert_eq!(read(name).as_deref(), Some("A1:C9"), "{name}");
        }
        for name in ["B2", "Z1:AA2", "ZZ7:AAA7", "XFD1048576"] {
            assert_eq!(read(name).as_deref(), Some(name));
        }
        for name in ["", "A", "1", "A0", "A+1", "A:C", "A1:", "A1:B2:C3", "é1", "A99999999999"] {
            assert_eq!(read(name), None, "{name}");
        }
    }
}

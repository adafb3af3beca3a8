//! Which rows of a listing lie inside which.

use std::ops::Range;

use protocol::results::Element;

use crate::row::Row;

/// A depth-first listing, whose rows are named by their index.
pub struct Hierarchy<'a> {
    pub rows: &'a [Row],
    parents: Vec<Option<usize>>,
    /// One past each row's last descendant.
    ends: Vec<usize>,
}

impl<'a> Hierarchy<'a> {
    pub fn of(rows: &'a [Row]) -> Self {
        let (mut parents, mut ends) = (Vec::new(), vec![rows.len(); rows.len()]);
        let mut open: Vec<usize> = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            while let Some(ended) = open.pop_if(|it| rows[*it].element.depth >= row.element.depth) {
                ends[ended] = index;
            }
            parents.push(open.last().copied());
            open.push(index);
        }
        Self { rows, parents, ends }
    }

    pub fn element(&self, index: usize) -> &'a Element {
        &self.rows[index].element
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.parents[index]
    }

    pub fn is_leaf(&self, index: usize) -> bool {
        self.descendants(index).is_empty()
    }

    /// Nearest first.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(index), |it| self.parent(*it))
    }

    pub fn descendants(&self, index: usize) -> Range<usize> {
        index + 1..self.ends[index]
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        self.descendants(index).filter(move |it| self.parent(*it) == Some(index))
    }
}

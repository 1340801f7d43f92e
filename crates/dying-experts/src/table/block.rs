//! Parsed rows, stored flat.

use std::ops::Range;

use super::Time;

/// Consecutive rows.
#[derive(Default)]
pub(crate) struct Block {
    /// The numbers and the texts in a row. Its label counts as its first text.
    pub(super) shape: (usize, usize),
    pub(super) numbers: Vec<f64>,
    pub(super) text: String,
    /// Where each text starts and ends in `text`.
    pub(super) spans: Vec<(usize, usize)>,
    pub(super) times: Vec<Time>,
    /// Counted from `first_line`, which is known only once the blocks before have been parsed.
    pub(super) lines: Vec<u64>,
    pub(super) first_line: u64,
}

impl Block {
    pub(crate) fn len(&self) -> usize {
        self.times.len()
    }

    pub(crate) fn row(&self, index: usize) -> Row<'_> {
        Row { block: self, index }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.len()).map(|index| self.row(index))
    }

    /// The [`Row::numbers`] of these rows, end to end.
    pub(crate) fn numbers(&self, rows: Range<usize>) -> &[f64] {
        &self.numbers[rows.start * self.shape.0..rows.end * self.shape.0]
    }

    /// Empties the block and keeps its memory.
    pub(super) fn reset(&mut self, shape: (usize, usize)) {
        self.shape = shape;
        self.numbers.clear();
        self.text.clear();
        self.spans.clear();
        self.times.clear();
        self.lines.clear();
    }

    pub(super) fn push(&mut self, row: Row) {
        self.numbers.extend(row.numbers());
        for slot in 0..self.shape.1 {
            let span = store(&mut self.text, row.stored(slot));
            self.spans.push(span);
        }
        self.times.push(row.time());
        self.lines.push(row.line() - self.first_line);
    }
}

/// Adds a text to those of a block, and returns its span.
#[inline]
pub(super) fn store(texts: &mut String, text: &str) -> (usize, usize) {
    texts.push_str(text);
    (texts.len() - text.len(), texts.len())
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    block: &'a Block,
    index: usize,
}

impl<'a> Row<'a> {
    /// The line of the file on which the row starts, counted from 1.
    pub(crate) fn line(self) -> u64 {
        self.block.first_line + self.block.lines[self.index]
    }

    /// The time label as the file spells it.
    pub(crate) fn label(self) -> &'a str {
        self.stored(0)
    }

    pub(crate) fn time(self) -> Time {
        self.block.times[self.index]
    }

    /// The cell of the column at this position in `Layout::texts`.
    pub(crate) fn text(self, position: usize) -> &'a str {
        self.stored(position + 1)
    }

    /// The cells of `Layout::numbers`. A missing value is NaN; an infinite one stays infinite.
    pub(crate) fn numbers(self) -> &'a [f64] {
        self.block.numbers(self.index..self.index + 1)
    }

    fn stored(self, slot: usize) -> &'a str {
        let (start, end) = self.block.spans[self.index * self.block.shape.1 + slot];
        &self.block.text[start..end]
    }
}

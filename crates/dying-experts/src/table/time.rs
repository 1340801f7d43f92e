//! Time labels, and the keys that put them in order.

use std::cmp::Ordering;

use jiff::civil;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};

/// Where a label stands in time. All the labels of one table are of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Time {
    /// Always finite.
    Number(f64),
    /// Microseconds since 1970 began. A label with no offset is taken as UTC.
    Date(i64),
    /// Neither: only the file's order says what comes first.
    Text,
}

impl Time {
    /// `None` for text, and between kinds.
    pub(crate) fn compare(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Number(this), Self::Number(other)) => this.partial_cmp(&other),
            (Self::Date(this), Self::Date(other)) => Some(this.cmp(&other)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Number,
    Date,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum DateOrder {
    Dmy,
    Mdy,
}

const PLAIN_DAYS: [&str; 26] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%d-%B-%Y",
    "%d %b %y",
    "%d%b%Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%a, %d %b %Y",
    "%A, %B %d, %Y",
    "%A, %d %B %Y",
    "%Y-%m",
    "%Y/%m",
    "%m/%Y",
    "%b-%Y",
    "%B-%Y",
    "%b %Y",
    "%B %Y",
];
const DAY_FIRST: [&str; 3] = ["%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y"];
const CLOCKS: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
const OFFSETS: [&str; 3] = ["%:z", "%z", "%:::z"];

/// Reads dates, trying first the spelling of the last one.
pub(super) struct Dates {
    days: Vec<&'static str>,
    clocks: [&'static str; 4],
}

impl Dates {
    /// Without an `order`, dates that need one are not read.
    pub(super) fn new(order: Option<DateOrder>) -> Self {
        let ordered: &[&str] = match order {
            Some(DateOrder::Dmy) => &DAY_FIRST,
            Some(DateOrder::Mdy) => &MONTH_FIRST,
            None => &[],
        };
        Self { days: [&PLAIN_DAYS, ordered].concat(), clocks: CLOCKS }
    }

    /// The label with the day first, and with the month first.
    pub(super) fn both_orders() -> [Self; 2] {
        [DateOrder::Dmy, DateOrder::Mdy].map(|order| Self::new(Some(order)))
    }

    /// See [`Time::Date`].
    pub(super) fn read(&mut self, label: &str) -> Option<i64> {
        // The usual spelling has a parser of its own, which is several times as quick.
        if let [_, _, _, _, b'-', _, _, b'-', _, _, clock @ ..] = label.as_bytes()
            && matches!(clock, [] | [_, _, _, b':', _, _] | [_, _, _, b':', _, _, b':', _, _])
            && let Ok(time) = label.parse::<civil::DateTime>()
        {
            return Some(Offset::UTC.to_timestamp(time).ok()?.as_microsecond());
        }
        first_fit(&mut self.days, label, |day, rest| {
            // `%Y` would take 24 for a year of the first century.
            let year = day.year().filter(|&year| year >= 1000)?;
            let date = civil::Date::new(year, day.month()?, day.day().unwrap_or(1)).ok()?;
            let (clock, offset) = if rest.is_empty() {
                (civil::Time::midnight(), Offset::UTC)
            } else {
                let rest = rest.strip_prefix(['T', ' ', ','])?.trim_start();
                first_fit(&mut self.clocks, rest, |clock, zone| {
                    Some((clock.to_time().ok()?, offset(zone.trim_start())?))
                })?
            };
            Some(offset.to_timestamp(date.to_datetime(clock)).ok()?.as_microsecond())
        })
    }
}

/// Whether the text is a date, with the day or with the month first.
pub(super) fn is_date(text: &str) -> bool {
    Dates::both_orders().iter_mut().any(|dates| dates.read(text).is_some())
}

fn offset(zone: &str) -> Option<Offset> {
    if matches!(zone, "" | "Z" | "UTC" | "GMT") {
        return Some(Offset::UTC);
    }
    OFFSETS.iter().find_map(|format| BrokenDownTime::parse(format, zone).ok()?.offset())
}

/// Finds a format that reads the start of `text` and leaves a rest that `finish` accepts, and
/// moves that format to the front.
fn first_fit<T>(
    formats: &mut [&str],
    text: &str,
    mut finish: impl FnMut(&BrokenDownTime, &str) -> Option<T>,
) -> Option<T> {
    let (position, value) = formats.iter().enumerate().find_map(|(position, format)| {
        let (fields, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
        Some((position, finish(&fields, text.get(length..)?)?))
    })?;
    formats[..=position].rotate_right(1);
    Some(value)
}

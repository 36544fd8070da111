//! Finds dates as people write them. A time without a zone is taken as UTC.

use jiff::{SignedDuration, Timestamp, civil, tz::Offset};
use serde::{Deserialize, Serialize};

/// A moment, and whether its writer gave a time of day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct When {
    millis: i64,
    pub has_time: bool,
}

impl When {
    pub fn exact(time: Timestamp) -> Self {
        Self { millis: time.as_millisecond(), has_time: true }
    }

    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.millis).unwrap_or_default()
    }

    /// `2026-03-04`.
    pub fn day(self) -> String {
        self.timestamp().strftime("%Y-%m-%d").to_string()
    }
}

/// `yesterday`, `3 days ago`. It counts days in UTC, so that it stays the same all day.
pub fn age(then: Timestamp, now: Timestamp) -> String {
    let day = |time: Timestamp| time.as_second().div_euclid(86_400);
    match day(now) - day(then) {
        ..1 => "today".to_owned(),
        1 => "yesterday".to_owned(),
        days => format!("{days} days ago"),
    }
}

pub fn hours_before(now: Timestamp, hours: i64) -> Timestamp {
    now.checked_sub(SignedDuration::from_hours(hours)).unwrap_or(Timestamp::MIN)
}

/// A time for a file name: sortable, and without the colons that Windows refuses.
pub fn for_file_name(time: Timestamp) -> String {
    time.strftime("%Y%m%dT%H%M%SZ").to_string()
}

/// A run of digits or of letters, with what stands between it and the run before.
struct Token<'a> {
    gap: &'a str,
    text: &'a str,
}

impl Token<'_> {
    fn number(&self, digits: std::ops::RangeInclusive<usize>) -> Option<i32> {
        self.text.parse().ok().filter(|_| digits.contains(&self.text.len()))
    }

    fn year(&self) -> Option<i32> {
        self.number(4..=4).filter(|year| (1990..=2999).contains(year))
    }

    fn month_name(&self) -> Option<i32> {
        const MONTHS: [&str; 12] = [
            "jan|january|januar|janeiro|enero|janvier",
            "feb|fev|february|februar|fevereiro|febrero|février",
            "mar|march|märz|março|marzo|mars",
            "apr|abr|april|abril|avril",
            "may|mai|maio|mayo",
            "jun|june|juni|junho|junio|juin",
            "jul|july|juli|julho|julio|juillet",
            "aug|ago|august|agosto|août",
            "sep|sept|september|setembro|septiembre|septembre",
            "oct|okt|october|oktober|outubro|octubre|octobre",
            "nov|november|novembro|noviembre|novembre",
            "dec|dez|dic|december|dezember|dezembro|diciembre|décembre",
        ];
        let name = self.text.to_lowercase();
        MONTHS.iter().position(|names| super::is_one_of(&name, names)).map(|at| at as i32 + 1)
    }
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    let (mut rest, mut gap_from) = (text, 0);
    while let Some(start) = rest.find(char::is_alphanumeric) {
        rest = &rest[start..];
        let digits = rest.starts_with(|c: char| c.is_ascii_digit());
        let length = rest
            .find(|c: char| !c.is_alphanumeric() || c.is_ascii_digit() != digits)
            .unwrap_or(rest.len());
        let at = text.len() - rest.len();
        if !matches!(
            &rest[..length],
            "de" | "of" | "at" | "um" | "st" | "nd" | "rd" | "th" | "T" | "年" | "月" | "日"
        ) {
            found.push(Token { gap: &text[gap_from..at], text: &rest[..length] });
            gap_from = at + length;
        }
        rest = &rest[length..];
    }
    found
}

/// The date at the start of `tokens`, and how many of them it takes.
fn date(tokens: &[Token]) -> Option<(civil::Date, usize)> {
    let make = |y: i32, m: i32, d: i32| civil::Date::new(y as i16, m as i8, d as i8).ok();
    if let Some(packed) =
        tokens.first()?.number(8..=8).filter(|n| (1990..=2099).contains(&(n / 10_000)))
    {
        return Some((make(packed / 10_000, packed / 100 % 100, packed % 100)?, 1));
    }
    let [a, b, c, ..] = tokens else { return None };
    let small = |token: &Token| token.number(1..=2);
    let (year, month, day) = match (a.year(), small(a), small(b)) {
        (Some(year), _, Some(day)) if c.month_name().is_some() => (year, c.month_name()?, day),
        (Some(year), _, Some(month)) => (year, month, small(c)?),
        (_, Some(first), Some(second)) if b.gap == c.gap => match (first, second) {
            _ if b.gap == "." || first > 12 || first == second => (c.year()?, second, first),
            (_, 13..) => (c.year()?, first, second),
            // 3/1/2025 is March or January, and a guess would put handoffs in the wrong order.
            _ => return None,
        },
        (_, Some(day), None) => (c.year()?, b.month_name()?, day),
        (None, None, Some(day)) => (c.year()?, a.month_name()?, day),
        _ => return None,
    };
    Some((make(year, month, day)?, 3))
}

/// The time of day at the start of `tokens`, as a distance from midnight UTC.
fn time_of_day(tokens: &[Token]) -> Option<SignedDuration> {
    let first = tokens.first()?;
    // One separator throughout, so that the end of `10:15-11:30` gives no seconds.
    let separator = tokens.get(1).map(|token| token.gap).filter(|gap| matches!(*gap, ":" | "-"));
    let part = |n: usize| tokens.get(n).filter(|t| Some(t.gap) == separator)?.number(2..=2);
    let (mut hour, minute, second, used) = match (first.number(6..=6), first.number(4..=4)) {
        (Some(n), _) => (n / 10_000, n / 100 % 100, n % 100, 1),
        (_, Some(n)) => (n / 100, n % 100, 0, 1),
        _ => (
            first.number(1..=2)?,
            part(1)?,
            part(2).unwrap_or(0),
            2 + usize::from(part(2).is_some()),
        ),
    };
    let mut used = used;
    let half = tokens.get(used).map(|token| token.text);
    used += usize::from(matches!(half, Some("am" | "AM" | "pm" | "PM")));
    match half {
        Some("pm" | "PM") if hour < 12 => hour += 12,
        Some("am" | "AM") if hour == 12 => hour = 0,
        _ => {}
    }
    (hour < 24 && minute < 60 && second < 60).then(|| {
        SignedDuration::from_secs(i64::from(
            hour * 3600 + minute * 60 + second - offset(&tokens[used..]).unwrap_or(0),
        ))
    })
}

/// The seconds ahead of UTC that follow a time: `+0900`, `-05:00` or `UTC+8`.
fn offset(tokens: &[Token]) -> Option<i32> {
    let is_fraction = tokens.first().is_some_and(|token| token.gap == ".");
    let tokens = &tokens[usize::from(is_fraction)..];
    let named = matches!(tokens.first()?.text, "UTC" | "GMT");
    let (first, rest) = tokens[usize::from(named)..].split_first()?;
    let minutes =
        rest.first().filter(|token| token.gap == ":").and_then(|token| token.number(2..=2));
    let (hours, minutes) = match (first.number(4..=4), minutes) {
        (Some(packed), _) => (packed / 100, packed % 100),
        (None, Some(minutes)) => (first.number(1..=2)?, minutes),
        (None, None) => (first.number(1..=2).filter(|_| named || first.gap.ends_with('+'))?, 0),
    };
    // A bare hyphen after a time is as likely to part a file's name, or to give a range of hours.
    let sign = match first.gap {
        "+" | " +" => 1,
        " -" | "−" | " −" => -1,
        "-" if named => -1,
        _ => return None,
    };
    (hours <= 14 && minutes < 60).then_some(sign * (hours * 3600 + minutes * 60))
}

/// The first date in `text`, with the time that follows it.
pub fn find(text: &str) -> Option<When> {
    if text.len() < 8 {
        return None;
    }
    // `2026-03-04 10:15-11:30` is valid ISO 8601, but its writer means a range of hours.
    let is_range = matches!(text.trim().as_bytes().get(10..17), Some([b' ', .., b'-']));
    if !is_range && let Ok(time) = text.trim().parse::<Timestamp>() {
        return Some(When::exact(time));
    }
    let tokens = tokens(text);
    // After `07 de Fevereiro` without its year, what follows is a time or some other day.
    let day_and_month = |pair: &[Token]| {
        pair[0].number(1..=2).is_some()
            && pair[1].text.len() > 3
            && pair[1].month_name().is_some()
            && pair[1].gap.contains("de")
    };
    let end = tokens.windows(2).position(day_and_month).map_or(tokens.len(), |at| at + 1);
    (0..end).find_map(|at| {
        let (day, used) = date(&tokens[at..])?;
        let time = time_of_day(&tokens[at + used..]);
        let midnight = Offset::UTC.to_timestamp(day.at(0, 0, 0, 0)).ok()?;
        Some(When {
            millis: midnight.checked_add(time.unwrap_or_default()).ok()?.as_millisecond(),
            has_time: time.is_some(),
        })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_dates_as_people_write_them() {
        for (text, expected) in [
            ("2026-03-13T21:35:00-05:00", "2026-03-14T02:35:00Z"),
            ("2026-03-24_18-55-09_topic", "2026-03-24T18:55:09Z"),
            ("2026-06-06-222909-mvp", "2026-06-06T22:29:09Z"),
            ("062-2026-03-13-csv", "2026-03-13T00:00:00Z"),
            ("handover-20250625", "2025-06-25T00:00:00Z"),
            ("June 13, 2026 at 3:05 PM", "2026-06-13T15:05:00Z"),
            ("31/03/2025", "2025-03-31T00:00:00Z"),
            ("01.07.2025, 19:50 Uhr", "2025-07-01T19:50:00Z"),
            ("28 de janeiro de 2026", "2026-01-28T00:00:00Z"),
            ("2026-03-04 10:15:00 +0900", "2026-03-04T01:15:00Z"),
            ("March 4, 2026 10:15 PM -05:00", "2026-03-05T03:15:00Z"),
            ("2026-03-04 10:15 (UTC+8)", "2026-03-04T02:15:00Z"),
            ("2026-03-04 10:15-11:30", "2026-03-04T10:15:00Z"),
            ("07 de Fevereiro de 2026", "2026-02-07T00:00:00Z"),
            ("2026, 07 de Fevereiro", "2026-02-07T00:00:00Z"),
            ("2026年3月4日", "2026-03-04T00:00:00Z"),
        ] {
            assert_eq!(
                super::find(text).map(|when| when.timestamp().to_string()).as_deref(),
                Some(expected),
                "{text}"
            );
        }
        assert_eq!(super::find("3/1/2025"), None);
        assert_eq!(super::find("07 de Fevereiro 10 2026"), None);
    }
}

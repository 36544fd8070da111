//! Fits lists into one page, and counts what does not fit.

use crate::document::LEFT_OUT;
use crate::model::Result;
use crate::text;

/// The most that a milestone's file holds below its front-matter.
pub const MOST_BYTES: usize = 8000;

/// One list of a page.
pub struct List {
    /// Its variable in the template.
    pub name: &'static str,
    /// Most needed first, each with its position in print.
    pub lines: Vec<(usize, String)>,
    /// How many there are, with those that are no candidates.
    pub total: usize,
    /// Its share of the page, against the other lists'.
    pub weight: usize,
    pub noun: &'static str,
    /// Shows them all.
    pub command: &'static str,
}

impl List {
    fn text(&self, taken: &[usize]) -> String {
        let mut lines: Vec<_> = taken.iter().map(|at| &self.lines[*at]).collect();
        lines.sort_by_key(|(position, _)| *position);
        let lines: Vec<&str> = lines.iter().map(|(_, line)| line.as_str()).collect();
        let rest = match self.total - taken.len() {
            0 => String::new(),
            rest => format!("{LEFT_OUT}{} (`{}`).", text::count(rest, self.noun), self.command),
        };
        format!("{}\n\n{rest}", lines.join("\n")).trim().to_owned()
    }
}

/// The page that `render` makes of `fixed` and as much of `lists` as fits. A line is never cut.
pub fn fit(
    fixed: &[(&'static str, String)],
    lists: &[List],
    render: impl Fn(&[(&'static str, String)]) -> Result<String>,
) -> Result<String> {
    let page = |taken: &[Vec<usize>]| {
        let lists = lists.iter().zip(taken).map(|(list, taken)| (list.name, list.text(taken)));
        render(&fixed.iter().cloned().chain(lists).collect::<Vec<_>>())
    };
    let mut taken = vec![Vec::new(); lists.len()];
    let mut room = MOST_BYTES.saturating_sub(page(&taken)?.len() + 2 * lists.len());
    let (mut next, mut used) = (vec![0; lists.len()], vec![0; lists.len()]);
    while let Some(n) = (0..lists.len())
        .filter(|&n| next[n] < lists[n].lines.len())
        .min_by_key(|&n| (used[n] + 100) * 100 / lists[n].weight)
    {
        let cost = lists[n].lines[next[n]].1.len() + 1;
        if cost <= room {
            (room, used[n]) = (room - cost, used[n] + cost);
            taken[n].push(next[n]);
        }
        next[n] += 1;
    }
    page(&taken)
}

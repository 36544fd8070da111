//! The two texts in a file with conflict markers, and whether they differ in what they say.

use crate::domain::{milestone::manifest, source::wiki};
use crate::model::name;
use crate::text::paths;

pub struct Sides {
    pub ours: String,
    pub theirs: String,
}

#[derive(Clone, Copy)]
enum Part {
    Shared,
    Ours,
    Base,
    Theirs,
}

impl Sides {
    /// `None` unless it has whole conflicts. Git's markers grow when a file was moved on both sides.
    pub fn of(text: &str) -> Option<Self> {
        let (mut sides, mut part, mut width) =
            (Self { ours: String::new(), theirs: String::new() }, Part::Shared, 0);
        for line in text.split_inclusive('\n') {
            let marker = line
                .split_whitespace()
                .next()
                .filter(|word| line.starts_with(word))
                .unwrap_or_default();
            let is = |sign: char| marker.len() >= 7 && marker.chars().all(|c| c == sign);
            let goes_on = |sign: char| is(sign) && marker.len() == width;
            match part {
                Part::Shared if is('<') => (part, width) = (Part::Ours, marker.len()),
                Part::Ours if goes_on('|') => part = Part::Base,
                Part::Ours | Part::Base if goes_on('=') => part = Part::Theirs,
                Part::Theirs if goes_on('>') => part = Part::Shared,
                Part::Shared => [&mut sides.ours, &mut sides.theirs]
                    .into_iter()
                    .for_each(|side| side.push_str(line)),
                Part::Ours => sides.ours.push_str(line),
                Part::Theirs => sides.theirs.push_str(line),
                Part::Base => {}
            }
        }
        (width > 0 && matches!(part, Part::Shared)).then_some(sides)
    }

    /// Whether they differ only in what the tool rewrites: links, and a milestone's number.
    pub fn say_the_same(&self) -> bool {
        let said = |text| {
            manifest::content(&wiki::rewrite(text, |target| {
                Some(name::slug_of(paths::file_name(target)).to_owned())
            }))
        };
        said(&self.ours) == said(&self.theirs)
    }
}

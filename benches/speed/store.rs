//! Builds git-tracked stores of made-up handoffs.

use crate::common::Sandbox;
use std::fmt::Write;

const WORDS: &str = "cache index query schema migration token session limiter bucket retry timeout queue worker parser export import invoice \
    ledger account search ranking upload thumbnail webhook signature cookie header route handler fixture snapshot backup replica shard cursor \
    batch stream buffer socket proxy the a when after because is must was for each with without before every its that now only";

/// The same text on every run.
pub struct Prose(u64, Vec<&'static str>);

impl Prose {
    pub fn new() -> Self {
        Self(1, WORDS.split_whitespace().collect())
    }

    fn next(&mut self, below: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % below
    }

    pub fn words(&mut self, count: usize) -> String {
        let picks: Vec<usize> = (0..count).map(|_| self.next(self.1.len())).collect();
        picks.into_iter().map(|at| self.1[at]).collect::<Vec<_>>().join(" ")
    }

    fn sentence(&mut self) -> String {
        format!(
            "The {} in `src/{}_{}.rs` {}.",
            self.words(9),
            self.words(1),
            self.next(500),
            self.words(10)
        )
    }

    /// About 5 KB, with 22 items.
    fn handoff(&mut self, number: usize, commit: &str) -> String {
        let time = jiff::Timestamp::from_second(1_700_000_000 + number as i64 * 3600).unwrap();
        let title = self.words(3);
        let mut text = format!(
            "---\nhandoff_format: 1\nid: h{number:07}\ntitle: {title}\ncreated: {time}\nkind: session\nbranch: main\ncommit: \"{commit}\"\n---\n# {title}\n"
        );
        for (heading, sentences) in [("Summary", 3), ("Design", 8)] {
            write!(
                text,
                "\n## {heading}\n{}\n",
                (0..sentences).map(|_| self.sentence()).collect::<Vec<_>>().join(" ")
            )
            .unwrap();
        }
        for (heading, bullets) in [
            ("Done", 6),
            ("Decisions", 4),
            ("Discoveries", 4),
            ("Problems & Solutions", 2),
            ("Dead Ends", 1),
            ("Next Steps", 3),
            ("References", 2),
        ] {
            write!(
                text,
                "\n## {heading}\n{}",
                (0..bullets).map(|_| format!("- {}\n", self.sentence())).collect::<String>()
            )
            .unwrap();
        }
        text
    }
}

/// `size` handoffs, five to a milestone, the last five active. No step is ever closed.
/// If `chained`, each is the parent of the next.
pub fn build(size: usize, chained: bool) -> Sandbox {
    let (s, mut prose) = (Sandbox::repo(), Prose::new());
    s.git("config gc.auto 0");
    let commit = s.git("rev-parse --short HEAD").trim().to_owned();
    let mut write = |number: usize, folder: &str| {
        let parent = format!("\nparent: h{:07}\nkind:", number - 1);
        let text = prose.handoff(number, &commit).replacen(
            "\nkind:",
            &parent,
            usize::from(chained && number > 1),
        );
        s.write(&format!("handoffs/{folder}{number}-part.md"), text);
    };
    (1..=5).for_each(|number| write(number, ""));
    // The program makes the first milestone, and the others get copies of its two files.
    let id = s.json("milestone create part")["milestone"]["id"].as_str().unwrap().to_owned();
    for milestone in 2..size / 5 {
        (1..=5).for_each(|n| write((milestone - 1) * 5 + n, &format!("{milestone}-part/")));
        for name in ["0-milestone-summary.md", "0-lessons-learned.md"] {
            s.write(
                &format!("handoffs/{milestone}-part/{name}"),
                s.read(&format!("handoffs/1-part/{name}"))
                    .replace(&id, &format!("m{milestone:07}")),
            );
        }
    }
    (size - 4..=size).for_each(|number| write(number, ""));
    s.commit();
    s
}

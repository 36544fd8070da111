//! The `irrelevant` rule on synthetic transcripts, spliced from the corpus at known shares.
//!
//! The estimator was set on the even-numbered handoffs of each project. The odd-numbered ones are
//! the half that is reported.

use crate::common::{Sandbox, column, tree};
use crate::samples;
use serde_json::json;

const PROJECTS: [&str; 4] = ["eggdone", "ferroml", "rss-reader", "valeo"];
const EACH: usize = 180;

/// A project's prose in order, as passages of about 600 bytes. Headings are left out: they repeat
/// within a project, and would make its passages look more alike than a session's are.
fn passages(project: &str, half: usize) -> Vec<String> {
    let files = tree(&samples(&format!("corpus/{project}")))
        .into_iter()
        .filter(|(path, _)| !path.contains('/') && !path.to_lowercase().contains("template"));
    let mut passages = vec![String::new()];
    for (_, bytes) in files.skip(half).step_by(2) {
        for line in String::from_utf8_lossy(&bytes)
            .lines()
            .filter(|line| !line.starts_with('#') && line.len() > 20)
        {
            passages.last_mut().unwrap().extend([line, "\n"]);
            if passages.last().unwrap().len() > 600 {
                passages.push(String::new());
            }
        }
    }
    passages
}

/// An exchange for each passage: its first line is asked, and the rest is the reply.
fn transcript<'a>(passages: impl Iterator<Item = &'a String>) -> String {
    let exchange = |passage: &String| {
        let (asked, reply) = passage.split_once('\n').unwrap_or((passage, ""));
        format!(
            "{}\n{}\n",
            json!({ "type": "user", "message": { "content": asked } }),
            json!({ "type": "assistant", "message": { "content": reply } })
        )
    };
    passages.map(exchange).collect()
}

/// How often the rule fires on transcripts half or more off topic, and on those with one topic.
fn fire_counts(half: usize) -> [usize; 2] {
    let (s, material) = (Sandbox::new(), PROJECTS.map(|project| passages(project, half)));
    let fires = |text: String| {
        column(&s.write("t", text).json("due --transcript t")["handoff"]["reasons"], "rule")
            .contains(&"irrelevant".to_owned())
    };
    let run = |project: usize, n: usize, length: usize| {
        material[project].iter().skip(n * 37 % (material[project].len() - 20)).take(length)
    };
    let (mut spliced, mut single) = (0, 0);
    for n in 0..EACH {
        let (own, other, length) = (n % 4, (n + 1 + n / 4 % 3) % 4, [8, 12, 16][n / 12 % 3]);
        let off = length * [4, 5, 6][n / 20 % 3] / 8 + usize::from(length == 12 && n / 20 % 3 == 1);
        spliced +=
            usize::from(fires(transcript(run(other, n, off).chain(run(own, n, length - off)))));
        single += usize::from(fires(transcript(run(own, n, length))));
    }
    println!(
        "half {half}: fired on {spliced} of {EACH} spliced and {single} of {EACH} single-topic transcripts"
    );
    [spliced, single]
}

#[test]
fn on_the_tuning_half() {
    let [spliced, single] = fire_counts(0);
    assert!(spliced * 100 >= EACH * 80 && single * 100 <= EACH * 10);
}

#[test]
fn on_the_other_half() {
    let [spliced, single] = fire_counts(1);
    assert!(spliced * 100 >= EACH * 80 && single * 100 <= EACH * 10);
}

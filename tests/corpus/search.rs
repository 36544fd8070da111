//! Questions about the corpus, each with the handoff that answers it.

use crate::common::{Sandbox, column};
use crate::samples;

#[test]
fn the_right_handoff_is_in_the_top_three_for_90_percent() {
    let questions: Vec<Vec<&str>> = include_str!("questions.tsv")
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect();
    let found = |question: &&Vec<&str>| {
        let hits = Sandbox::new().json(&format!(
            "search \"{}\" --limit 3 --dir \"{}\"",
            question[2],
            samples("corpus").join(question[0]).display()
        ));
        let place =
            column(&hits["hits"], "path").iter().position(|path| path.contains(question[1]));
        println!("{place:?} {}", question[2]);
        place.is_some()
    };
    let right = questions.iter().filter(found).count();
    println!("{right} of {}", questions.len());
    assert!(questions.len() >= 30 && right * 10 >= questions.len() * 9);
}

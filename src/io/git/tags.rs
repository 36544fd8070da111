//! Whether a release came after a handoff.

use super::Repo;
use jiff::Timestamp;

impl Repo {
    /// A cheap look that saves most repositories a call.
    pub fn may_have_tags(&self) -> bool {
        let loose = std::fs::read_dir(self.common_dir.join("refs/tags"))
            .is_ok_and(|mut tags| tags.next().is_some());
        loose || ["packed-refs", "reftable"].iter().any(|name| self.common_dir.join(name).exists())
    }

    /// The newest tag in this history that came after a handoff written at `commit` and `time`.
    ///
    /// Ancestry decides where it can, because a lightweight tag has no date of its own.
    pub fn tag_after(&self, commit: Option<&str>, time: Option<Timestamp>) -> Option<String> {
        let format = "--format=%(refname:strip=2) %(creatordate:unix) %(objectname) %(*objectname)";
        let list = |filter: &[&str]| {
            self.ask(
                &[
                    &["for-each-ref", "--sort=-creatordate", "--merged=HEAD", format],
                    filter,
                    &["refs/tags"],
                ]
                .concat(),
            )
        };
        let descendants = commit.and_then(|commit| Some((commit, list(&["--contains", commit])?)));
        let (commit, tags) = match descendants {
            Some((commit, tags)) => (Some(commit), tags),
            None => (None, list(&[])?),
        };
        let after = |line: &str| {
            let mut fields = line.split_whitespace();
            let (name, date, target) =
                (fields.next()?, fields.next()?.parse::<i64>().ok()?, fields.last()?);
            let made_here = || {
                Timestamp::try_from(
                    std::fs::metadata(self.common_dir.join("refs/tags").join(name))
                        .ok()?
                        .modified()
                        .ok()?,
                )
                .ok()
            };
            let came_after = match commit {
                Some(commit) if !target.starts_with(commit) => true,
                // On the handoff's own commit, only the clock can tell.
                Some(_) => {
                    date > time?.as_second()
                        || made_here().is_some_and(|made| {
                            time.is_some_and(|time| made.as_second() > time.as_second())
                        })
                }
                None => date >= time?.as_second(),
            };
            came_after.then(|| name.to_owned())
        };
        tags.lines().find_map(after)
    }
}

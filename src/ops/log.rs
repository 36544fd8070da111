//! `log`: a stretch of work, as Markdown for a pull request or release notes.

use super::report::Report;
use crate::document::{self, Roles};
use crate::domain::ledger::refs;
use crate::domain::log::{Known, Log, Start};
use crate::io::git::Repo;
use crate::model::{Catalog, Code, Result, StoreFile};
use crate::text::paths;
use crate::workspace::{Scope, Workspace};

/// The start at which HEAD parted from `commits`, which the user knows as `name`.
fn at_fork<'a>(
    ws: &Workspace,
    catalog: &Catalog,
    repo: &Repo,
    (name, commits): (&str, &[String]),
) -> Result<Start<'a>> {
    let unknown = || {
        Code::Git
            .error(format!("git cannot tell where this branch parted from `{name}`"))
            .hint("in a shallow clone, run `git fetch --unshallow`")
    };
    let (base, time) = repo.fork_point(commits).ok_or_else(unknown)?;
    let by_time = Start::Time(time, ws.side_branch());
    let Some((_, store)) = ws.project.store_in_git() else { return Ok(by_time) };
    let in_place = catalog.handoffs.iter().filter(|file| file.path.starts_with("../"));
    let mut places = Vec::from_iter(in_place.map(|file| paths::join(&store, &file.path)));
    places.dedup();
    places.push(if store.is_empty() { ".".to_owned() } else { store.clone() });
    let past = repo.past(&base, &places).ok_or_else(unknown)?;
    let newest = catalog.latest().map(|latest| paths::join(&store, &latest.path));
    if !repo.ignored(newest.as_slice()).is_empty() {
        return Ok(by_time);
    }
    let roles = Roles::new(&ws.settings().headings);
    let parse = |(path, bytes): &(String, Vec<u8>)| {
        let path = paths::relative(&store, path);
        let doc = document::parse(&path, bytes, &roles);
        (path, doc)
    };
    let same = past.same.iter().map(|path| paths::relative(&store, path)).collect();
    Ok(Start::Commit(Box::new(Known::new(same, &Vec::from_iter(past.changed.iter().map(parse))))))
}

/// The commits that a revision names. A branch may be ahead at the remote, or only be there.
fn commits(repo: &Repo, revision: &str) -> Vec<String> {
    let names = [revision.to_owned(), format!("refs/remotes/origin/{revision}")];
    names.iter().filter_map(|name| repo.resolve(name)).collect()
}

/// Where a side branch begins.
fn branch_start<'a>(ws: &Workspace, catalog: &Catalog) -> Result<Option<Start<'a>>> {
    let trunk = ws.side_branch().and(ws.default_branch());
    let Some((repo, trunk)) = ws.project.repo.as_ref().zip(trunk) else { return Ok(None) };
    at_fork(ws, catalog, repo, (&trunk, &commits(repo, &trunk))).map(Some)
}

/// A handoff's own number or id comes first, then git's names, and part of a title last: `main`
/// must not find a handoff on maintenance.
fn starts<'a>(ws: &Workspace, catalog: &'a Catalog, since: &str) -> Result<Vec<Start<'a>>> {
    let handoff = refs::handoff(catalog, since);
    let is_exact = |file: &&StoreFile| file.label == since || file.doc.id == since;
    let repo = ws.project.repo.as_ref().filter(|_| !handoff.as_ref().is_ok_and(is_exact));
    let named = repo.map(|repo| (repo, commits(repo, since)));
    if let Some((repo, commits)) = named.filter(|(_, commits)| !commits.is_empty()) {
        return Ok(vec![at_fork(ws, catalog, repo, (since, &commits))?]);
    }
    let handoff = handoff.map_err(|error| match error.code {
        Code::NotFound => Code::NotFound
            .error(format!("`{since}` is no handoff, branch, tag or commit"))
            .hint("`handoff list --all` shows the handoffs"),
        _ => error,
    })?;
    let branch = branch_start(ws, catalog)?.filter(|start| start.precedes_file(handoff));
    Ok([Start::Handoff(handoff)].into_iter().chain(branch).collect())
}

/// Without `since`: the work of a side branch, or else all of it.
pub fn run(ws: &Workspace, since: Option<&str>) -> Result<Log> {
    let catalog = ws.load(Scope::All)?;
    let starts = match since {
        Some(since) => starts(ws, &catalog, since.trim())?,
        None => Vec::from_iter(branch_start(ws, &catalog)?),
    };
    let is_new = |handoff: &&StoreFile| starts.iter().all(|start| start.precedes_file(handoff));
    for draft in catalog.active().filter(|handoff| handoff.doc.draft).filter(is_new) {
        ws.warn(format!("{} is not filled in, and is left out", ws.shown_in_store(&draft.path)));
    }
    Ok(Log::new(&catalog, &ws.ledger(&catalog), &starts))
}

impl Report for Log {
    fn text(&self) -> String {
        self.text.clone()
    }

    /// Each line was defused before it was escaped, and an escape would hide that `Vec<User>` is a type.
    fn is_verbatim(&self) -> bool {
        true
    }

    fn advice(&self) -> String {
        let empty = "No handoff or record falls in that stretch of work.\n";
        if self.text.is_empty() { empty.to_owned() } else { String::new() }
    }
}

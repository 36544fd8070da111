//! Gathers edits to files of the project, several to one file if need be, into changes.

use crate::domain::agents::{Agent, block::Fault, hooks::CALL};
use crate::io::store::files;
use crate::model::{
    change::{Change, ChangeSet},
    error::{Code, Result},
};
use crate::text::encoding;
use crate::workspace::Workspace;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

#[derive(Default)]
struct File {
    old: Option<Vec<u8>>,
    new: Option<Vec<u8>>,
    executable: bool,
    /// Someone's link leads to it, which must not be left dangling.
    linked: bool,
}

pub struct Edits<'a> {
    pub ws: &'a Workspace,
    files: BTreeMap<PathBuf, File>,
    /// Steps that are not edits of text.
    pub steps: Vec<Change>,
    /// What the user has to know or do.
    pub notes: Vec<String>,
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

impl<'a> Edits<'a> {
    pub fn new(ws: &'a Workspace) -> Self {
        Self { ws, files: BTreeMap::new(), steps: Vec::new(), notes: Vec::new() }
    }

    /// A path in the project.
    pub fn at(&self, path: &str) -> PathBuf {
        self.ws.project.root.join(path)
    }

    /// Rewrites the text of `path`, through any link. `None` stands for no file.
    pub fn update(
        &mut self,
        path: &Path,
        change: impl FnOnce(Option<&str>) -> Result<Option<String>, Fault>,
    ) -> Result<()> {
        let (real, shown) = (files::real(path), self.ws.shown(path));
        if !self.ws.may_write(&real) || files::is_link(&real) {
            return Code::Invalid.fail(format!("{shown} is a link that leads nowhere or out of the project, and only the project's own files are changed"));
        }
        if !self.files.contains_key(&real) {
            let old = files::read_if_there(&real)?;
            self.files.insert(real.clone(), File { new: old.clone(), old, ..File::default() });
        }
        let file = self.files.entry(real).or_default();
        file.linked |= files::is_link(path);
        let text = file.new.as_deref().map(|bytes| encoding::decode(bytes).text);
        let changed = change(text.as_deref()).map_err(|(line, message)| {
            Code::Invalid.error(format!("{shown}:{line}: {message}. Nothing was changed"))
        })?;
        file.new = match (changed, &file.new) {
            (changed, _) if changed == text => return Ok(()),
            (None, _) => file.linked.then(Vec::new),
            (Some(text), None) => Some(text.into_bytes()),
            (Some(text), Some(bytes)) => {
                Some(encoding::edit(bytes, |_| text).ok_or_else(|| {
                    Code::Invalid.error(format!("{shown} has a damaged encoding; save it as UTF-8"))
                })?)
            }
        };
        Ok(())
    }

    /// The text of `path` as these edits leave it.
    pub fn text(&self, path: &Path) -> Option<String> {
        let edited = self.files.get(&files::real(path)).map(|file| file.new.clone());
        edited
            .unwrap_or_else(|| files::read_io(path).ok())
            .map(|bytes| encoding::decode(&bytes).text)
    }

    /// Whether the agent's own file of hooks, or its plugin, calls us.
    pub fn has_hooks(&self, agent: &Agent) -> bool {
        let paths = [agent.hook_file.map(|file| file.path), agent.plugin.map(|(path, _)| path)];
        let mut texts = paths.into_iter().flatten().filter_map(|path| self.text(&self.at(path)));
        texts.any(|text| text.contains(CALL))
    }

    /// Writes a whole file of ours, unless there is one.
    pub fn add_own(&mut self, path: &Path, ours: &str) -> Result<()> {
        match self.text(path) {
            None => self.update(path, |_| Ok(Some(ours.to_owned()))),
            Some(text) => {
                if squeezed(&text) != squeezed(ours) {
                    let path = self.ws.shown(path);
                    self.note(format!("{path} is not as this version writes it, and was left alone. To renew it, delete it and install again."));
                }
                Ok(())
            }
        }
    }

    /// Removes a file that we wrote, unless someone has made it their own.
    pub fn remove_own(&mut self, path: &Path, ours: &str) -> Result<()> {
        match self.text(path) {
            Some(text) if squeezed(&text) == squeezed(ours) => self.update(path, |_| Ok(None))?,
            Some(text) if text.contains("handoff") => {
                self.note(format!("{} was edited, so it was left in place.", self.ws.shown(path)))
            }
            _ => {}
        }
        Ok(())
    }

    pub fn note(&mut self, note: String) {
        self.notes.extend((!self.notes.contains(&note)).then_some(note));
    }

    /// Makes `path` executable, if these edits create it.
    pub fn executable(&mut self, path: &Path) {
        self.files.entry(files::real(path)).and_modify(|file| file.executable = true);
    }

    pub fn finish(self, what: &str) -> (ChangeSet, Vec<String>) {
        let change = |(path, file): (PathBuf, File)| match (file.old, file.new) {
            (None, Some(bytes)) => {
                Some(Change::Create { path, bytes, executable: file.executable })
            }
            (Some(old), None) => Some(Change::Remove { path, old }),
            (Some(old), Some(new)) if old != new => Some(Change::Replace { path, old, new }),
            _ => None,
        };
        let changes: Vec<Change> =
            self.files.into_iter().filter_map(change).chain(self.steps).collect();
        // An empty `.clinerules` folder is a choice, and git's own folders are git's.
        let root = &self.ws.project.root;
        let removed = changes
            .iter()
            .filter(|change| matches!(change, Change::Remove { .. }))
            .flat_map(|change| change.path().ancestors().skip(1));
        let emptied: BTreeSet<&Path> = removed
            .filter(|folder| {
                folder.starts_with(root)
                    && folder != root
                    && !folder.ends_with(".clinerules")
                    && !folder.starts_with(root.join(".git"))
            })
            .collect();
        let prune = emptied.into_iter().rev().map(Path::to_owned).collect();
        (ChangeSet { prune, ..ChangeSet::new(what, changes) }, self.notes)
    }
}

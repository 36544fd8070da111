//! Refuses a store that only seems empty, where the brief would be false and numbers would repeat.

use super::Workspace;
use crate::io::store::{files, project::USUAL_PLACES};
use crate::model::{Code, FileKind, Result};
use crate::text::paths::{self, for_shell};

impl Workspace {
    fn require_named(&self, writing: bool) -> Result<()> {
        match (&self.context.origin.dir, &self.settings().dir) {
            _ if self.project.has_store() => {}
            (Some(dir), _) if !writing => {
                let cause = format!("{} is not a folder or a file", dir.display());
                return Code::NotFound.hinted(cause, "check --dir and HANDOFF_DIR");
            }
            (None, Some(dir)) => {
                let cause = format!("`dir` in the settings names {dir}, which is not a folder");
                let top =
                    self.project.root.join(self.project.package.as_deref().unwrap_or_default());
                let is_handoff = |name: &String| FileKind::of(name) == Some(FileKind::Handoff);
                let is_store =
                    |place: &&str| files::walk(&top.join(place), |_| true).iter().any(is_handoff);
                if let Some(place) = USUAL_PLACES.into_iter().find(is_store) {
                    let make = for_shell(&self.shown(self.store()));
                    return Code::Settings.hinted(
                        format!("{cause}, while {place} holds handoffs"),
                        format!("correct it, or start a new store with `mkdir -p {make}`"),
                    );
                } else if !writing {
                    self.warn(format!("{cause}; correct it, or `handoff init` makes it"));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn require_checked_out(&self, writing: bool) -> Result<()> {
        let Some((repo, own)) = self.project.store_in_git().filter(|(_, own)| !own.is_empty())
        else {
            return Ok(());
        };
        let places = Vec::from_iter(
            self.project
                .passed_over
                .iter()
                .filter_map(|place| repo.relative(place))
                .chain([own.clone()]),
        );
        let left_out = repo.left_out(&places);
        let lacks_files = |place: &&String| {
            left_out.iter().any(|path| paths::inside(place, path).and_then(FileKind::of).is_some())
        };
        let Some(place) = places.iter().find(lacks_files) else { return Ok(()) };
        let root = Some(self.shown(&repo.root)).filter(|root| !matches!(root.as_str(), "" | "."));
        let git = root.map_or("git".to_owned(), |root| format!("git -C {}", for_shell(&root)));
        let error = Code::NotFound
            .error(format!("the sparse checkout leaves out handoffs in {place}"))
            .hint(format!("run `{git} sparse-checkout add {}`", for_shell(place)));
        if writing || *place != own || !self.project.has_store() {
            return Err(error);
        }
        self.warn(error.to_string());
        Ok(())
    }

    pub fn require_store(&self) -> Result<()> {
        let writing = self.noticed().writing;
        self.require_checked_out(writing).and_then(|()| self.require_named(writing))
    }
}

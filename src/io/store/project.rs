//! Finds the project, its settings, its store and its local state.

use super::{files, state::StateDir};
use crate::config::{settings::Settings, template::Templates};
use crate::io::git::Repo;
use crate::model::{Code, Error, Result, name::TEMPLATES_FOLDER};
use crate::text::{encoding, hash, paths};
use std::path::{Path, PathBuf};

pub const SETTINGS_FILES: [&str; 2] = [".handoff.yaml", ".handoff.yml"];
pub const USUAL_PLACES: [&str; 4] =
    ["handoffs", "docs/handoffs", ".claude/handoffs", "thoughts/shared/handoffs"];

/// Where the program was started, as the front end found it.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub cwd: PathBuf,
    /// From `--dir` or `HANDOFF_DIR`.
    pub dir: Option<PathBuf>,
    pub home: Option<PathBuf>,
    /// The user's state folder, for stores outside git.
    pub state_home: PathBuf,
    pub dry_run: bool,
}

#[derive(Clone, Debug)]
pub struct Project {
    pub root: PathBuf,
    pub repo: Option<Repo>,
    pub settings: Settings,
    /// It need not exist yet, and may be a link.
    pub store: PathBuf,
    /// `store` with links resolved.
    pub real_store: PathBuf,
    /// Whether `--dir` or `HANDOFF_DIR` named it, so that nothing else is looked for.
    pub is_named: bool,
    /// The usual places that were looked at before the store was found, or all of them.
    pub passed_over: Vec<PathBuf>,
    /// The one file to read, when `--dir` names a file.
    pub only_file: Option<String>,
    /// In a repository of several projects: this one's folder, from `root`.
    pub package: Option<String>,
    /// Shared by all work trees: the lock, and the highest number given out.
    pub clone_state: StateDir,
    /// For this store alone: the journal, the cache, logs.
    pub state: StateDir,
}

impl Project {
    /// The project, and warnings about its settings.
    pub fn locate(origin: &Origin) -> Result<(Self, Vec<String>)> {
        let mut warnings = Vec::new();
        let project = Self::with_settings(origin, |path, name| {
            let settings;
            (settings, warnings) = crate::config::settings_file::parse(&files::read(path)?, name)
                .map_err(|error| {
                error.hint(format!(
                    "or go on with the defaults: {}",
                    paths::move_away(Path::new(name))
                ))
            })?;
            Ok::<_, Error>(settings)
        })?;
        if origin.dir.is_none()
            && project.settings.dir.is_some()
            && !project.real_store.starts_with(&project.root)
        {
            let cause = format!(
                "`dir` in the settings leads out of the project, to {}",
                project.real_store.display()
            );
            let dir = paths::for_shell(&paths::slashed(&project.real_store));
            return Code::Settings
                .hinted(cause, format!("name it yourself: `export HANDOFF_DIR={dir}`"));
        }
        Ok((project, warnings))
    }

    /// The project as it would be with no settings.
    pub fn with_defaults(origin: &Origin) -> Self {
        let Ok(project) = Self::with_settings(origin, |_, _| {
            Ok::<_, std::convert::Infallible>(Settings::default())
        });
        project
    }

    /// `read` gets the settings file, if there is one, and its name for messages.
    fn with_settings<E>(
        origin: &Origin,
        read: impl FnOnce(&Path, &str) -> Result<Settings, E>,
    ) -> Result<Self, E> {
        let cwd = files::real(&origin.cwd);
        let given = origin.dir.as_ref().map(|dir| files::lexical(&cwd, dir));
        let only_file = given
            .as_ref()
            .filter(|path| path.is_file())
            .and_then(|path| Some(path.file_name()?.to_str()?.to_owned()));
        let given = given.map(|path| {
            if only_file.is_some() {
                path.parent().map_or(path.clone(), Path::to_owned)
            } else {
                path
            }
        });
        // A store that is named from outside belongs to the project around it.
        let here = Repo::discover(&cwd);
        let foreign = given
            .as_ref()
            .filter(|path| !path.starts_with(here.as_ref().map_or(&cwd, |repo| &repo.root)))
            .map(|path| files::real(path));
        let repo = given
            .as_ref()
            .map_or(here.clone(), |path| Repo::discover(foreign.as_ref().unwrap_or(path)));
        let start = foreign.as_ref().unwrap_or(&cwd);
        let folders = folders_to_search(start, repo.as_ref(), origin);

        let settings_file = folders
            .iter()
            .flat_map(|folder| SETTINGS_FILES.map(|name| folder.join(name)))
            .find(|path| files::exists(path));
        let settings = match &settings_file {
            Some(path) => {
                read(path, &path.strip_prefix(&cwd).unwrap_or(path).display().to_string())?
            }
            None => Settings::default(),
        };
        let settings_folder = settings_file.as_deref().and_then(Path::parent);
        let usual = || {
            folders.iter().find_map(|folder| {
                USUAL_PLACES
                    .iter()
                    .map(|place| folder.join(place))
                    .find(|path| path.is_dir())
                    .map(|path| (*folder, path))
            })
        };
        let top =
            settings_folder.or(repo.as_ref().map(|repo| repo.root.as_path())).unwrap_or(start);
        let (base, store) = match (&given, &settings.dir) {
            (Some(path), _) => (
                foreign
                    .as_deref()
                    .filter(|_| only_file.is_none())
                    .and_then(Path::parent)
                    .unwrap_or(top),
                foreign.clone().unwrap_or(path.clone()),
            ),
            (None, Some(dir)) => (top, files::lexical(top, Path::new(dir))),
            (None, None) => usual().unwrap_or((top, top.join(USUAL_PLACES[0]))),
        };
        let places = folders.iter().flat_map(|folder| USUAL_PLACES.map(|place| folder.join(place)));
        let passed_over = places
            .take_while(|place| given.is_none() && settings.dir.is_none() && !place.is_dir())
            .collect();
        let root = repo.as_ref().map_or(base, |repo| &repo.root).to_owned();
        let real_store = files::real(&store);
        let (clone_state, state) = state_folders(repo.as_ref(), &real_store, origin);
        let own_folder = match &settings.dir {
            Some(_) if given.is_none() => Some(top),
            _ => owner(&store).filter(|folder| given.is_none() || holds_code(folder, &store)),
        };
        let package =
            repo.as_ref().zip(own_folder).and_then(|(repo, folder)| repo.relative(folder));
        Ok(Self {
            root,
            repo,
            package: package.filter(|folder| !folder.is_empty()),
            settings,
            store,
            real_store,
            is_named: given.is_some(),
            passed_over,
            only_file,
            clone_state,
            state,
        })
    }

    pub fn has_store(&self) -> bool {
        self.real_store.is_dir()
    }

    /// Whether a path from the root is this project's, rather than another package's.
    pub fn covers(&self, path: &str) -> bool {
        self.package.as_ref().is_none_or(|package| paths::inside(package, path).is_some())
    }

    /// A path in the store, for use on disk.
    pub fn path(&self, in_store: &str) -> PathBuf {
        // What is read in place may lie beside a store that does not exist yet.
        if in_store.starts_with("../") {
            files::lexical(&self.real_store, Path::new(in_store))
        } else {
            self.real_store.join(in_store)
        }
    }

    /// The repository that holds the store, and the store's path in it.
    pub fn store_in_git(&self) -> Option<(&Repo, String)> {
        let repo = self.repo.as_ref()?;
        Some((repo, repo.relative(&self.real_store)?))
    }

    /// Whether `path` stays inside the project or its store once links are followed.
    pub fn holds(&self, path: &Path) -> bool {
        let real = files::real(path);
        real.starts_with(&self.root) || real.starts_with(&self.real_store)
    }

    /// The project's files that match a glob, from its root. Links out of the project are left out,
    /// and so are dependencies and hidden folders that the glob does not name.
    pub fn files_matching(&self, glob: &str) -> Vec<String> {
        let Ok(matcher) = globset::GlobBuilder::new(glob)
            .literal_separator(true)
            .build()
            .map(|glob| glob.compile_matcher())
        else {
            return Vec::new();
        };
        let fixed = &glob[..glob.find(['*', '?', '[', '{']).unwrap_or(glob.len())];
        let (start, rest) = (paths::parent(fixed), &glob[paths::parent(fixed).len()..]);
        let deep = rest.trim_start_matches('/').contains('/') || rest.contains("**");
        let enter = |name: &str| {
            deep && !name.starts_with('.')
                && !matches!(name, "node_modules" | "target" | "vendor" | "venv")
        };
        let found = files::walk(&self.root.join(start), enter)
            .into_iter()
            .map(|path| paths::join(start, &path));
        found.filter(|path| matcher.is_match(path) && self.holds(&self.root.join(path))).collect()
    }

    pub fn templates(&self) -> Result<Templates> {
        let folder = self.path(TEMPLATES_FOLDER);
        let usable = files::names(&folder)
            .into_iter()
            .filter(|name| name.ends_with(".md") && self.holds(&folder.join(name)));
        usable
            .map(|name| Ok((name.clone(), encoding::text_of(&files::read(&folder.join(name))?))))
            .collect::<Result<_>>()
            .map(|own| Templates { own, folder })
    }
}

/// The folder whose store this is, if it lies in a usual place.
fn owner(store: &Path) -> Option<&Path> {
    let place = USUAL_PLACES.iter().rev().find(|place| store.ends_with(place))?;
    store.ancestors().nth(place.split('/').count())
}

/// Whether `folder` is a project of its own, and not only a home for notes.
fn holds_code(folder: &Path, store: &Path) -> bool {
    let is_code = |name: &String| {
        let path = folder.join(name);
        name == "src"
            || (path != store && path.is_file() && !name.starts_with('.') && !name.ends_with(".md"))
    };
    files::names(folder).iter().any(is_code)
}

/// From `start` up to the repository's root. Outside git, the home folder and folders as shared
/// as `/tmp` are too far.
fn folders_to_search<'a>(start: &'a Path, repo: Option<&Repo>, origin: &Origin) -> Vec<&'a Path> {
    let near = |folder: &&Path| match repo {
        Some(repo) => folder.starts_with(&repo.root),
        None => {
            *folder == start
                || (Some(*folder) != origin.home.as_deref() && folder.components().count() > 2)
        }
    };
    start.ancestors().take_while(near).collect()
}

fn state_folders(repo: Option<&Repo>, real_store: &Path, origin: &Origin) -> (StateDir, StateDir) {
    let key = |path: &str| format!("{:016x}", hash::bits(&[path]));
    let state = |folder| StateDir { folder, dry_run: origin.dry_run };
    // Keyed by the path within the repository, so that the repository can be moved.
    match repo.and_then(|repo| Some((repo, repo.relative(real_store)?))) {
        Some((repo, folder)) => (
            state(repo.common_dir.join("handoff")),
            state(repo.git_dir.join("handoff").join(key(&folder))),
        ),
        None => {
            let folder = origin.state_home.join("handoff").join(key(&real_store.to_string_lossy()));
            (state(folder.clone()), state(folder))
        }
    }
}

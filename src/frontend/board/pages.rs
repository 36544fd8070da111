//! Fills the board's templates, which escape whatever they are given.

use crate::domain::source::html;
use crate::model::{Code, Error, Result};
use crate::ops::board::address::{Address, Params, View};
use crate::ops::board::{self, snapshot::Snapshot};
use minijinja::value::{Kwargs, Serde};
use minijinja::{Environment, Value, context};
use std::sync::Arc;

macro_rules! templates {
    ($($file:literal)+) => { [$(($file, include_str!(concat!("../../../templates/board/", $file)))),+] };
}

const TEMPLATES: [(&str, &str); 16] = templates!(
    "board.css" "board.js" "frame.html" "export.html" "parts.html" "error.html"
    "now.html" "history.html" "search.html" "file.html" "item.html" "review.html"
    "plans.html" "plan.html" "chains.html" "chain.html"
);

/// Gives the URL of a page, and of an element on it.
pub type Links = Arc<dyn Fn(&Address, &str) -> String + Send + Sync>;

pub struct Pages {
    templates: Environment<'static>,
    links: Links,
}

fn fault(error: minijinja::Error) -> Error {
    Code::Invalid.error(format!("the page cannot be made: {error}"))
}

impl Pages {
    /// Without a `token` the pages are read-only.
    pub fn new(links: Links, token: Option<&str>) -> Result<Self> {
        let mut templates = Environment::new();
        TEMPLATES
            .iter()
            .try_for_each(|(name, text)| templates.add_template(name, text))
            .map_err(fault)?;
        templates.add_global("token", token);
        templates.add_filter("words", |text: &str| Value::from_safe_string(html::words(text)));
        templates.add_filter("clip", crate::text::clip::at_most);
        templates.add_filter("counted", crate::text::count);
        let own = links.clone();
        templates.add_function("href", move |view: &str, q: Option<String>, more: Kwargs| {
            let unknown =
                |why: String| minijinja::Error::new(minijinja::ErrorKind::InvalidOperation, why);
            let (page, line): (Option<usize>, Option<u32>) = (more.get("page")?, more.get("line")?);
            let params =
                Params { q: q.unwrap_or_default(), page: page.filter(|page| *page > 1), line };
            let address = Address { view: view.parse::<View>().map_err(unknown)?, params };
            Ok::<_, minijinja::Error>(own(&address, if line.is_some() { "here" } else { "" }))
        });
        Ok(Self { templates, links })
    }

    pub fn fill(&self, template: &str, values: Value) -> Result<String> {
        self.templates
            .get_template(template)
            .and_then(|template| template.render(values))
            .map_err(fault)
    }

    /// What a page holds, without the frame around it.
    pub fn content(&self, store: &Snapshot, address: &Address) -> Result<String> {
        let it = board::content(store, address, &*self.links, serde_json::value::Serializer)?;
        self.fill(
            &format!("{}.html", address.view),
            context! { it => Serde(it), at => Serde(address) },
        )
    }

    pub fn failure(&self, error: &Error) -> Result<String> {
        let missing = error.code == Code::NotFound;
        self.fill("error.html", context! { message => error.to_string(), missing })
    }
}

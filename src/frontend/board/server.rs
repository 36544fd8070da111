//! The board's routes, on 127.0.0.1.

use super::actions;
use super::guard::{self, Guard};
use super::pages::Pages;
use super::reader::{self, Job, Wanted};
use crate::model::{Code, Result};
use crate::ops::board::Serving;
use crate::ops::board::address::{Address, Params, View};
use crate::workspace::{Context, Workspace};
use axum::extract::{Form, Path, Query, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, mpsc};

struct Site {
    guard: Guard,
    context: Context,
    jobs: mpsc::Sender<Job>,
}

type Shared = State<Arc<Site>>;

fn status(failure: Option<Code>) -> StatusCode {
    match failure {
        None => StatusCode::OK,
        Some(Code::NotFound) => StatusCode::NOT_FOUND,
        Some(Code::Conflict | Code::Locked) => StatusCode::CONFLICT,
        Some(Code::Usage | Code::Invalid | Code::Ambiguous | Code::NothingToDo) => {
            StatusCode::BAD_REQUEST
        }
        Some(_) => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

#[derive(Default, serde::Deserialize)]
struct Token {
    token: String,
}

async fn guarded(State(site): Shared, request: Request, next: Next) -> Response {
    let Query(Token { token }) = Query::try_from_uri(request.uri()).unwrap_or_default();
    let mut response = match site.guard.refusal(request.method(), request.headers(), &token) {
        Some(why) => (StatusCode::FORBIDDEN, why).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn ask(site: &Site, wanted: Wanted) -> (StatusCode, String) {
    let (reply, answer) = tokio::sync::oneshot::channel();
    drop(site.jobs.send(Job { wanted, reply }));
    let stopped =
        |_| (Some(Code::Io), "The board has stopped reading the store; start it again.".to_owned());
    let (failure, text) = answer.await.unwrap_or_else(stopped);
    (status(failure), text)
}

async fn page(
    State(site): Shared,
    view: Option<Path<String>>,
    Query(params): Query<Params>,
) -> Response {
    let Ok(view) = view.map_or(Ok(View::Now), |Path(name)| name.parse()) else {
        return (StatusCode::NOT_FOUND, "The board has no such page.").into_response();
    };
    let Ok(nonce) = guard::secret() else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; img-src data:; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    );
    let (status, html) = ask(&site, Wanted::Page(Address { view, params }, nonce)).await;
    (status, [(header::CONTENT_SECURITY_POLICY, policy)], Html(html)).into_response()
}

/// Runs an operation as a command would, and answers with what it says.
async fn act<F: Send + 'static>(
    site: Arc<Site>,
    form: F,
    action: fn(&Workspace, F) -> Result<String>,
) -> Response {
    let work = move || action(&Workspace::open(site.context.clone())?, form);
    match tokio::task::spawn_blocking(work).await {
        Ok(Ok(said)) => said.into_response(),
        Ok(Err(error)) => (status(Some(error.code)), error.to_string()).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

fn routes(site: Arc<Site>) -> axum::Router {
    axum::Router::new()
        .route("/", get(page))
        .route("/{view}", get(page))
        .route("/version", get(async |State(site): Shared| ask(&site, Wanted::Version).await))
        .route(
            "/act/items",
            post(async |State(site): Shared, Form(form)| act(site, form, actions::on_items).await),
        )
        .route(
            "/act/plan",
            post(async |State(site): Shared, Form(form)| act(site, form, actions::on_plan).await),
        )
        .layer(middleware::from_fn_with_state(site.clone(), guarded))
        .with_state(site)
}

fn url(token: &str, address: &Address, place: &str) -> String {
    let path = if address.view == View::Now { "" } else { address.view.name() };
    let params = serde_urlencoded::to_string(&address.params).unwrap_or_default();
    let after = |mark: &str, part: &str| {
        if part.is_empty() { String::new() } else { format!("{mark}{part}") }
    };
    format!("/{path}?token={token}{}{}", after("&", &params), after("#", place))
}

/// Serves until the program is stopped. Port 0 is any free one. `ready` is told the address.
pub fn serve(ws: &Workspace, port: u16, ready: impl FnOnce(&Serving)) -> Result<()> {
    ws.require_store()?;
    let refused = |error: std::io::Error| {
        let why = match error.kind() {
            std::io::ErrorKind::AddrInUse => "it is in use".to_owned(),
            _ => error.to_string(),
        };
        Code::Io
            .error(format!("cannot listen on port {port}: {why}"))
            .hint("name another with --port, or leave that out for any free one")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
    listener.set_nonblocking(true).map_err(refused)?;
    let guard =
        Guard { port: listener.local_addr().map_err(refused)?.port(), token: guard::secret()? };
    let (token, (jobs, waiting)) = (guard.token.clone(), mpsc::channel());
    let pages = Pages::new(
        Arc::new(move |address, place| url(&token, address, place)),
        Some(&guard.token),
    )?;
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(refused)?;
    ready(&Serving {
        url: format!("http://127.0.0.1:{}/?token={}", guard.port, guard.token),
        port: guard.port,
    });
    let routes = routes(Arc::new(Site { guard, context: ws.context.clone(), jobs }));
    std::thread::scope(|scope| {
        scope.spawn(move || reader::run(ws, &pages, &waiting));
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await
        })
    })
    .map_err(refused)
}

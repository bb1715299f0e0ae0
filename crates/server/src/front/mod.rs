//! The stateless side: from an HTTP request to a command for the right object.

mod auth;
mod card;
mod checks;
mod cors;
mod list;
pub(crate) mod page_token;
mod route;
mod tasks;

pub use tasks::Tasks;

use crate::command::{Action, Command, unreachable_object};
use crate::platform::Platform;
use crate::respond::Responder;
use crate::{Caller, Host, Hosted};
use a2a_edge_core::http::{Body, Headers, Request, Response};
use a2a_edge_core::wire::{self, Call, Framing, json_rpc, rest};
use a2a_edge_core::{Error, ErrorKind};
use serde_json::{Value, json};
use std::rc::Rc;
use url::Url;

/// Under an agent's path. JSON-RPC is posted to it, and the HTTP+JSON routes are below it.
const ENDPOINT: &str = "/a2a";

/// A request's agent.
pub struct Mount {
    hosted: Rc<Hosted>,
    /// The agent's own URL, without a final slash.
    base: String,
    url: Url,
    /// What follows the endpoint in the path. `None` for the card.
    route: Option<String>,
    clash: Option<String>,
}

/// What the front makes of a request.
pub enum Handled {
    /// The answer.
    Respond(Response),
    /// The object's response is the answer. The command is safe to give again, which a platform
    /// does when the object restarts under it.
    Forward {
        /// The object's name.
        object: String,
        /// What to give it.
        command: Vec<u8>,
        /// The answer if it cannot be reached.
        unreachable: Response,
    },
}

impl Mount {
    /// `None` if the URL belongs to the application.
    pub fn find(host: &Host, url: &str) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        let matches = host.mounts.iter().filter_map(|(path, hosted)| {
            let rest = url.path().strip_prefix(path)?;
            let route = rest
                .strip_prefix(ENDPOINT)
                .filter(|route| route.is_empty() || route.starts_with('/'));
            (route.is_some() || rest == wire::CARD_PATH)
                .then(|| (path, hosted, route.map(String::from)))
        });
        let (path, hosted, route) = matches.max_by_key(|(path, ..)| path.len())?;
        let base = url.origin().ascii_serialization() + path;
        Some(Self { hosted: hosted.clone(), base, route, clash: host.clash(path, &hosted.id), url })
    }

    /// Handles `request`, whose body is read from `body` only if it is wanted.
    pub async fn handle(
        self,
        platform: Rc<dyn Platform>,
        request: &Request,
        body: Body,
    ) -> Handled {
        let headers = cors::headers(&self.hosted, &request.headers);
        if request.method == "OPTIONS" {
            return Handled::Respond(cors::preflight(headers, &request.headers));
        }
        let mut responder = Responder { framing: self.framing(request), headers };
        let handled = match (&self.clash, &self.route) {
            (Some(clash), _) => Err(misconfigured(&*platform, clash)),
            (None, None) => {
                card::serve(&self, &*platform, request, &responder).map(Handled::Respond)
            }
            (None, Some(route)) => {
                self.serve_call(&platform, request, route, body, &mut responder).await
            }
        };
        handled.unwrap_or_else(|error| Handled::Respond(responder.error(&error)))
    }

    fn framing(&self, request: &Request) -> Framing {
        if self.route.as_deref().is_some_and(|route| route.trim_matches('/').is_empty())
            && request.method == "POST"
        {
            return Framing::JsonRpc { id: Value::Null };
        }
        Framing::HttpJson { plain_json: speaks_only_plain_json(&request.headers) }
    }

    async fn serve_call(
        &self,
        platform: &Rc<dyn Platform>,
        request: &Request,
        route: &str,
        body: Body,
        responder: &mut Responder,
    ) -> Result<Handled, Error> {
        let hosted = &*self.hosted;
        let caller = auth::authenticate(hosted, &**platform, &request.headers)?;
        let body = checks::read_body(&hosted.limits, &request.headers, body).await?;
        if let Err(error) = checks::content_type(&request.headers, &body) {
            let status =
                if matches!(responder.framing, Framing::JsonRpc { .. }) { 200 } else { 415 };
            return Ok(Handled::Respond(responder.error_with_status(&error, status)));
        }
        let call = if let Framing::JsonRpc { .. } = responder.framing {
            let (framing, call) = json_rpc::decode(&body, hosted.limits.json());
            responder.framing = framing;
            call
        } else {
            let query = self.url.query().unwrap_or_default();
            rest::decode(&request.method, route, query, &body, hosted.limits.json())
        };
        drop(body);
        checks::version(&request.headers, &self.url, route)?;
        let call = call?;
        checks::call(hosted, &call)?;
        self.dispatch(platform, caller, &request.headers, call, responder).await
    }

    async fn dispatch(
        &self,
        platform: &Rc<dyn Platform>,
        caller: Caller,
        headers: &Headers,
        call: Call,
        responder: &Responder,
    ) -> Result<Handled, Error> {
        let address = if caller.is_anonymous() { auth::address(headers) } else { String::new() };
        let router = route::Router::new(platform.clone(), self.hosted.clone(), caller);
        let response = match &call {
            Call::GetExtendedAgentCard(_) => {
                responder.result(&card::extended(self, router.caller())?)
            }
            Call::ListTasks(request) => list::merge(&router, request, responder).await?,
            _ => {
                let mut command =
                    Command::new(&**platform, router.object_for(&call).await?, Action::of(&call));
                (command.address, command.responder) = (address, responder.clone());
                let (object, unreachable) =
                    (command.object.name(), responder.error(&unreachable_object()));
                return Ok(Handled::Forward {
                    object,
                    command: command.encode(&call),
                    unreachable,
                });
            }
        };
        Ok(Handled::Respond(response))
    }
}

fn speaks_only_plain_json(headers: &Headers) -> bool {
    let mentions = |media_type| {
        let fields = ["accept", "content-type"].into_iter().filter_map(|name| headers.get(name));
        fields.map(str::to_ascii_lowercase).any(|field| field.contains(media_type))
    };
    mentions(wire::JSON) && !mentions(wire::A2A_JSON)
}

/// The operator's mistake. It names settings and no values, so the caller is told too.
fn misconfigured(platform: &dyn Platform, problem: &str) -> Error {
    platform.log(json!({ "event": "misconfigured", "detail": problem }));
    Error::new(ErrorKind::Internal, format!("The agent is misconfigured. {problem}"))
}

//! The stateless side: from an HTTP request to a command for the right object.

mod access;
mod approval;
mod bridge;
mod cached;
mod card;
mod checks;
mod cors;
mod dialect;
mod edge;
mod extensions;
mod list;
mod received;
mod route;
mod tasks;

pub use approval::Approval;
pub use tasks::{Export, Tasks};

use crate::auth::signing::KEY_SET_PATH;
use crate::auth::{Arrival, Identity};
use crate::base::memory::Reservation;
use crate::base::platform::Platform;
use crate::base::secrets;
use crate::base::url::Url;
use crate::command::Responder;
use crate::command::audit;
use crate::command::{Action, Command, Handled, unreachable_object};
use crate::host::{Host, Hosted};
use a2a_edge_core::http::{Body, Headers, Request, Response};
use a2a_edge_core::wire::{self, Call, Framing};
use a2a_edge_core::{Error, ErrorKind};
use access::Permit;
use access::Refusal;
use dialect::Dialect;
use received::Received;
use std::rc::Rc;

/// Under an agent's path. JSON-RPC is posted to it, and the other bindings' routes are below it.
const ENDPOINT: &str = "/a2a";
/// Where the card was before A2A 0.3. Some frameworks still look only there.
const OLD_CARD_PATH: &str = "/.well-known/agent.json";
const MAX_CURSOR_BYTES: usize = 100;

/// A request's agent.
pub struct Mount {
    hosted: Rc<Hosted>,
    /// The agent's own URL, without a final slash.
    base: String,
    url: Url,
    /// What follows the endpoint in the path. `None` for the card and its key set.
    route: Option<String>,
    clash: Option<String>,
}

/// One request on its way through the front.
struct Visit<'a> {
    platform: Rc<dyn Platform>,
    request: &'a Request,
    dialect: Dialect,
    responder: Responder,
    line: audit::Line,
}

impl Visit<'_> {
    fn answer(self, response: Response, error: Option<ErrorKind>) -> Handled {
        self.line.write_answer(&*self.platform, response.status, error);
        Handled::Respond(response)
    }

    fn refuse(self, refusal: Refusal) -> Handled {
        let kind = refusal.error.kind();
        let response = refusal.respond(self.responder.clone());
        self.answer(response, Some(kind))
    }
}

/// Who sent a request to one of the application's own routes, by the schemes of the agent with this
/// id. A refusal is the response to give.
pub async fn authenticate(
    host: &Host,
    platform: Rc<dyn Platform>,
    agent_id: &str,
    request: &Request,
) -> Result<Identity, Response> {
    let mut responder = Responder::plain(Headers::default());
    let identity = async {
        let hosted = tasks::mounted(host, agent_id)?;
        responder.headers = cors::headers(hosted, &request.headers);
        let url = Url::parse(&request.url)
            .ok_or_else(|| Error::invalid_params("url", "is not absolute"))?;
        access::authenticate(hosted, &Arrival { platform: &platform, request, url: &url }).await
    };
    identity.await.map_err(|refusal| refusal.respond(responder))
}

impl Mount {
    /// `None` if the URL belongs to the application.
    pub fn find(host: &Host, url: &str) -> Option<Self> {
        let url = Url::parse(url)?;
        let matches = host.mounts.iter().filter_map(|(path, hosted)| {
            let rest = url.path().strip_prefix(path)?;
            let route = rest
                .strip_prefix(ENDPOINT)
                .filter(|route| route.is_empty() || route.starts_with('/'));
            let is_key_set = rest == KEY_SET_PATH && hosted.access.signing.is_some();
            (route.is_some() || [wire::CARD_PATH, OLD_CARD_PATH].contains(&rest) || is_key_set)
                .then(|| (path, hosted, route.map(String::from)))
        });
        let (path, hosted, route) = matches.max_by_key(|(path, ..)| path.len())?;
        let base = url.origin() + path;
        Some(Self {
            hosted: hosted.clone(),
            base,
            route,
            clash: host.clash(path, &hosted.settings.id),
            url,
        })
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
        if let Some((serve, route)) =
            self.route.as_deref().and_then(|route| edge::find(&self.hosted, route))
        {
            let arrival = Arrival { platform: &platform, request, url: &self.url };
            return serve(&self.hosted, arrival, route, body, Responder::plain(headers)).await;
        }
        let dialect = Dialect::of(request, &self.url, self.route.as_deref());
        let responder = Responder { framing: dialect.framing(&request.headers), headers };
        let line = audit::Line::of_request(&self.hosted.settings, &*platform, &request.headers);
        let mut visit = Visit { platform, request, dialect, responder, line };
        let handled = match (&self.clash, &self.route) {
            (Some(clash), _) => Err(secrets::misconfigured(&*visit.platform, clash).into()),
            (None, None) => self.serve_document(&mut visit).await.map_err(Refusal::from),
            (None, Some(route)) => self.serve_call(&mut visit, route, body).await,
        };
        let (platform, bridge) = (visit.platform.clone(), visit.dialect.bridge.take());
        let handled = match handled {
            Ok(Handled::Respond(response)) => visit.answer(response, None),
            Ok(forward) => forward,
            Err(refusal) => visit.refuse(refusal),
        };
        let Some(bridge) = bridge else { return handled };
        Handled::Respond(bridge.carry(platform, handled, self.hosted.settings.limits.json()).await)
    }

    async fn serve_document(&self, visit: &mut Visit<'_>) -> Result<Handled, Error> {
        let Visit { platform, request, dialect, responder, line } = visit;
        let response = if self.url.path().ends_with(KEY_SET_PATH) {
            line.note("operation", Some("GetKeySet"));
            card::serve_key_set(self, &**platform, request, responder)
        } else {
            line.note("operation", Some("GetAgentCard"));
            card::serve(self, &**platform, request, dialect, responder).await
        };
        response.map(Handled::Respond)
    }

    async fn serve_call(
        &self,
        visit: &mut Visit<'_>,
        route: &str,
        body: Body,
    ) -> Result<Handled, Refusal> {
        let (hosted, Visit { platform, request, dialect, responder, line }) =
            (&*self.hosted, &mut *visit);
        let arrival = Arrival { platform, request, url: &self.url };
        let identity = access::authenticate(hosted, &arrival).await?;
        line.note_caller(identity.caller());
        let limits = &hosted.settings.limits;
        let (mut body, held) =
            received::read_body(&**platform, limits, &request.headers, body).await?;
        if let Err(error) = dialect.check_media_type(&request.headers, &body) {
            let status =
                if matches!(responder.framing, Framing::JsonRpc { .. }) { 200 } else { 415 };
            line.note("error", Some(error.kind().reason()));
            return Ok(Handled::Respond(responder.error_with_status(&error, status)));
        }
        let target = (&*request.method, route, self.url.query());
        let received = dialect.read(target, &mut body, limits.json(), &mut responder.framing)?;
        drop(body);
        line.note_call(&received.call);
        let (asked, reply) = (&request.headers, &mut responder.headers);
        let permit = access::issue(hosted, &**platform, identity, &received, asked, reply).await?;
        line.note("tenant", Some(&permit.tenant));
        Ok(self.dispatch(visit, permit, received, held).await?)
    }

    async fn dispatch(
        &self,
        visit: &Visit<'_>,
        permit: Permit,
        Received { call, params, .. }: Received,
        held: Reservation,
    ) -> Result<Handled, Error> {
        let Visit { platform, request, dialect, responder, line } = visit;
        if let Call::GetExtendedAgentCard(_) = call {
            let card = card::extended(self, &**platform, &permit, dialect.version()).await?;
            return Ok(Handled::Respond(responder.result(&card)));
        }
        let Permit { identity, tenant, address, context, unless_asked } = permit;
        let router =
            route::Router::new(platform.clone(), self.hosted.clone(), identity.caller, tenant);
        if let Call::ListTasks(request) = &call {
            return list::merge(&router, request, (responder, true)).await.map(Handled::Respond);
        }
        let mut command =
            Command::new(&**platform, router.object_for(&call).await?, Action::of(&call));
        (command.address, command.responder) = (address, responder.clone());
        (command.context, command.line) = (context, line.clone());
        let makes_links = self.hosted.settings.bucket.is_some() && call.as_send().is_some();
        command.context.endpoint = makes_links.then(|| [&self.base, ENDPOINT].concat());
        if matches!(call, Call::SubscribeToTask(_)) && dialect.bridge.is_none() {
            let given = request.headers.get("last-event-id");
            command.last_event = given.map(|id| format!("{id:.MAX_CURSOR_BYTES$}"));
        }
        (command.protocol, command.unless_asked) = (dialect.version(), unless_asked);
        let (object, unreachable) = (command.object.name(), responder.error(&unreachable_object()));
        Ok(Handled::Forward { object, command: command.encode(&params), unreachable, held })
    }
}

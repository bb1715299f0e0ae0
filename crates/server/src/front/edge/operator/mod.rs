//! The operator's API: every caller's tasks, behind keys of its own. docs/operating.md lists its routes.

mod search;

use super::{Visit, no_such_route};
use crate::auth::{Arrival, Auth, Keys, Place};
use crate::base::{Caller, secrets};
use crate::command::{Handled, Responder, audit::Line, read_answer, task_not_found};
use crate::front::access::{self, Refusal};
use crate::front::{Tasks, received};
use crate::host::Hosted;
use a2a_edge_core::http::{Body, Response};
use a2a_edge_core::wire::{self, Call};
use a2a_edge_core::{CancelTaskRequest, Error, ErrorKind, GetTaskRequest, Id, Metadata};
use futures::{StreamExt, future::LocalBoxFuture, stream};
use serde_json::Value;
use std::rc::Rc;

const LEAST_KEY_CHARACTERS: usize = 32;

impl Hosted {
    /// Turns the operator's API on, and lets this operator in by the key in the secret
    /// `secret_name`, of 32 random characters or more. Operators can read, cancel and erase every
    /// caller's tasks, and each of their requests is logged.
    #[must_use]
    pub fn operator(mut self, name: &str, secret_name: &str) -> Self {
        let (operators, _) = self.operators.get_or_insert((Vec::new(), serve));
        operators.push((name.into(), secret_name.into()));
        self
    }
}

/// Whose tasks are meant. Without a tenant, it can be any.
struct Owner {
    caller: Caller,
    tenant: Option<String>,
}

fn serve<'a>(
    hosted: &'a Rc<Hosted>,
    arrival: Arrival<'a>,
    route: &'a str,
    body: Body,
    responder: Responder,
) -> LocalBoxFuture<'a, Handled> {
    Box::pin(async move {
        let line =
            Line::of_operator(&hosted.settings, &**arrival.platform, &arrival.request.headers);
        let mut visit = Visit { hosted, arrival, responder, line };
        let answer = async {
            visit.admit_operator().await?;
            Ok(Handled::Respond(visit.answer_operator(route, body).await?))
        };
        let answer = answer.await;
        visit.end("operator", answer)
    })
}

impl Visit<'_> {
    async fn admit_operator(&mut self) -> Result<(), Refusal> {
        let (hosted, arrival, platform) = (self.hosted, &self.arrival, &**self.arrival.platform);
        let mut keys = Keys::new(Place::bearer());
        for (name, secret) in hosted.operators.iter().flat_map(|(operators, _)| operators) {
            let key = secrets::require(platform, secret)?;
            let mut schemes = hosted.access.ways_in.iter().flat_map(|way: &Auth| &way.schemes);
            if key.len() < LEAST_KEY_CHARACTERS
                || schemes.any(|it| it.authenticator.has_key(&key, platform))
            {
                let problem = format!(
                    "The secret {secret} must have {LEAST_KEY_CHARACTERS} random characters or more, and be no caller's key"
                );
                return Err(secrets::misconfigured(platform, &problem).into());
            }
            keys = keys.key(name.as_str(), secret);
        }
        let given = Place::bearer().read(arrival);
        let operator = given.as_ref().and_then(|key| keys.holder_of(key, platform).ok());
        if given.is_some() {
            access::count_authentication(hosted, arrival, operator.is_none()).await?;
        }
        let error = Error::new(
            ErrorKind::Unauthenticated,
            "Send an operator's key as Authorization: Bearer",
        );
        let operator = operator
            .ok_or(Refusal { error, header: Some(("WWW-Authenticate", "Bearer".into())) })?;
        self.line.note("operator", operator.caller.name());
        Ok(())
    }

    async fn answer_operator(&mut self, route: &str, body: Body) -> Result<Response, Error> {
        let about_task =
            route.strip_prefix("tasks/").map(|rest| rest.split_once(':').unwrap_or((rest, "")));
        let (id, action) = about_task.unwrap_or(("", route));
        let operation = match (self.arrival.request.method.as_str(), about_task.is_some(), action) {
            ("GET", false, "tasks") => "list",
            ("GET", true, "") => "get",
            ("POST", true, "cancel" | "sendEvent")
            | ("GET", false, "export")
            | ("POST", false, "erase") => action,
            _ => return Err(no_such_route()),
        };
        self.line.note("operation", Some(operation));
        self.line.note("task", Some(id));
        let named = self.named_owner();
        if operation == "list" {
            return Ok(self.responder.framed(Body::Whole(search::page(self, named).await?.into())));
        }
        let task = about_task.map(|_| id);
        let mut owners = search::owners(self, task, named.as_ref()).await?;
        let is_exact = !owners.is_empty();
        // The view may not have them yet.
        owners.extend(named.filter(|_| !is_exact));
        let Some(owner) = owners.first() else {
            let is_unknown = task.is_some() && self.hosted.sinks.view.is_some();
            let unnamed = || Error::invalid_params("caller", "is required, or else anonymous=true");
            return Err(if is_unknown { task_not_found(id) } else { unnamed() });
        };
        self.line.note_caller(&owner.caller);
        self.line.note("tenant", self.parameter("tenant").as_deref());
        let tasks_of = |Owner { caller, tenant }: &Owner| {
            let mut tasks =
                Tasks::of(self.arrival.platform.clone(), self.hosted.clone(), caller.clone());
            tasks.is_exact = is_exact;
            tasks.tenant(tenant.clone().unwrap_or_default())
        };
        match task {
            Some(id) => {
                self.act_on_task(operation, id.parse()?, (owner, tasks_of(owner)), body).await
            }
            None => self.act_on_caller(operation, owners.iter().map(tasks_of).collect()).await,
        }
    }

    async fn act_on_task(
        &self,
        operation: &str,
        id: Id,
        (owner, tasks): (&Owner, Tasks),
        body: Body,
    ) -> Result<Response, Error> {
        match operation {
            "get" => {
                let internals = read_answer(tasks.internals_json(&id).await?).await?;
                let task =
                    tasks.call(&Call::GetTask(GetTaskRequest::new(id))).await?.body.into_chunks();
                let opening = [
                    br#"{"owner":"#,
                    &*wire::to_json(&owner.describe()),
                    br#","internals":"#,
                    &internals,
                    br#","task":"#,
                ]
                .concat();
                let text = |bytes: Vec<u8>| stream::iter([Ok(bytes)]);
                Ok(self.responder.framed(Body::Chunks(Box::pin(
                    text(opening).chain(task).chain(text(b"}".into())),
                ))))
            }
            "cancel" => Ok(self
                .responder
                .framed(tasks.call(&Call::CancelTask(CancelTaskRequest::new(id))).await?.body)),
            _ => {
                let (platform, limits) = (&**self.arrival.platform, &self.hosted.settings.limits);
                let (json, _held) =
                    received::read_body(platform, limits, &self.arrival.request.headers, body)
                        .await?;
                let json =
                    Some(json.trim_ascii()).filter(|json| !json.is_empty()).unwrap_or(b"null");
                let unreadable =
                    |cause| Error::invalid_params("body", &format!("is not JSON: {cause}"));
                let data: Value = serde_json::from_slice(json).map_err(unreadable)?;
                let (name, event_id) =
                    (self.parameter("name").unwrap_or_default(), self.parameter("id"));
                tasks.deliver_event(&id, (&name, event_id.as_deref()), &data).await?;
                Ok(self.responder.result(&Metadata::new()))
            }
        }
    }

    /// `all` has the caller's tasks under each of their tenants.
    async fn act_on_caller(&self, operation: &str, all: Vec<Tasks>) -> Result<Response, Error> {
        if operation == "export" {
            let mut response = self
                .responder
                .framed(Body::Chunks(Box::pin(stream::iter(all).flat_map(|it| it.export()))));
            response.headers.set("Content-Type", "application/jsonl");
            return Ok(response);
        }
        for tasks in all {
            tasks.delete_all().await?;
        }
        Ok(self.responder.result(&Metadata::new()))
    }

    fn named_owner(&self) -> Option<Owner> {
        let caller = match self.parameter("caller") {
            Some(name) => Caller::issued(self.parameter("issuer").unwrap_or_default(), name),
            None => self
                .parameter("anonymous")
                .filter(|it| it == "true")
                .map(|_| Caller::anonymous())?,
        };
        Some(Owner { caller, tenant: self.parameter("tenant") })
    }
}

impl Owner {
    fn describe(&self) -> Metadata {
        let facts = [
            ("caller", self.caller.name()),
            ("issuer", self.caller.issuer()),
            ("tenant", self.tenant.as_deref()),
        ];
        // To collect a map would link a stable sort.
        let mut known = Metadata::new();
        known.extend(
            facts.into_iter().filter_map(|(name, value)| Some((name.into(), value?.into()))),
        );
        known
    }
}

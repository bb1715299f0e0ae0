//! Matching secrets to a card, renewing tokens, and what the exchange hook sees.

use crate::agent::{Agent, on_both_bindings, task, task_id};
use crate::network::Answer;
use a2a_edge_client::{Builder, Error, Exchange, TokenSource};
use a2a_edge_core::TaskState;
use futures::future::LocalBoxFuture;
use serde_json::json;
use std::{cell::RefCell, rc::Rc};

fn require_key_and_token_or_password(agent: &mut Agent) {
    agent.card["securitySchemes"] = json!({
        "key": { "apiKeySecurityScheme": { "location": "query", "name": "key" } },
        "token": { "httpAuthSecurityScheme": { "scheme": "bearer" } },
        "password": { "httpAuthSecurityScheme": { "scheme": "basic" } },
    });
    agent.card["securityRequirements"] =
        json!([{ "schemes": { "key": {}, "token": {} } }, { "schemes": { "password": {} } }]);
}

fn get_task(
    agent: &Agent,
    configure: impl FnOnce(Builder) -> Builder,
    answers: impl IntoIterator<Item = Answer>,
) -> Result<(), Error> {
    agent.network.run(agent.client_with(configure, answers).get_task(task_id())).map(drop)
}

fn found(agent: &Agent) -> Answer {
    agent.stored(task(TaskState::Working, ""))
}

/// Each request's `Authorization` and query.
fn secrets_sent(agent: &Agent) -> Vec<String> {
    let requests = agent.network.requests().into_iter();
    let secrets = requests.map(|request| {
        let query = request.url.split_once('?').unwrap_or_default().1;
        format!("{} {query}", request.headers.get("Authorization").unwrap_or("-"))
    });
    secrets.collect()
}

#[test]
fn the_first_requirement_that_can_be_met_is_sent_and_nothing_else() {
    on_both_bindings(|mut agent| {
        require_key_and_token_or_password(&mut agent);
        let partly = |builder: Builder| builder.api_key("k 1").basic("a", "b");
        get_task(&agent, |builder| partly(builder).bearer("t"), [found(&agent)]).unwrap();
        get_task(&agent, partly, [found(&agent)]).unwrap();
        let refusal = get_task(&agent, |builder| builder, [Answer::page(401, "")]).unwrap_err();

        assert_eq!(secrets_sent(&agent), ["Bearer t key=k+1", "Basic YTpi ", "- "]);
        let wants = r#"The agent wants an API key in key ("key") and HTTP bearer credentials ("token"), or HTTP basic credentials ("password")"#;
        assert!(refusal.to_string().ends_with(wants), "{refusal}");
    });
}

/// Gives the refused token with a plus sign after it.
struct Renewing;

impl TokenSource for Renewing {
    fn token(&self, refused: Option<&str>) -> LocalBoxFuture<'static, Result<String, String>> {
        Box::pin(std::future::ready(Ok(format!("{}+", refused.unwrap_or("t")))))
    }
}

#[test]
fn a_refused_token_is_replaced_once() {
    on_both_bindings(|agent| {
        let renewing = |builder: Builder| builder.bearer_from(Renewing);
        let refusal = || Answer::page(401, "");
        get_task(&agent, renewing, [refusal(), found(&agent)]).unwrap();
        let error = get_task(&agent, renewing, [refusal(), refusal()]).unwrap_err();
        assert_eq!(error.status(), Some(401));
        assert_eq!(
            secrets_sent(&agent),
            ["Bearer t+ ", "Bearer t++ ", "Bearer t+ ", "Bearer t++ "]
        );
    });
}

#[test]
fn the_hook_sees_no_credential_and_may_add_a_header() {
    on_both_bindings(|mut agent| {
        require_key_and_token_or_password(&mut agent);
        let seen = Rc::new(RefCell::new(Vec::new()));
        let log = seen.clone();
        let hook = move |id, mut step: Exchange| {
            if let Exchange::Request(request) = &mut step {
                request.headers.set("traceparent", "trace");
            }
            log.borrow_mut().push(format!("{id} {step:?}"));
        };
        let configure = |builder: Builder| {
            builder
                .api_key("secret")
                .bearer("secret")
                .extension("urn:a")
                .extension("urn:b")
                .on_exchange(hook)
        };
        get_task(&agent, configure, [found(&agent)]).unwrap();

        let seen = seen.take();
        let kinds: Vec<_> = seen.iter().flat_map(|step| step.split(['(', '{']).next()).collect();
        assert_eq!(kinds, ["1 Request", "1 Response ", "1 Data"]);
        assert!(!seen.concat().contains("secret"));
        let sent = &agent.network.requests()[0].headers;
        assert_eq!(
            (sent.get("traceparent"), sent.get("A2A-Extensions")),
            (Some("trace"), Some("urn:a, urn:b"))
        );
    });
}

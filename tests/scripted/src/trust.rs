//! Mounts under `/trust`, one for each way to guard an agent. `tests/trust/support.mjs` has their secrets.

use crate::conformance::Conformance;
use crate::{Probe, open};
use a2a_edge_worker::auth::{Auth, Certificates, Credential, Identity, Jwt, Keys, Place};
use a2a_edge_worker::prelude::*;
use a2a_edge_worker::protocol::{Error, Metadata};
use a2a_edge_worker::worker::{self, Env, Response, js_sys};
use a2a_edge_worker::{Extension, Rate, Signing, UrlPolicy};
use serde_json::{Value, json};
use std::time::Duration;

const AUDIENCE: &str = "https://agent.example";
const AUTHORITY: &str = "CN=Test CA";
const HOUR: Duration = Duration::from_secs(3600);

/// The token issuer is the variable `ISSUER`. Without it, the mounts that need one refuse everyone.
pub(crate) fn mount(host: Host, env: &Env) -> Host {
    // Unset, workerd binds it to null, on which `Env::var` throws.
    let issuer = js_sys::Reflect::get(env, &"ISSUER".into()).ok();
    let issuer = issuer.and_then(|issuer| issuer.as_string()).unwrap_or_default();
    let mounts = keys().into_iter().chain(tokens(&issuer)).chain(features());
    let required = Extension::new("urn:a2a:tck:required-extension").required();
    let conformance = open("tck-extension", Conformance).duplicate_detection(false);
    mounts
        .fold(host, |host, (id, configure)| {
            let hosted = open(&format!("trust-{id}"), Witness);
            let hosted = if id == "unsorted" { hosted } else { hosted.skill_of(named_skill) };
            host.mount(&format!("/trust/{id}"), configure(hosted))
        })
        .mount("/tck-extension", conformance.extension(required))
}

fn named_skill(message: &Message) -> Option<String> {
    message.metadata.get("skill")?.as_str().map(Into::into)
}

type Mount = (&'static str, Box<dyn FnOnce(Hosted) -> Hosted>);

fn at(id: &'static str, configure: impl FnOnce(Hosted) -> Hosted + 'static) -> Mount {
    (id, Box::new(configure))
}

fn guarded(id: &'static str, way_in: impl Into<Auth>) -> Mount {
    let way_in = way_in.into();
    at(id, |hosted| hosted.auth(way_in))
}

/// Alice has every scope, and Bob none.
fn alice_and_bob(place: Place) -> Keys {
    let alice = Identity::from("alice").with_scopes(["book", "audit"]);
    Keys::new(place).key(alice, "ALICE_KEY").key("bob", "BOB_KEY")
}

fn in_header() -> Keys {
    alice_and_bob(Place::header("X-API-Key"))
}

fn keys() -> Vec<Mount> {
    let bearer = || Keys::new(Place::bearer());
    let certificates = || Certificates::issued_by(AUTHORITY);
    let tenants = bearer()
        .key(Identity::from("alice").with_tenants(["acme", "globex"]), "ALICE_KEY")
        .key(Identity::from("bob").with_tenants(["acme"]), "BOB_KEY");
    vec![
        guarded("header", in_header()),
        guarded("query", alice_and_bob(Place::query("key"))),
        guarded("basic", alice_and_bob(Place::basic())),
        at("cookie", |it| {
            it.auth(alice_and_bob(Place::cookie("key"))).origins(["https://app.example"])
        }),
        guarded("rotating", bearer().key("carol", "CAROL_KEY").key("carol", "CAROL_NEXT_KEY")),
        guarded("certificate", certificates()),
        guarded("custom", Auth::custom(Place::header("X-Session"), session)),
        at("combined", move |it| {
            let gateway = certificates().subject("gateway", "CN=gateway");
            it.auth(Auth::from(in_header()).and(gateway)).auth(alice_and_bob(Place::basic()))
        }),
        at("tenants", |it| {
            it.auth(tenants).extended_card(extended).approval_secret("APPROVAL_SECRET")
        }),
    ]
}

/// A session is `<name>.<ALICE_KEY>`.
async fn session(credential: Credential) -> Result<Option<Identity>> {
    match credential.value().split_once('.') {
        Some(("crash", _)) => Err(Failure::new("the session store is down")),
        Some(("unset", _)) => credential.secret("UNSET_KEY").map(|_| None),
        Some((name, proof)) if proof == credential.secret("ALICE_KEY")? => {
            let claims = members(json!({ "method": credential.method() }));
            Ok(Some(Identity::from(Caller::issued("sessions", name)).with_claims(claims)))
        }
        _ => Ok(None),
    }
}

fn tokens(issuer: &str) -> Vec<Mount> {
    let jwt = || Jwt::new(issuer, AUDIENCE);
    let scoped = |jwt: Jwt| Auth::from(jwt).scopes(["a2a"]);
    let [authorise, device, token, keys] =
        ["auth", "device/auth", "token", "jwks"].map(|path| format!("{issuer}/{path}"));
    let by_claim = jwt().tenant_claim("org");
    let mixed = scoped(jwt().key_set(&keys).algorithms(["ES256"]));
    vec![
        guarded("oidc", scoped(jwt())),
        guarded("code", scoped(jwt().authorization_code(&authorise, &token))),
        guarded("client", scoped(jwt().client_credentials(&token))),
        guarded("device", scoped(jwt().device_code(&device, &token))),
        at("organisations", |it| it.auth(by_claim).extended_card(extended)),
        at("mixed", |it| it.auth(mixed).bearer_key("alice", "ALICE_KEY")),
    ]
}

fn features() -> Vec<Mount> {
    let signing = || Signing::for_hosts(["127.0.0.1", "https://agent.example/"]).key("CARD_KEY");
    let settings = json!({ "größe": 1.5, "😀": 1e21, "דּ": "\u{7}", "none": [], "blank": "" });
    let optional = Extension::new("urn:test:optional:v1").params(members(settings));
    let signed = optional.clone();
    let open_to_all = |it: Hosted| it.auth(in_header()).auth(Auth::anonymous());
    vec![
        guarded("unsorted", in_header()),
        at("optional", move |it| open_to_all(it).extended_card(extended)),
        at("signed", move |it| {
            it.auth(in_header()).extension(signed).extended_card(extended).sign_card(signing())
        }),
        at("resigned", move |it| it.sign_card(signing().key("CARD_NEXT_KEY"))),
        at("extensions", |it| {
            let required = Extension::new("urn:test:required:v1").description("Needed").required();
            it.extension(optional).extension(required).extended_card(|_| Witness.card())
        }),
        at("limited", move |it| {
            let limited = it.rate_limit(Rate::messages(3, HOUR)).rate_limit(Rate::calls(10, HOUR));
            open_to_all(limited).shards(Caller::named("alice"), 4)
        }),
        at("brisk", |it| it.rate_limit(Rate::calls(1, Duration::from_secs(1)))),
        at("approving", |it| it.approval_secret("APPROVAL_SECRET")),
    ]
}

fn members(object: Value) -> Metadata {
    object.as_object().cloned().unwrap_or_default()
}

fn extended(identity: &Identity) -> Card {
    let card = Witness.card().version(identity.caller().name().unwrap_or_default());
    let audit = Skill::new("audit", "Audit", "Shown to auditors").input_modes(["text/csv"]);
    if identity.has_scope("audit") { card.skill(audit) } else { card }
}

/// The probe, with commands that show what an agent knows of its caller.
struct Witness;

impl Agent for Witness {
    fn card(&self) -> Card {
        Card::new("Témoin 证人", "Says who is calling")
            .skill(Skill::new("chat", "Chat", "Talks").tags([""; 0]))
            .skill(Skill::new("book", "Book", "Spends money").scopes(["book"]))
    }

    fn resumable(&self, message: &Message) -> bool {
        message.text() == "whoami-later" || Probe.resumable(message)
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        let text = turn.text();
        match text.split_once(' ').unwrap_or((&text, "")) {
            ("approve", millis) if turn.resumed_with().is_none() => {
                let handle = turn.approval_handle(Duration::from_millis(millis.parse()?))?;
                return Ok(Outcome::await_auth(format!("/approve?handle={handle}")));
            }
            ("whoami-later", _) => turn.durable_sleep("nap", Duration::from_secs(1)).await?,
            ("whoami" | "approve", _) => {}
            _ => return Probe.run(turn).await,
        }
        let caller = turn.caller();
        let known = json!({
            "name": caller.name(), "issuer": caller.issuer(), "tenant": turn.tenant(),
            "scopes": turn.scopes(), "claims": turn.claims(), "extensions": turn.extensions(),
            "traceparent": turn.traceparent(), "resumedWith": turn.resumed_with(),
        });
        turn.artifact("caller").data(known).await?;
        Ok(Outcome::completed())
    }
}

#[derive(serde::Deserialize)]
pub(crate) struct Link {
    agent: String,
    handle: String,
}

/// The route behind an approval link. It answers with whose task it resumed.
pub(crate) async fn approve(Link { agent, handle }: Link, env: Env) -> worker::Result<Response> {
    let approved = async {
        let approval = a2a_edge_worker::approval(&env, &agent, &handle)?;
        let owner = json!([approval.caller().name(), approval.tenant(), approval.task_id()]);
        approval.resume("granted".into()).await.map(|()| owner)
    };
    match approved.await {
        Ok::<_, Error>(owner) => Response::ok(owner.to_string()),
        Err(error) => Response::error(error.message(), error.kind().http_status()),
    }
}

#[derive(serde::Deserialize)]
pub(crate) struct Spelling {
    url: String,
    only: Option<String>,
}

/// What a policy makes of a URL, with the runtime's parser. It is text alone: nothing is requested.
pub(crate) fn judge_url(Spelling { url, only }: Spelling) -> worker::Result<Response> {
    let policy = only.map_or_else(UrlPolicy::public, |hosts| UrlPolicy::only(hosts.split(' ')));
    Response::ok(policy.check(&url).unwrap_or_else(|problem| problem))
}

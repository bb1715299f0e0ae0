//! A whole request to a host in memory, as HTTP/1.1 text: routes, versions, credentials, page tokens
//! and translation. Nothing reaches a network.
#![no_main]

use a2a_edge_server::auth::{Jwt, Keys, Place};
use a2a_edge_server::protocol::http::{Request, Transport};
use a2a_edge_server::testing::Simulation;
use a2a_edge_server::{Agent, Card, Host, Hosted, Outcome, Result, Turn};

struct Echo;

impl Agent for Echo {
    fn card(&self) -> Card {
        Card::new("Echo", "Gives back what it gets").input_modes(["*/*"])
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        Ok(Outcome::completed().with_message(turn.message().parts.clone()))
    }
}

fn host() -> Host {
    let places = [Place::basic(), Place::cookie("key"), Place::query("key")];
    let guarded = Hosted::new("guarded", Echo)
        .origins(["https://app.example"])
        .auth(Jwt::new("https://issuer.example", "agent"));
    let guarded =
        places.into_iter().fold(guarded, |it, place| it.auth(Keys::new(place).key("alice", "KEY")));
    Host::new()
        .mount("/open", Hosted::new("open", Echo).push_notifications(false))
        .mount("/guarded", guarded)
}

fn parse(input: &[u8]) -> Option<Request> {
    let (head, body) = input.split_at(input.windows(2).position(|pair| pair == b"\n\n")?);
    let mut lines = str::from_utf8(head).ok()?.lines();
    let (method, target) = lines.next()?.split_once(" /")?;
    let mut request = Request::new(method, format!("https://agent.example/{target}"));
    for (name, value) in lines.filter_map(|line| line.split_once(": ")) {
        request.headers.set(name, value);
    }
    request.body = body[2..].into();
    Some(request)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(request) = parse(input) else { return };
    // A host in memory has no cryptography, and says so once it has read a token.
    let may_fail = request.headers.get("Authorization").is_some();
    let simulation = Simulation::new(host());
    simulation.set_secret("KEY", "alice-key");
    simulation.run(async {
        let Ok(response) = simulation.send(request).await else { return };
        assert!(response.status != 500 || may_fail);
        response.body.read(usize::MAX).await.expect("a whole body");
    });
    simulation.crash();
});

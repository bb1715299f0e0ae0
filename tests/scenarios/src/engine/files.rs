use super::*;
use crate::harness::*;
use serde_json::{Value, json};
use std::{cell::RefCell, rc::Rc};

fn redirect(location: &str) -> Response {
    let mut redirect = response(302, "");
    redirect.headers.set("Location", location);
    redirect
}

#[test]
fn a_url_part_is_fetched_from_public_hosts_within_the_limits() {
    with_scripted(async |simulation, world| {
        let asked = Rc::new(RefCell::new(Vec::new()));
        let log = asked.clone();
        simulation.on_outbound(move |request| {
            assert!(!request.follow_redirects);
            log.borrow_mut().push(request.url.clone());
            async move {
                Ok(match request.url.rsplit('/').next().unwrap() {
                    "file" => response(200, "fetched"),
                    "large" => response(200, &"x".repeat(1001)),
                    "moved" => redirect("/file"),
                    "inward" => redirect("https://localhost/file"),
                    "loop" => redirect("/loop"),
                    "silent" => std::future::pending().await,
                    _ => response(404, ""),
                })
            }
        });
        let agent = world.anonymous("/tight");
        let read = async |part: Value| {
            agent
                .send_params(agent.message_with("", "parts", &json!([{ "text": "files" }, part])))
                .await
        };
        for (part, content) in [
            (json!({ "raw": "aW5saW5l" }), "inline"),
            (json!({ "data": [1] }), "[1]"),
            (json!({ "url": "https://files.example/moved" }), "fetched"),
        ] {
            assert_eq!(read(part).await["artifacts"][0]["parts"][0]["data"], json!([content]));
        }
        for (url, cause) in [
            ("http://files.example/file", "must start with https://"),
            ("https://127.0.0.1/file", "not an IP address"),
            ("https://files.example/inward", "redirects to one that must name a public host"),
            ("https://files.example/large", "limit of 1000 bytes"),
            ("https://files.example/loop", "more than 5 times"),
            ("https://files.example/gone", "HTTP 404"),
            ("https://files.example/silent", "time limit"),
        ] {
            let reason = status_text(&read(json!({ "url": url })).await);
            assert!(reason.contains(cause), "{url}: {reason}");
        }
        assert!(asked.borrow().iter().all(|url| url.starts_with("https://files.example/")));
    });
}

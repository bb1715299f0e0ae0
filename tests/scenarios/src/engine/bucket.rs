//! Files in the bucket: who can use them, and how long they and their links last.

use super::script::{Script, id, keyed};
use super::{DAY, HOUR, with_host};
use crate::harness::{Peer, state, status_text};
use a2a_edge_core::http::Request;
use a2a_edge_worker::{StoreFileOptions, prelude::*};
use futures::TryStreamExt;
use serde_json::{Value, json};

/// Gives the message's file back in capitals, as a file.
async fn shout(turn: Turn) -> Result<Outcome> {
    let pieces =
        turn.file_stream(&turn.message().parts[0]).await?.map_ok(|it| it.to_ascii_uppercase());
    let options = StoreFileOptions::new().filename("é \"loud\".html").media_type("text/html");
    turn.artifact("loud").finish(turn.store_file(pieces, options).await?).await?;
    Ok(Outcome::completed())
}

async fn upload(agent: &Peer, context: &str) -> Value {
    let (status, stored) =
        agent.edge("POST", &format!("files?filename=a.txt&contextId={context}"), "quiet").await;
    assert_eq!(status, 200, "{stored}");
    stored["url"].clone()
}

async fn send(agent: &Peer, context: &str, url: &Value) -> Value {
    let mut params = agent.message_with("", "contextId", &json!(context));
    params["message"]["parts"] = json!([{ "url": url }]);
    agent.send_params(params).await
}

fn link_in(task: &Value) -> &Value {
    &task["artifacts"][0]["parts"][0]["url"]
}

async fn download(agent: &Peer, url: &Value) -> Result<String, u16> {
    let response = agent.fetch(Request::new("GET", url.as_str().unwrap())).await;
    if response.status != 200 {
        return Err(response.status);
    }
    Ok(String::from_utf8(response.body.read(100).await.unwrap().unwrap()).unwrap())
}

#[test]
fn a_file_is_its_callers_alone_and_its_links_expire() {
    with_host(keyed(shout).files("FILES"), async |_, world| {
        let (alice, bob) = (world.alice(""), world.bob(""));
        assert_eq!(world.anonymous("").edge("POST", "files", "x").await.0, 401);
        let uploaded = upload(&alice, "c").await;
        assert_eq!(download(&alice, &uploaded).await, Err(403));
        assert_eq!(state(&send(&bob, "c", &uploaded).await), "FAILED");
        let task = send(&alice, "c", &uploaded).await;
        let link = link_in(&task);
        assert_eq!(download(&bob, link).await.as_deref(), Ok("QUIET"));
        let headers = alice.fetch(Request::new("GET", link.as_str().unwrap())).await.headers;
        assert_eq!(
            headers.get("content-disposition"),
            Some("attachment; filename*=UTF-8''%C3%A9%20%22loud%22%2Ehtml")
        );
        assert_eq!(headers.get("content-security-policy"), Some("sandbox"));
        assert_eq!(
            download(&bob, &json!(link.as_str().unwrap().replace("expires=", "expires=1"))).await,
            Err(403)
        );

        world.sleep(HOUR).await;
        assert_eq!(download(&alice, link).await, Err(403));
        for (url, content) in [(link, "QUIET"), (&uploaded, "quiet")] {
            let asked = json!({ "url": url, "taskId": task["id"] }).to_string();
            assert_eq!(bob.edge("POST", "files/link", &asked).await.0, 404);
            let (_, renewed) = alice.edge("POST", "files/link", &asked).await;
            assert_eq!(download(&alice, &renewed["url"]).await.as_deref(), Ok(content));
        }
    });
}

#[test]
fn files_go_with_their_last_task_and_unused_ones_after_a_day() {
    with_host(keyed(shout).files("FILES"), async |simulation, world| {
        let (alice, tasks) =
            (world.alice(""), simulation.tasks("script", Caller::named("alice")).unwrap());
        let stored_after = async |seconds| {
            world.sleep(seconds).await;
            simulation.stored_files()
        };
        let (unused, shared) = (upload(&alice, "c").await, upload(&alice, "c").await);
        let (first, _) = (send(&alice, "c", &shared).await, send(&alice, "d", &shared).await);
        assert_eq!(stored_after(DAY - 1.0).await, 4);
        simulation.crash();
        assert_eq!(stored_after(2.0).await, 3);
        assert!(status_text(&send(&alice, "c", &unused).await).contains("has expired"));
        tasks.delete(id(&first)).await.unwrap();
        assert_eq!(stored_after(1.0).await, 2);
        alice.edge("DELETE", "conversations/d", "").await;
        assert_eq!(stored_after(1.0).await, 0);

        send(&alice, "e", &upload(&alice, "e").await).await;
        assert_eq!((stored_after(31.0 * DAY).await, simulation.stored_objects()), (0, 0));
        send(&alice, "e", &upload(&alice, "e").await).await;
        upload(&alice, "e").await;
        assert_eq!(
            super::operating::exported(&tasks)
                .await
                .iter()
                .filter(|line| line["file"]["size"] == 5)
                .count(),
            3
        );
        tasks.delete_all().await.unwrap();
        assert_eq!((simulation.stored_files(), simulation.stored_objects()), (0, 0));
    });
}

#[test]
fn an_expired_link_gives_an_anonymous_stranger_nothing() {
    with_host(
        Hosted::from(Script(shout)).files("FILES").shards(Caller::anonymous(), 1),
        async |_, world| {
            let agent = world.anonymous("");
            let (own, strangers) = (agent.uuid(), agent.uuid());
            let task = send(&agent, &own, &upload(&agent, &own).await).await;
            world.sleep(HOUR).await;
            let renew = async |context: &str| {
                agent
                    .edge(
                        "POST",
                        "files/link",
                        &json!({ "url": link_in(&task), "contextId": context }).to_string(),
                    )
                    .await
                    .0
            };
            assert_eq!(state(&send(&agent, &strangers, link_in(&task)).await), "FAILED");
            assert_eq!([renew(&strangers).await, renew(&own).await], [404, 200]);
        },
    );
}

#[test]
fn the_card_states_the_limits_and_an_upload_past_them_is_refused() {
    let limited = keyed(shout)
        .files("FILES")
        .limits(|limits| (limits.upload_bytes, limits.bucket_bytes) = (5, 12));
    with_host(keyed(shout), async |simulation, world| {
        let alice = world.alice("");
        let params = async || {
            let card = crate::harness::json_body(
                alice.fetch(alice.raw("GET", "/.well-known/agent-card.json", "")).await,
            )
            .await;
            let mut extensions = card["capabilities"]["extensions"].as_array().unwrap().iter();
            extensions.find(|it| it["uri"] == "urn:a2a-edge:files:v1").unwrap()["params"].clone()
        };
        let status = async |body| alice.edge("POST", "files", body).await.0;
        assert_eq!((params().await, status("x").await), (json!({ "requestBytes": 8 << 20 }), 404));
        simulation.deploy(limited);
        assert_eq!(params().await["uploadBytes"], 5);
        assert_eq!(
            [
                status("123456").await,
                status("12345").await,
                status("12345").await,
                status("123").await
            ],
            [413, 200, 200, 429]
        );
        assert_eq!(simulation.stored_files(), 2);
    });
}

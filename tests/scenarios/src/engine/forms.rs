//! Questions with a JSON Schema.

use super::script::play;
use crate::harness::state;
use a2a_edge_worker::prelude::*;
use serde_json::{Value, json};

#[test]
fn data_that_does_not_fit_is_refused_by_its_field_and_text_still_arrives() {
    let run = async |turn: Turn, notes: super::script::Notes| {
        notes.add(turn.text());
        let seat = json!({ "type": "object", "properties": { "row": { "type": "integer", "maximum": 30 } } });
        let properties =
            json!({ "email": { "type": "string", "format": "email" }, "seats": { "items": seat } });
        let schema = json!({ "type": "object", "properties": properties, "required": ["email"], "additionalProperties": false });
        let question = Outcome::ask("Who flies?");
        Ok(if turn.text().starts_with("Ada") { question } else { question.schema(schema) })
    };
    play(run, async |stage| {
        let (agent, task) = (&stage.agent, stage.agent.send("book").await);
        assert_eq!(
            task["status"]["message"]["metadata"]["urn:a2a-edge:forms:v1"]["schema"]["required"],
            json!(["email"])
        );
        let answer = |data: Value| {
            let mut params = agent.message_with("", "taskId", &task["id"]);
            params["message"]["parts"] = json!([{ "text": "filled in" }, { "data": data }]);
            params
        };
        for (data, field) in [
            (json!({}), "data.email "),
            (json!({ "email": "nobody" }), "data.email "),
            (
                json!({ "email": "a@b.example", "seats": [{ "row": 3 }, { "row": 31 }] }),
                "data.seats.1.row ",
            ),
            (json!({ "email": "a@b.example", "pet": true }), "data.pet "),
            (json!([]), "data "),
        ] {
            agent
                .refused("SendMessage", answer(data))
                .await
                .is("INVALID_PARAMS", &format!("message.parts[1].{field}"));
        }
        assert_eq!(agent.get(&task).await, task);
        agent.send_params(answer(json!({ "email": "a@b.example" }))).await;
        assert_eq!(state(&agent.answer(&task, "Ada, row 3").await), "INPUT_REQUIRED");
        // This agent takes only text, and its last question is no form.
        agent
            .refused("SendMessage", answer(json!({})))
            .await
            .is("CONTENT_TYPE_NOT_SUPPORTED", "parts[1]");
        assert_eq!(stage.notes.all(), ["book", "filled in", "Ada, row 3"]);
    });
}

#[test]
fn an_agent_that_takes_only_text_takes_data_where_its_question_had_data() {
    let run = async |turn: Turn, _| {
        Ok(if turn.paused_in().is_some() {
            Outcome::completed()
        } else {
            Outcome::ask(Part::data(json!({ "approve": "refund" })))
        })
    };
    play(run, async |stage| {
        let mut params =
            stage.agent.message_with("", "taskId", &stage.agent.send("go").await["id"]);
        params["message"]["parts"] = json!([{ "data": true }]);
        assert_eq!(state(&stage.agent.send_params(params).await), "COMPLETED");
    });
}

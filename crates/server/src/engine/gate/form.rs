//! Forms: a question whose metadata has a JSON Schema, which an answer's data must fit.

use crate::command::MessageText;
use crate::engine::TaskWriter;
use crate::store::Result;
use a2a_edge_core::{Error, Id};
use serde::Deserialize;
use serde_json::value::RawValue;

const MOST_DATA_BYTES: usize = 256 << 10;

#[derive(Deserialize)]
struct Question<'a> {
    #[serde(rename = "urn:a2a-edge:forms:v1", borrow)]
    form: Form<'a>,
}

#[derive(Deserialize)]
struct Form<'a> {
    #[serde(borrow)]
    schema: &'a RawValue,
}

#[derive(Deserialize)]
struct AnswerPart<'a> {
    #[serde(borrow)]
    data: Option<&'a RawValue>,
    #[serde(borrow)]
    metadata: Option<&'a RawValue>,
}

/// Says whether the question asks for data: it is a form, or has data itself, as a request for an
/// approval does. An answer with no data passes, since other clients can only send text. So does one
/// that names another question, which the lifecycle refuses.
pub(super) fn check_answer(task: &TaskWriter, message: &str, answers: Option<&Id>) -> Result<bool> {
    let asked = task.progress()?.question.clone().unwrap_or_default();
    let json = String::from_utf8(task.reader().read(&asked)?).unwrap_or_default();
    let question = if json.is_empty() { None } else { Some(MessageText::read(&json)?) };
    if answers.is_some() && answers != question.as_ref().map(|it| &it.message_id) {
        return Ok(true);
    }
    let has_data = question.as_ref().is_some_and(|it| it.parts.get().contains(r#"{"data":"#));
    match question.and_then(|it| serde_json::from_slice(it.metadata?.get().as_bytes()).ok()) {
        Some(Question { form }) => check_data(task, message, form.schema.get()).map(|()| true),
        None => Ok(has_data),
    }
}

fn check_data(task: &TaskWriter, message: &str, schema: &str) -> Result<()> {
    let parts: Vec<AnswerPart> =
        serde_json::from_slice(MessageText::read(message)?.parts.get().as_bytes())
            .unwrap_or_default();
    // A tool's result is a data part too.
    let is_own =
        |part: &AnswerPart| part.metadata.is_none_or(|it| !it.get().contains(r#""adk_type":"#));
    let found = parts
        .iter()
        .enumerate()
        .find_map(|(index, part)| Some((index, part.data.filter(|_| is_own(part))?)));
    let Some((index, data)) = found else { return Ok(()) };
    let misfit = match data.get() {
        data if data.len() > MOST_DATA_BYTES => {
            Some((Vec::new(), format!("It is larger than {MOST_DATA_BYTES} bytes")))
        }
        data => task.engine.runner.misfit(schema, data),
    };
    let Some((path, problem)) = misfit else { return Ok(()) };
    let field = path
        .iter()
        .fold(format!("message.parts[{index}].data"), |path, name| format!("{path}.{name:.100}"));
    Err(Error::invalid_params(field, &format!("does not fit the form: {problem:.500}")))
}

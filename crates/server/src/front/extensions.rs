//! Protocol extensions: which the agent declares, and which a request activates.

use crate::command::{conversation::CONVERSATIONS, files::FILES};
use crate::engine::FORMS;
use crate::host::Hosted;
use a2a_edge_core::http::Headers;
use a2a_edge_core::wire::v0_3;
use a2a_edge_core::{
    AgentExtension, DUPLICATE_DETECTION, Error, ErrorKind, NAMED_QUESTIONS, STREAM_CURSORS,
};

pub(super) const HEADER: &str = "A2A-Extensions";

/// These need no activation.
const OURS: [(&str, &str); 7] = [
    (DUPLICATE_DETECTION, "A message that is sent again, with a UUID for its id, runs once."),
    (STREAM_CURSORS, "A subscription with Last-Event-ID continues after that event."),
    (NAMED_QUESTIONS, "An answer that names its question is refused unless that is still open."),
    (
        "urn:a2a-edge:rich-turns:v1",
        "Reasoning, tool calls and sources are parts apart from the answer.",
    ),
    (FORMS, "A question can carry a JSON Schema, which an answer's data must fit."),
    (CONVERSATIONS, "Conversations can be listed, read, renamed, deleted, watched and edited."),
    (FILES, "The limits on files, and uploads apart from the message."),
];

pub(super) fn declared(hosted: &Hosted) -> Vec<AgentExtension> {
    let ours = OURS
        .into_iter()
        .filter(|(uri, _)| *uri != DUPLICATE_DETECTION || hosted.settings.detects_duplicates);
    let ours = ours.map(|(uri, description)| {
        let mut extension = AgentExtension::new(uri);
        extension.description = Some(description.into());
        if uri == FILES {
            let (settings, limits) = (&hosted.settings, &hosted.settings.limits);
            extension.params.insert("requestBytes".into(), limits.request_bytes.into());
            extension.params.extend(
                settings
                    .bucket
                    .as_ref()
                    .map(|_| ("uploadBytes".into(), limits.upload_bytes.into())),
            );
        }
        extension
    });
    let own = hosted.access.extensions.iter().map(|extension| extension.0.clone());
    ours.chain(own).collect()
}

/// Those that are asked for and declared. Others are ignored, other versions too.
pub(super) fn activated(hosted: &Hosted, request: &Headers) -> Vec<String> {
    let Some(asked) = request.get(HEADER).or(request.get(v0_3::EXTENSIONS_HEADER)) else {
        return Vec::new();
    };
    let declared = declared(hosted).into_iter().map(|extension| extension.uri);
    declared.filter(|uri| asked.split(',').any(|asked| asked.trim() == uri)).collect()
}

pub(super) fn check_required(hosted: &Hosted, activated: &[String]) -> Result<(), Error> {
    let required = hosted.access.extensions.iter().map(|it| &it.0).filter(|it| it.required);
    let missing = required.filter(|it| !activated.contains(&it.uri)).map(|it| it.uri.as_str());
    let missing = missing.collect::<Vec<_>>().join(", ");
    if missing.is_empty() {
        return Ok(());
    }
    let message = format!("This agent requires an extension. Send {HEADER}: {missing}");
    Err(Error::new(ErrorKind::ExtensionSupportRequired, message))
}

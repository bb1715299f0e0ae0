#![allow(missing_docs, clippy::indexing_slicing, clippy::unwrap_used)]

mod common;

use common::project_of;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

#[test]
fn the_report_in_sections() {
    let mut project = project_of(&[
        (
            "package.json",
            r#"{"name": "a", "version": "1.0.0", "dependencies": {"b": "workspace:*", "vue": "^3"}}"#,
        ),
        ("package.json", r#"{"name": "b", "devDependencies": {"a": "workspace:*", "vue": "^2"}}"#),
    ]);
    project.add_problem("c.zip", "could not be fetched");
    let sections = project.analyse().report();
    assert_eq!(sections.len(), 7);
    assert_eq!(sections.concat().trim_end(), include_str!("report.md").trim_end());
}

#[test]
fn names_and_versions_stay_text() {
    for text in ["[x](https://a.example)", "<img src=x>", "a|b\\|c", "`` ` *x*", "a\n\n# b", "`"] {
        let manifest = json!({"name": text, "version": text, "dependencies": {text: text}});
        let mut project = project_of(&[(text, &manifest.to_string())]);
        project.add_problem(text, text);
        let report = project.analyse().report().concat();
        let events: Vec<_> = Parser::new_ext(&report, Options::ENABLE_TABLES).collect();
        let is_injected = |event: &Event| {
            matches!(
                event,
                Event::Html(_)
                    | Event::InlineHtml(_)
                    | Event::Start(Tag::Link { .. } | Tag::Emphasis)
            )
        };
        assert!(!events.iter().any(is_injected), "{report}");
        let mut cells = events.split(|event| *event == Event::Start(Tag::TableCell));
        assert_eq!(cells.nth(7).unwrap()[0], Event::Text("normal".into()), "{report}");
    }
}

#[test]
fn control_characters_stay_out_of_the_report() {
    let text = "a\u{1b}[2J\u{7}\u{0}\u{9b}\u{202e}b";
    let manifest = json!({"name": text, "version": text, "dependencies": {text: text}});
    let mut project = project_of(&[(text, &manifest.to_string())]);
    project.add_problem(text, text);
    let report = project.analyse().report().concat();
    assert!(!report.contains(['\u{1b}', '\u{7}', '\u{0}', '\u{9b}', '\u{202e}']), "{report:?}");
    assert!(report.contains("a\u{fffd}[2J"), "{report:?}");
}

#![allow(missing_docs, clippy::indexing_slicing, clippy::unwrap_used)]

mod common;

use common::ids;
use project_analyst::Project;
use serde_json::{Value, json};

const CARGO: &str = "[package]\nname = \"a\"\n\n[dependencies]\nserde = \"1\"";
const NPM: &str = "{\n  \"name\": \"b\",\n  \"dependencies\": {\"vue\": \"^3\"}\n}";
const PYTHON: &str = "[project]\nname = \"c\"\ndependencies = [\n  \"flask\",\n]";

fn graph_of_message(text: &str) -> Value {
    let mut project = Project::default();
    project.add_text(text);
    project.analyse().graph()
}

#[test]
fn prose_is_neither_a_manifest_nor_a_problem() {
    for text in [
        "",
        "Hello! What goes under [dependencies]?",
        "Is x = 1 in {braces} a [link](a)?",
        "Run\n```sh\ncargo tree\n```",
        r#"My user is {"name": "Ann", "age": 3}"#,
    ] {
        let graph = graph_of_message(text);
        assert_eq!((&graph["packages"], &graph["problems"]), (&json!([]), &json!([])), "{text}");
    }
}

#[test]
fn a_manifest_among_sentences_reads_as_it_does_alone() {
    for manifest in [CARGO, NPM, PYTHON] {
        let alone = graph_of_message(manifest);
        assert_eq!(alone["packages"][0]["dependencies"].as_array().unwrap().len(), 1);
        for text in [
            format!("Please look at this:\n{manifest}\nWhat's in it? Thanks!"),
            format!("Here it is: {manifest}\n\nthanks"),
            format!("Here [see below] it is: {manifest}\n\nit's my first project"),
            format!("请分析\r\n\r\n{}\r\n谢谢", manifest.replace('\n', "\r\n")),
            format!("Unclosed:\n```\n{manifest}"),
            format!("```{manifest}```"),
            format!("~~~TOML title\n{manifest}\n~~~\nAgain:\n```\n{manifest}\n```"),
        ] {
            assert_eq!(graph_of_message(&text), alone, "{text}");
        }
    }
}

#[test]
fn several_manifests_in_one_message() {
    let text =
        format!("One:\n```toml\n{CARGO}\n```\n```json\n// package.json\n{NPM}\n```\n{PYTHON}");
    assert_eq!(ids(&graph_of_message(&text)), ["cargo:a", "npm:b", "python:c"]);
}

#[test]
fn a_broken_paste_is_not_read_in_part() {
    for (text, cause) in [
        (format!("{CARGO}\ntokio \"1\""), "line 6, column 7: invalid TOML"),
        (format!("{CARGO}\ntokio"), "line 6, column 6: invalid TOML"),
        (format!("{CARGO}\n{PYTHON}"), "mixes Cargo.toml and pyproject.toml"),
        (CARGO.replace('\n', " "), "line 1, column 11: invalid TOML"),
        (NPM.replace('"', "“"), "use straight quotes"),
        (NPM.replace("\"b\",", "\"b\", \"version\": \"1\"},"), "trailing characters"),
    ] {
        let graph = graph_of_message(&text);
        assert_eq!(graph["packages"], json!([]), "{text}");
        assert_eq!(graph["problems"][0]["file"], "pasted manifest 1");
        assert!(graph["problems"][0]["cause"].as_str().unwrap().contains(cause), "{graph}");
    }
}

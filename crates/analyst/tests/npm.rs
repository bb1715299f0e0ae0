#![allow(missing_docs, clippy::indexing_slicing, clippy::unwrap_used)]

mod common;

use common::{edges, graph_of, ids};
use serde_json::json;

#[test]
fn a_nameless_root_and_its_members() {
    let graph = graph_of(&[
        (
            "package.json",
            r#"{"workspaces": {"packages": ["apps/*"]}, "devDependencies": {"@s/ui": "*"}}"#,
        ),
        ("package (1).json", r#"{"name": "@s/ui", "dependencies": null}"#),
        ("package (2).json", r#"{"name": "web", "dependencies": {"kit": "workspace:@s/ui@^1"}}"#),
    ]);
    assert_eq!(ids(&graph), ["npm:(unnamed)", "npm:@s/ui", "npm:web"]);
    assert_eq!(graph["workspaces"][0]["members"], json!(["apps/*"]));
    assert_eq!(edges(&graph), ["npm:(unnamed) > npm:@s/ui", "npm:web > npm:@s/ui"]);
}

#[test]
fn kinds_aliases_and_sources() {
    let text = r#"{
        "dependencies": {"fsevents": "1", "old": "npm:@s/new@^2", "fork": "me/fork#main"},
        "optionalDependencies": {"fsevents": "2"},
        "peerDependencies": {"react": ">=18"},
        "peerDependenciesMeta": {"react": {"optional": true}},
        "devDependencies": {"tools": "file:../tools"}
    }"#;
    assert_eq!(
        graph_of(&[("package.json", text)])["packages"][0]["dependencies"],
        json!([
            {"name": "fork", "kind": "normal", "source": "git", "location": "me/fork#main"},
            {"name": "@s/new", "alias": "old", "requirement": "^2", "kind": "normal", "source": "registry"},
            {"name": "fsevents", "requirement": "2", "kind": "normal", "optional": true, "source": "registry"},
            {"name": "react", "requirement": ">=18", "kind": "peer", "optional": true, "source": "registry"},
            {"name": "tools", "kind": "dev", "source": "path", "location": "../tools"},
        ])
    );
}

#[test]
fn cycles_say_whether_they_need_a_dev_dependency() {
    let graph = graph_of(&[
        ("package.json", r#"{"name": "a", "dependencies": {"b": "*"}}"#),
        ("package.json", r#"{"name": "b", "dependencies": {"c": "*"}}"#),
        ("package.json", r#"{"name": "c", "dependencies": {"a": "*", "d": "*"}}"#),
        ("package.json", r#"{"name": "d", "dependencies": {"e": "*"}}"#),
        ("package.json", r#"{"name": "e", "devDependencies": {"d": "*"}}"#),
    ]);
    assert_eq!(
        graph["cycles"],
        json!([
            {"packages": ["npm:a", "npm:b", "npm:c"], "path": ["npm:a", "npm:b", "npm:c", "npm:a"], "devOnly": false},
            {"packages": ["npm:d", "npm:e"], "path": ["npm:d", "npm:e", "npm:d"], "devOnly": true},
        ])
    );
}

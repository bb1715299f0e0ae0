#![allow(missing_docs, clippy::indexing_slicing, clippy::unwrap_used)]

mod common;

use common::{edges, graph_of, graph_of_bytes, ids, zip_of};
use serde_json::json;

const ROOT: &str = r#"
[workspace]
members = ["crates/*"]
package.version = "2.1.0"
[workspace.dependencies]
engine = { path = "crates/engine", package = "shop-engine" }
serde = "1.0.200"
"#;
const CLI: &str = r#"
[package]
name = "shop-cli"
version.workspace = true
[dependencies]
engine.workspace = true
serde = { workspace = true, optional = true }
"#;
const ENGINE: &str = "[package]\nname = 'shop-engine'\nversion = '0.3.0'";

#[test]
fn files_of_one_name_inherit_and_link_in_any_order() {
    for texts in [[ROOT, CLI, ENGINE, CLI], [ENGINE, CLI, ROOT, ROOT]] {
        let graph = graph_of(&texts.map(|text| ("Cargo.toml", text)));
        assert_eq!(ids(&graph), ["cargo:shop-cli", "cargo:shop-engine"]);
        assert_eq!(graph["packages"][0]["version"], "2.1.0");
        assert_eq!(
            graph["packages"][0]["dependencies"],
            json!([
                {"name": "shop-engine", "alias": "engine", "kind": "normal", "source": "path",
                 "location": "crates/engine", "inherited": true, "package": "cargo:shop-engine"},
                {"name": "serde", "requirement": "1.0.200", "kind": "normal", "source": "registry",
                 "optional": true, "inherited": true},
            ])
        );
        assert_eq!(
            graph["edges"],
            json!([{"from": "cargo:shop-cli", "to": "cargo:shop-engine", "kind": "normal", "local": true}])
        );
        assert_eq!(graph["problems"], json!([]));
    }
}

#[test]
fn kinds_targets_and_git_sources() {
    let text = r#"
        [package]
        name = "app"
        [dev_dependencies]
        insta = "1"
        [build-dependencies.cc]
        git = "https://example.com/cc"
        tag = "v1"
        [target.'cfg(unix)'.dependencies]
        libc = "0.2"
    "#;
    assert_eq!(
        graph_of(&[("Cargo.toml", text)])["packages"][0]["dependencies"],
        json!([
            {"name": "insta", "requirement": "1", "kind": "dev", "source": "registry"},
            {"name": "cc", "kind": "build", "source": "git", "location": "https://example.com/cc#v1"},
            {"name": "libc", "requirement": "0.2", "kind": "normal", "source": "registry",
             "condition": "cfg(unix)"},
        ])
    );
}

#[test]
fn a_missing_or_ambiguous_root_is_a_problem() {
    assert_eq!(
        graph_of(&[("Cargo.toml", CLI)])["problems"][0]["cause"],
        "shop-cli inherits what is in a workspace root Cargo.toml that was not given: \
         its version, engine, serde"
    );
    let other = ROOT.replace("2.1.0", "9.0.0");
    let graph = graph_of(&[("Cargo.toml", ROOT), ("Cargo.toml", &other), ("Cargo.toml", CLI)]);
    assert_eq!(graph["packages"][0].get("version"), None);
    assert!(graph["problems"][0]["cause"].as_str().unwrap().contains("several workspace roots"));
}

#[test]
fn paths_tell_workspaces_and_namesakes_apart() {
    let zip = zip_of(&[
        ("a/Cargo.toml", ROOT),
        ("a/crates/cli/Cargo.toml", CLI),
        ("a/crates/engine/Cargo.toml", ENGINE),
        ("b/Cargo.toml", &ROOT.replace("2.1.0", "9.0.0")),
        ("b/crates/cli/Cargo.toml", CLI),
        ("b/crates/engine/Cargo.toml", ENGINE),
    ]);
    let graph = graph_of_bytes(None, &zip);
    assert_eq!(graph["packages"][0]["version"], "2.1.0");
    assert_eq!(graph["packages"][1]["version"], "9.0.0");
    assert_eq!(
        edges(&graph),
        ["cargo:shop-cli > cargo:shop-engine", "cargo:shop-cli#2 > cargo:shop-engine#2"]
    );
}

#[test]
fn one_range_spelled_two_ways_is_no_difference() {
    let graph = graph_of(&[
        ("Cargo.toml", "package.name = 'a'\n[dependencies]\nlog = '0.4'\nserde = '1'"),
        ("Cargo.toml", "package.name = 'b'\n[dependencies]\nlog = '0.3'\nserde = '^1.0'"),
    ]);
    assert_eq!(
        graph["versionDifferences"],
        json!([{"ecosystem": "cargo", "name": "log", "requirements": [
            {"requirement": "0.4", "packages": ["cargo:a"]},
            {"requirement": "0.3", "packages": ["cargo:b"]},
        ]}])
    );
}

#[test]
fn a_very_long_target_is_cut_not_refused() {
    let text = format!("[target.'cfg(any({}))'.dependencies]\nlibc = '1'", "unix, ".repeat(150));
    let libc = &graph_of(&[("Cargo.toml", &text)])["packages"][0]["dependencies"][0];
    assert_eq!(libc["name"], "libc");
    assert_eq!(libc["condition"], format!("cfg(any({}un…", "unix, ".repeat(65)));
}

#![allow(missing_docs, clippy::indexing_slicing, clippy::unwrap_used)]

mod common;

use common::{graph_of_bytes, ids, refusal, zip_of};
use project_analyst::Project;
use serde_json::json;

const APP: &str = r#"{"name": "app"}"#;

fn with_directory_bytes(offset: usize, values: &[u8]) -> Vec<u8> {
    let mut zip = zip_of(&[("package.json", APP)]);
    let directory = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[directory + offset..][..values.len()].copy_from_slice(values);
    zip
}

#[test]
fn installed_and_built_files_are_skipped_and_counted() {
    let zip = zip_of(&[
        ("shop/PACKAGE.JSON", APP),
        ("shop/node_modules/vue/package.json", r#"{"name": "vue"}"#),
        ("shop/target/package/old/Cargo.toml", "package.name = 'old'"),
        ("shop/crates/target/Cargo.toml", "package.name = 'target'"),
        ("shop/empty/Cargo.toml", ""),
        ("__MACOSX/shop/._package.json", "\0"),
    ]);
    let graph = graph_of_bytes(Some("shop.zip"), &zip);
    assert_eq!(ids(&graph), ["cargo:target", "npm:app"]);
    assert_eq!(
        graph["skipped"],
        json!([{"folder": "node_modules", "manifests": 1}, {"folder": "target", "manifests": 1}])
    );
    assert_eq!(
        graph["problems"],
        json!([{"file": "shop.zip/shop/empty/Cargo.toml", "cause": "the file is empty"}])
    );
}

#[test]
fn files_with_only_settings_are_counted_and_hide_no_error() {
    let dynamic = |n| format!("[project]\nname = 'p{n}'\ndynamic = ['dependencies']");
    let mut files: Vec<_> = (0..120)
        .flat_map(|n| {
            [
                (format!("esm/{n}/package.json"), r#"{"type":"module"}"#.into()),
                (format!("lint/{n}/pyproject.toml"), "[tool.ruff]\nline-length = 9".into()),
                (format!("python/{n}/pyproject.toml"), dynamic(n)),
            ]
        })
        .collect();
    files.push(("zoo/package.json".into(), "{".into()));
    let mut project = Project::default();
    project.add_file(Some("a.zip"), &zip_of(&files));
    let analysis = project.analyse();
    let graph = analysis.graph();
    assert_eq!(graph["skipped"], json!([{"folder": "(settings only)", "manifests": 240}]));
    assert!(analysis.report().concat().contains("- Skipped 240 manifests with only settings\n"));
    let problems = graph["problems"].as_array().unwrap();
    assert_eq!(problems.len(), 101);
    assert_eq!(problems[0]["file"], "a.zip/zoo/package.json");
    assert_eq!(problems[1]["file"], "a.zip/python/0/pyproject.toml");
    assert_eq!(problems[100]["cause"], "only the first 100 problems are listed");
}

#[test]
fn a_file_both_attached_and_zipped_counts_once() {
    let mut project = common::project_of(&[("package.json", APP)]);
    let zip = zip_of(&[("app/package.json", APP)]);
    project.add_file(Some("a.zip"), &zip);
    project.add_file(Some("a.zip"), &zip);
    assert_eq!(ids(&project.analyse().graph()), ["npm:app"]);
}

#[test]
fn a_zip_that_cannot_be_read_says_why() {
    let whole = zip_of(&[("package.json", APP)]);
    for (bytes, message) in [
        (whole[..whole.len() - 30].to_vec(), "a.zip: the zip is truncated or damaged"),
        (
            zip_of(&[("a.txt", "hi")]),
            "a.zip: the zip has no Cargo.toml, package.json or pyproject.toml",
        ),
        (
            zip_of(&[("package.json", r#"{"type":"module"}"#)]),
            "a.zip: each manifest in the zip declares no package name, workspace or dependencies",
        ),
        (with_directory_bytes(8, &[1]), "a.zip: the zip is encrypted; send one without a password"),
        (
            with_directory_bytes(10, &[14]),
            "a.zip/package.json: zip compression method 14 is not supported; use Deflate",
        ),
        (
            with_directory_bytes(16, &[0; 4]),
            "a.zip/package.json: the zip is truncated or damaged (wrong checksum)",
        ),
    ] {
        assert_eq!(refusal("a.zip", &bytes), message);
    }
}

#[test]
fn each_limit_is_named() {
    let copies = |count: usize, name: &str, content: &str| {
        zip_of(&(0..count).map(|n| (format!("{n}/{name}"), content)).collect::<Vec<_>>())
    };
    let mebibyte = " ".repeat(1 << 20);
    for (bytes, limit) in [
        (copies(100_001, "a", ""), "limit of 100000 entries"),
        (copies(501, "package.json", APP), "limit of 500 manifests"),
        (copies(1, "package.json", &format!("{APP}{mebibyte}")), "limit of 1 MiB for a manifest"),
        (copies(17, "package.json", &mebibyte), "limit of 16 MiB"),
    ] {
        assert!(refusal("a.zip", &bytes).ends_with(limit), "{limit}");
    }
    let mut project = Project::default();
    project.add_file(None, &copies(500, "package.json", APP));
    assert_eq!(ids(&project.analyse().graph()).len(), 500);
}

#[test]
fn inflating_stops_at_the_declared_size() {
    let mut zip = zip_of(&[("package.json", format!("{APP}{}", " ".repeat(2 << 20)))]);
    let directory = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[directory + 24..][..4].copy_from_slice(&15u32.to_le_bytes());
    assert_eq!(refusal("a.zip", &zip), "a.zip/package.json: the zip is truncated or damaged");
}

#![allow(missing_docs, clippy::indexing_slicing, clippy::unwrap_used)]

mod common;

use common::{graph_of_bytes, refusal, zip_of};
use project_analyst::Project;

const CARGO: &str = "[package]\nname = \"данные\"\n[dependencies]\nserde = \"1\"\n";

#[test]
fn however_a_file_is_saved_or_named_it_reads_the_same() {
    let with_bom = format!("\u{feff}{CARGO}");
    let savings: [Vec<u8>; 8] = [
        format!("```toml\n{CARGO}```\n").into(),
        CARGO.replace(' ', "\u{a0}").into(),
        CARGO.replace('\n', "\r\n").into(),
        CARGO.replace('\n', "\r").into(),
        CARGO.replace("dependencies", "Dependencies").into(),
        with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        with_bom.into(),
    ];
    for bytes in savings {
        for name in [None, Some("cargo.toml"), Some("Cargo.toml.txt"), Some(r"C:\a\Cargo.toml")] {
            let package = &graph_of_bytes(name, &bytes)["packages"][0];
            assert_eq!(package["id"], "cargo:данные");
            assert_eq!(package["dependencies"][0]["name"], "serde");
        }
    }
}

#[test]
fn a_broken_or_unsupported_file_gets_its_cause() {
    let cases: [(&str, &[u8], &str); 16] = [
        ("Cargo.toml", b" \n", "the file is empty"),
        ("Cargo.toml", b"[package]\nname = \"caf\xe9\"", "line 2, column 12: not UTF-8"),
        ("Cargo.toml", b"[package]\nname = \"a", "line 2, column 10: invalid TOML"),
        (
            "Cargo.toml",
            b"[dependencies]\na = 1.0",
            "line 2, column 5: dependencies.a should be text",
        ),
        (
            "Cargo.toml",
            b"name = 'a'\n[dependencies]",
            "line 1, column 8: name is outside any table",
        ),
        (
            "package.json",
            "{\n\"é\": 1,}".as_bytes(),
            "line 2, column 8: invalid JSON, trailing comma",
        ),
        (
            "package.json",
            br#"{"dependencies": {"a": null}}"#,
            "dependencies.a should be text in quotes, not null",
        ),
        (
            "package.json",
            br#"{"dependencies": {"a": "1", "a": "2"}}"#,
            "dependencies.a is given twice",
        ),
        ("package.json", b"null", "declares no package"),
        (
            "pyproject.toml",
            b"[project]\ndependencies = ['a 2']",
            "line 2, column 17: project.dependencies[0] is not a requirement",
        ),
        ("yarn.lock", b"# yarn", "a lock file"),
        ("upload", br#"{"name": "a", "version": "1", "lockfileVersion": 3}"#, "a lock file"),
        ("tsconfig.json", br#"{"compilerOptions": {}}"#, "not a supported manifest"),
        ("requirements.txt", b"requests==2", "not a supported manifest"),
        ("shop.tgz", b"\x1f\x8b\x08", "a gzip archive"),
        ("Cargo.toml", b"\x89PNG\r\n", "a PNG image"),
    ];
    for (name, bytes, cause) in cases {
        let message = refusal(name, bytes);
        assert!(message.starts_with(&format!("{name}: {cause}")), "{message}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let json = format!("{{\"a\": {}", "[".repeat(100_000));
    assert!(refusal("package.json", json.as_bytes()).contains("recursion limit"));
    let level = format!("{{ {}a = ", "a.".repeat(60));
    let toml = format!("a = {}1{}", level.repeat(70), "}".repeat(70));
    assert!(refusal("Cargo.toml", toml.as_bytes()).contains("limit of 64 levels"));
}

#[test]
fn dependencies_are_bounded_across_files() {
    let entries: Vec<_> = (0..6000).map(|n| format!("\"d{n:04}\": \"1\"")).collect();
    let manifest =
        |name| format!(r#"{{"name": "{name}", "dependencies": {{{}}}}}"#, entries.join(","));
    let project = common::project_of(&[("a.json", &manifest("a")), ("b.json", &manifest("b"))]);
    assert_eq!(
        project.problems()[0].to_string(),
        "b.json: past the limit of 10000 dependencies in all"
    );
}

#[test]
fn damaged_files_are_read_or_get_a_problem() {
    let json = r#"{"name": "é", "dependencies": {"a": "npm:b@1"}}"#;
    let python = "[project]\nname = 'é'\ndependencies = ['a[b]>=1; c', 'd @ file:../é']";
    let chat = format!("Voilà:\n```toml\n{CARGO}```\n{json}\n{python}\nMerci");
    let samples =
        [CARGO.into(), json.into(), python.into(), chat.into(), zip_of(&[("a/Cargo.toml", CARGO)])];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut bytes: Vec<u8> = random.choice(&samples).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let (at, from) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
            bytes[at] = if random.bool() { random.u8(..) } else { bytes[from] };
        }
        let mut project = Project::default();
        project.add_file(None, &bytes);
        assert!(project.has_manifests() || !project.problems().is_empty());
        project.add_text(&String::from_utf8_lossy(&bytes));
        assert!(project.analyse().report()[0].starts_with("# Project analysis"));
    }
}

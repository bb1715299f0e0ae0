//! The analyst's input: a file under each name that it knows, and pasted text.
#![no_main]

use project_analyst::Project;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut project = Project::default();
    for name in [None, Some("a/Cargo.toml"), Some("package.json"), Some("pyproject.toml")] {
        project.add_file(name, bytes);
    }
    project.add_text(&String::from_utf8_lossy(bytes));
    let analysis = project.analyse();
    assert!(!analysis.report().is_empty() && analysis.graph().is_object());
});

#![allow(dead_code)]

use std::io::Write;

use project_analyst::Project;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use serde_json::Value;

pub fn project_of(files: &[(&str, &str)]) -> Project {
    let mut project = Project::default();
    for (name, text) in files {
        project.add_file(Some(name), text.as_bytes());
    }
    project
}

pub fn graph_of(files: &[(&str, &str)]) -> Value {
    project_of(files).analyse().graph()
}

pub fn graph_of_bytes(name: Option<&str>, bytes: &[u8]) -> Value {
    let mut project = Project::default();
    project.add_file(name, bytes);
    project.analyse().graph()
}

/// The one problem of a file from which nothing could be read.
pub fn refusal(name: &str, bytes: &[u8]) -> String {
    let mut project = Project::default();
    project.add_file(Some(name), bytes);
    assert!(!project.has_manifests(), "{name} was read");
    assert_eq!(project.problems().len(), 1);
    project.problems()[0].to_string()
}

pub fn ids(graph: &Value) -> Vec<&str> {
    graph["packages"].as_array().unwrap().iter().map(|p| p["id"].as_str().unwrap()).collect()
}

pub fn edges(graph: &Value) -> Vec<String> {
    let edge = |e: &Value| format!("{} > {}", e["from"], e["to"]).replace('"', "");
    graph["edges"].as_array().unwrap().iter().map(edge).collect()
}

pub fn zip_of(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (path, content) in files {
        let content = content.as_ref();
        let method =
            if content.is_empty() { CompressionMethod::STORE } else { CompressionMethod::DEFLATE };
        let file = archive.new_file(path.as_ref()).compression_method(method);
        let (mut entry, config) = file.start().unwrap();
        // The wrapper only measures the content; the compressed bytes go to the entry.
        let mut measure = config.wrap(std::io::sink());
        measure.write_all(content).unwrap();
        if !content.is_empty() {
            entry.write_all(&miniz_oxide::deflate::compress_to_vec(content, 1)).unwrap();
        }
        entry.finish(measure.finish().unwrap().1).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

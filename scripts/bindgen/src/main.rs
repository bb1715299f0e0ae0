//! The `wasm-bindgen` command, with the options that the Makefile and worker-build use.
//!
//! The published command comes with a test runner, and so compiles a web server and a TLS stack.
//! If it is on PATH in the right version, set-up uses it and does not build this one.

use std::path::PathBuf;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains("--version") {
        println!("wasm-bindgen {}", env!("CARGO_PKG_VERSION"));
        return Ok(());
    }
    let mut bindgen = Bindgen::new();
    match arguments.value_from_str::<_, String>("--target")?.as_str() {
        "web" => bindgen.web(true)?,
        "module" => bindgen.module(true)?,
        other => bail!("--target {other} needs the whole command: cargo install wasm-bindgen-cli"),
    };
    let out_dir: PathBuf = arguments.value_from_str("--out-dir")?;
    bindgen
        .out_name(&arguments.value_from_str::<_, String>("--out-name")?)
        .typescript(!arguments.contains("--no-typescript"))
        .remove_name_section(arguments.contains("--remove-name-section"))
        .omit_default_module_path(arguments.contains("--omit-default-module-path"))
        .reset_state_function(arguments.contains("--experimental-reset-state-function"))
        .force_enable_abort_handler(arguments.contains("--force-enable-abort-handler"));
    match arguments.finish().as_slice() {
        [input] => bindgen.input_path(input).generate(out_dir),
        others => bail!("expected one wasm file and no other options, but got {others:?}"),
    }
}

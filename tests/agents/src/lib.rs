//! What agents' authors use, tested in memory. The suites on workerd are beside this crate.
#![cfg(all(test, not(target_arch = "wasm32")))]

mod delegation;

//! Proof that the core links no `std`. That crate has a panic handler, so if anything brought it
//! in, the one here would be a duplicate: error E0152.
//!
//! Check this package alone, for wasm32. In a workspace build other members turn on the `std`
//! features of shared dependencies, so on other targets the crate is empty.
#![cfg(target_arch = "wasm32")]
#![no_std]

// A dependency that is never named is never linked.
use a2a_edge_core as _;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

//! Cards in any dialect, and the forms of them that are signed.
#![no_main]

use a2a_edge_core::wire::{self, SignedForms, v0_3};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let (Ok(card), Ok(served)) = (wire::read_card(json), serde_json::from_slice::<Value>(json))
    else {
        return;
    };
    SignedForms::of(&served);
    let Ok(mut written) = serde_json::from_slice::<Value>(&wire::to_json(&card)) else { return };
    let again = wire::read_card(&wire::to_json(&written)).expect("our own card");
    assert_eq!(again.security_requirements, card.security_requirements);
    assert_eq!(again.supported_interfaces, card.supported_interfaces);
    v0_3::extend_card(&mut written);
});

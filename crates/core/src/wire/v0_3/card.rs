//! One card for both versions. Each version's clients ignore the other's members.

use crate::Metadata;
use crate::model::security::SCHEMES;
use crate::wire::Version;
use alloc::vec::Vec;
use serde_json::{Value, json};

/// Adds to a 1.0 card's JSON the members that clients of 0.3 read. It needs a 0.3 interface.
pub fn extend_card(card: &mut Value) {
    let Value::Object(card) = card else { return };
    let interfaces =
        card.get("supportedInterfaces").and_then(Value::as_array).into_iter().flatten();
    let interfaces: Vec<_> = interfaces.filter_map(old_interface).collect();
    let Some((url, transport)) = interfaces.first() else { return };
    let all =
        interfaces.iter().map(|(url, transport)| json!({ "url": url, "transport": transport }));
    let extended = card.get("capabilities").and_then(|all| all.get("extendedAgentCard"));
    let members = [
        ("protocolVersion", json!("0.3.0")),
        ("url", url.clone()),
        ("preferredTransport", transport.clone()),
        ("additionalInterfaces", all.collect()),
        ("supportsAuthenticatedExtendedCard", json!(extended == Some(&Value::Bool(true)))),
    ];
    card.extend(members.map(|(name, value)| (name.into(), value)));
    extend_requirements(card);
    if let Some(Value::Array(skills)) = card.get_mut("skills") {
        skills.iter_mut().filter_map(Value::as_object_mut).for_each(extend_requirements);
    }
    if let Some(Value::Object(schemes)) = card.get_mut("securitySchemes") {
        schemes.values_mut().filter_map(Value::as_object_mut).for_each(extend_scheme);
    }
}

fn old_interface(interface: &Value) -> Option<(Value, Value)> {
    let version = Version::from_name(interface.get("protocolVersion")?.as_str()?)?;
    let (url, binding) = (interface.get("url")?, interface.get("protocolBinding")?);
    (version == Version::V0_3).then(|| (url.clone(), binding.clone()))
}

fn extend_requirements(owner: &mut Metadata) {
    let Some(Value::Array(requirements)) = owner.get("securityRequirements") else { return };
    let scopes = |scopes: &Value| scopes.get("list").cloned().unwrap_or_else(|| json!([]));
    let security = requirements.iter().map(|requirement| -> Value {
        let schemes = requirement.get("schemes").and_then(Value::as_object).into_iter().flatten();
        // To collect a map would link a stable sort.
        let mut needed = Metadata::new();
        needed.extend(schemes.map(|(name, listed)| (name.clone(), scopes(listed))));
        needed.into()
    });
    owner.insert("security".into(), security.collect());
}

fn extend_scheme(scheme: &mut Metadata) {
    for (member, type_name, _) in SCHEMES {
        if let Some(Value::Object(mut members)) = scheme.get(member).cloned() {
            let location = members.remove("location");
            scheme.extend(members);
            scheme.extend(location.map(|location| ("in".into(), location)));
            scheme.insert("type".into(), type_name.into());
        }
    }
}

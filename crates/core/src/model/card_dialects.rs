//! Rewrites the cards of older versions, and of careless writers, into the 1.0 form.
//!
//! A member that only describes the agent is mended or dropped, since the agent is still usable.
//! One about security is never dropped: what cannot be read there is an error.

use crate::json::{Fields, Host, Invalid, Node, text};
use alloc::{string::ToString, vec, vec::Vec};
use core::mem;

pub(super) fn read_card(card: &mut Fields, host: &dyn Host) -> Result<(), Invalid> {
    mend_texts(host, card, &["name", "description", "version", "documentationUrl", "iconUrl"]);
    mend_text_lists(card, &["defaultInputModes", "defaultOutputModes"]);
    mend(card, "skills", |skills| list_of(skills, |skill| matches!(skill, Node::Object(_))));
    mend(card, "provider", |provider| match provider {
        Node::Text(_) => Node::wrap("organization", provider),
        Node::Object(_) => provider,
        _ => Node::Null,
    });
    read_capabilities(card)?;
    read_requirements(card)?;
    read_authentication(card)?;
    read_top_level_endpoints(card)
}

pub(super) fn read_skill(skill: &mut Fields, host: &dyn Host) -> Result<(), Invalid> {
    mend_texts(host, skill, &["id", "name", "description"]);
    mend_text_lists(skill, &["tags", "examples", "inputModes", "outputModes"]);
    read_requirements(skill)
}

pub(super) fn read_interface(interface: &mut Fields, host: &dyn Host) -> Result<(), Invalid> {
    mend_texts(host, interface, &["protocolVersion"]);
    if !interface.has("protocolBinding") {
        interface.alias("transport", "protocolBinding");
    }
    Ok(())
}

fn read_capabilities(card: &mut Fields) -> Result<(), Invalid> {
    let mut capabilities = match card.take("capabilities")? {
        Some(Node::Object(capabilities)) => capabilities,
        _ => Fields::default(),
    };
    for older in ["supportsExtendedAgentCard", "supportsAuthenticatedExtendedCard"] {
        if let Some(flag @ Node::Bool(_)) = card.take(older)?
            && !capabilities.has("extendedAgentCard")
        {
            capabilities.add("extendedAgentCard", flag);
        }
    }
    card.add("capabilities", Node::Object(capabilities));
    Ok(())
}

/// Cards for several versions carry both spellings; the 1.0 one counts unless it is empty.
fn read_requirements(fields: &mut Fields) -> Result<(), Invalid> {
    if !has_content(fields, "securityRequirements")? {
        fields.alias("security", "securityRequirements");
    }
    mend(fields, "securityRequirements", |given| match given {
        Node::Object(_) => Node::List(vec![given]),
        _ => given,
    });
    Ok(())
}

/// The first cards had `"authentication": {"schemes": ["Bearer"]}`, of which any one will do.
fn read_authentication(card: &mut Fields) -> Result<(), Invalid> {
    if has_content(card, "securitySchemes")? {
        return Ok(());
    }
    let Some(mut names) = card.take("authentication")? else { return Ok(()) };
    if let Node::Object(authentication) = &mut names
        && let Some(schemes) = authentication.take("schemes")?
    {
        names = schemes;
    }
    let (mut schemes, mut requirements) = (Fields::default(), Vec::new());
    for given in into_items(names) {
        let name = given.as_str().unwrap_or("authentication").to_string();
        let scheme = match name.to_ascii_lowercase().as_str() {
            "none" | "public" => continue,
            "basic" | "bearer" => Node::wrap("httpAuthSecurityScheme", Node::wrap("scheme", given)),
            _ => Node::wrap("authentication", given),
        };
        requirements.push(Node::Object(Fields(vec![(name.clone().into(), Node::Null)])));
        schemes.0.push((name.into(), scheme));
    }
    card.add("securitySchemes", Node::Object(schemes));
    if !has_content(card, "securityRequirements")? {
        card.add("securityRequirements", Node::List(requirements));
    }
    Ok(())
}

/// Before 1.0 the main endpoint stood at the top of the card.
fn read_top_level_endpoints(card: &mut Fields) -> Result<(), Invalid> {
    if has_content(card, "supportedInterfaces")? {
        return Ok(());
    }
    let Some(url) = card.take("url")? else { return Ok(()) };
    let version = card.take("protocolVersion")?.unwrap_or(Node::text("0.3"));
    let transport = card.take("preferredTransport")?.unwrap_or(Node::text("JSONRPC"));
    let mut main = Fields::default();
    main.add("url", url.clone());
    main.add("transport", transport.clone());
    main.add("protocolVersion", version.clone());
    let mut interfaces = vec![Node::Object(main)];
    for other in card.take("additionalInterfaces")?.map(into_items).unwrap_or_default() {
        let Node::Object(mut other) = other else { continue };
        // Version 0.3 advises listing the main endpoint here again.
        let repeats_main = other.peek("url").is_some_and(|given| *given == url)
            && other.peek("transport").is_some_and(|given| *given == transport);
        if !other.has("protocolVersion") {
            if repeats_main {
                continue;
            }
            other.add("protocolVersion", version.clone());
        }
        interfaces.push(Node::Object(other));
    }
    card.add("supportedInterfaces", Node::List(interfaces));
    Ok(())
}

/// Whether the member holds anything. An empty one is removed, to make room for another spelling.
fn has_content(fields: &mut Fields, name: &'static str) -> Result<bool, Invalid> {
    match fields.take(name)? {
        None => return Ok(false),
        Some(Node::List(items)) if items.is_empty() => return Ok(false),
        Some(Node::Object(members)) if members.0.is_empty() => return Ok(false),
        Some(content) => fields.add(name, content),
    }
    Ok(true)
}

fn mend<'a>(fields: &mut Fields<'a>, name: &str, mended: fn(Node<'a>) -> Node<'a>) {
    if let Some(given) = fields.peek(name) {
        *given = mended(mem::replace(given, Node::Null));
    }
}

fn mend_texts(host: &dyn Host, fields: &mut Fields, names: &[&str]) {
    for name in names {
        match fields.peek(name) {
            None | Some(Node::Text(_)) => {}
            Some(number @ Node::Number(_)) => *number = Node::text(text::to_string(host, number)),
            Some(other) => *other = Node::Null,
        }
    }
}

fn mend_text_lists(fields: &mut Fields, names: &[&str]) {
    for name in names {
        mend(fields, name, |given| list_of(given, |item| item.as_str().is_some()));
    }
}

fn list_of<'a>(given: Node<'a>, fits: fn(&Node) -> bool) -> Node<'a> {
    let mut items = into_items(given);
    items.retain(fits);
    Node::List(items)
}

/// A lone value stands for a list of one.
fn into_items(given: Node) -> Vec<Node> {
    match given {
        Node::List(items) => items,
        lone => vec![lone],
    }
}

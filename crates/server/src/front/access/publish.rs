//! The declarations, as the card states them.

use super::skills;
use crate::host::Hosted;
use a2a_edge_core::{AgentCard, OAuthFlows, SecurityRequirement, SecurityScheme};

/// Fills in the card's schemes and requirements, and those of its skills.
pub(crate) fn publish(hosted: &Hosted, card: &mut AgentCard) {
    let skill_scopes = skills::take_needs(hosted, &mut card.skills);
    for way in &hosted.access.ways_in {
        let mut requirement = SecurityRequirement::new([]);
        let mut first_name = None;
        for scheme in &way.schemes {
            let name = define(card, &scheme.name, &scheme.published);
            requirement.schemes.entry(name.clone()).or_default().list.extend(scheme.scopes.clone());
            first_name.get_or_insert(name);
        }
        for (skill, scopes) in card.skills.iter_mut().zip(&skill_scopes) {
            if let Some(name) = first_name.clone().filter(|_| !scopes.is_empty()) {
                let mut stricter = requirement.clone();
                let needed = &mut stricter.schemes.entry(name).or_default().list;
                scopes.iter().for_each(|scope| add(needed, scope.clone()));
                add(&mut skill.security_requirements, stricter);
            }
        }
        add(&mut card.security_requirements, requirement);
    }
    offer_scopes(card);
}

/// Gives the name under which the card defines `scheme`: `name`, numbered if another has that.
fn define(card: &mut AgentCard, name: &str, scheme: &SecurityScheme) -> String {
    let numbered = (2..).map(|number| format!("{name}{number}"));
    let is_free = |name: &String| card.security_schemes.get(name).is_none_or(|it| it == scheme);
    let name = std::iter::once(name.into()).chain(numbered).find(is_free).unwrap_or_default();
    card.security_schemes.insert(name.clone(), scheme.clone());
    name
}

/// An OAuth flow lists every scope that anything in the card needs of it.
fn offer_scopes(card: &mut AgentCard) {
    let of_skills = card.skills.iter().flat_map(|skill| &skill.security_requirements);
    let needs = card.security_requirements.iter().chain(of_skills).flat_map(|it| &it.schemes);
    for (name, scopes) in needs {
        if let Some(SecurityScheme::OAuth2(scheme)) = card.security_schemes.get_mut(name)
            && let OAuthFlows::AuthorizationCode(flow)
            | OAuthFlows::ClientCredentials(flow)
            | OAuthFlows::DeviceCode(flow) = &mut scheme.flows
        {
            // Not an empty description, which the official SDKs would leave unsigned.
            flow.scopes.extend(scopes.list.iter().map(|scope| (scope.clone(), scope.clone())));
        }
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

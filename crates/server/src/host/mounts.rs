use super::Hosted;
use crate::agent::Agent;
use crate::base::url::Url;
use std::rc::Rc;

/// Agents under paths. An agent or a [`Hosted`] converts into a host with it at the root.
#[derive(Clone, Default)]
pub struct Host {
    /// Paths are empty or start with a slash, and never end with one.
    pub(crate) mounts: Vec<(String, Rc<Hosted>)>,
}

impl Host {
    /// A host with no agents.
    pub fn new() -> Self {
        Self::default()
    }

    /// Serves an agent's card at `<path>/.well-known/agent-card.json`, any signing keys beside it in
    /// `jwks.json`, and every binding at and below `<path>/a2a`. Other paths are the application's.
    #[must_use]
    pub fn mount(mut self, path: &str, agent: impl Into<Hosted>) -> Self {
        // As requests will spell it: escaped, and with one slash between segments.
        let escaped = path.trim().trim_matches('/').replace('?', "%3F").replace('#', "%23");
        let url = Url::parse(&format!("http://host/{escaped}"));
        let path = url.as_ref().map_or(path, Url::path).trim_end_matches('/');
        self.mounts.push((path.into(), Rc::new(agent.into())));
        self
    }

    pub(crate) fn agent(&self, id: &str) -> Option<&Rc<Hosted>> {
        self.mounts.iter().map(|(_, hosted)| hosted).find(|hosted| hosted.settings.id == id)
    }

    /// What would make two agents share a route or, worse, their storage.
    pub(crate) fn clash(&self, path: &str, id: &str) -> Option<String> {
        if self.mounts.iter().filter(|(_, hosted)| hosted.settings.id == id).count() > 1 {
            Some(format!("Two agents have the id \"{id}\". Give each its own with Hosted::new"))
        } else if self.mounts.iter().filter(|(known, _)| known == path).count() > 1 {
            Some(format!("Two agents are mounted at \"{path}/\""))
        } else {
            None
        }
    }
}

impl From<Hosted> for Host {
    fn from(hosted: Hosted) -> Self {
        Self::new().mount("/", hosted)
    }
}

impl<A: Agent> From<A> for Host {
    fn from(agent: A) -> Self {
        Self::new().mount("/", agent)
    }
}

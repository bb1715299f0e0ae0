//! Which binding and version a request is in, and the call that it holds.

use super::bridge::Bridge;
use super::checks;
use super::received::Received;
use crate::base::{json, url::Url};
use a2a_edge_core::http::{Headers, Request};
use a2a_edge_core::wire::{self, Binding, Framing, JsonLimits, Version};
use a2a_edge_core::wire::{grpc_web, json_rpc, rest, v0_3};
use a2a_edge_core::{Error, ErrorKind};
use serde_json::Value;

/// How one request is read, and how it is answered.
pub(super) struct Dialect {
    binding: Binding,
    /// `None` if the request names no version.
    stated: Result<Option<Version>, Error>,
    /// `None` for 1.0 in JSON, which objects write themselves.
    pub(super) bridge: Option<Bridge>,
}

impl Dialect {
    /// `route` is what follows the endpoint in the path, and `None` for a document.
    pub(super) fn of(request: &Request, url: &Url, route: Option<&str>) -> Self {
        let stated = stated_version(&request.headers, url);
        let Some(route) = route else {
            return Self { binding: Binding::HttpJson, stated, bridge: None };
        };
        if route.starts_with(wire::GRPC_SERVICE_PATH) {
            let bridge = grpc_translator(&request.headers, route).ok().map(Bridge::GrpcWeb);
            return Self { binding: Binding::GrpcWeb, stated, bridge };
        }
        let is_rpc = route.trim_matches('/').is_empty() && request.method == "POST";
        let binding = if is_rpc { Binding::JsonRpc } else { Binding::HttpJson };
        let has_old_prefix =
            route.strip_prefix(v0_3::ROUTE_PREFIX).is_some_and(|it| it.starts_with('/'));
        let is_old =
            stated.as_ref().is_ok_and(|it| it.map_or(has_old_prefix, |it| it == Version::V0_3));
        Self {
            binding,
            stated,
            bridge: is_old.then(|| Bridge::Old(v0_3::Translator::new(binding))),
        }
    }

    /// The framing of an answer in 1.0, before the request's id is known.
    pub(super) fn framing(&self, headers: &Headers) -> Framing {
        match (&self.bridge, self.binding) {
            (Some(Bridge::Old(old)), _) => old.framing().clone(),
            (_, Binding::JsonRpc) => Framing::JsonRpc { id: Value::Null },
            _ => Framing::HttpJson { plain_json: speaks_only_plain_json(headers) },
        }
    }

    /// The version of the call, once it has been read.
    pub(super) fn version(&self) -> Version {
        if matches!(self.bridge, Some(Bridge::Old(_))) { Version::V0_3 } else { Version::V1_0 }
    }

    /// Whether the caller has said that it speaks 1.0.
    pub(super) fn states_1_0(&self) -> bool {
        self.stated == Ok(Some(Version::V1_0))
    }

    pub(super) fn check_media_type(&self, headers: &Headers, body: &[u8]) -> Result<(), Error> {
        match self.binding {
            Binding::GrpcWeb => grpc_translator(headers, "").map(drop),
            _ => checks::content_type(headers, body),
        }
    }

    /// Reads the call, and gives `framing` the request's id even if that fails.
    ///
    /// By the specification, no version means 0.3. A method or a route that only 1.0 has is
    /// served as 1.0 all the same.
    pub(super) fn read(
        &mut self,
        (method, route, query): (&str, &str, &str),
        body: &mut [u8],
        limits: JsonLimits,
        framing: &mut Framing,
    ) -> Result<Received, Error> {
        if self.binding != Binding::GrpcWeb {
            json::mend_half_characters(body);
        }
        let (size, body) = (body.len(), &*body);
        let finish =
            |operation, params: wire::opaque::Node<'_>| Received::read(operation, params, size);
        let mut call = match (&mut self.bridge, self.binding) {
            (Some(Bridge::GrpcWeb(_)), _) if self.stated == Ok(Some(Version::V0_3)) => {
                Err(Error::new(
                    ErrorKind::VersionNotSupported,
                    "Over gRPC-Web only A2A 1.0 is supported",
                ))
            }
            (Some(Bridge::GrpcWeb(grpc)), _) => grpc.read_with(body, limits, &finish),
            (Some(Bridge::Old(old)), Binding::JsonRpc) => {
                let call = old.read_json_rpc_with(body, limits, &finish);
                framing.clone_from(old.framing());
                call
            }
            (Some(Bridge::Old(old)), _) => {
                old.read_rest_with((method, route, query), body, limits, &finish)
            }
            (None, Binding::JsonRpc) => {
                let call;
                (*framing, call) = json_rpc::decode_with(body, limits, &finish);
                call
            }
            (None, _) => rest::decode_with((method, route, query), body, limits, &finish),
        };
        let has_old_method =
            call.as_ref().is_err_and(|it| it.kind() == ErrorKind::VersionNotSupported);
        if self.stated.clone()?.is_none() && has_old_method {
            let mut old = v0_3::Translator::new(Binding::JsonRpc);
            call = old.read_json_rpc_with(body, limits, &finish);
            self.bridge = Some(Bridge::Old(old));
        }
        call
    }
}

fn grpc_translator(headers: &Headers, route: &str) -> Result<grpc_web::Translator, Error> {
    grpc_web::Translator::new(route, &headers.media_type().unwrap_or_default())
}

fn stated_version(headers: &Headers, url: &Url) -> Result<Option<Version>, Error> {
    let in_query =
        || url.query_pairs().find(|(name, _)| name.eq_ignore_ascii_case(wire::VERSION_HEADER));
    let in_header = headers.get(wire::VERSION_HEADER).filter(|version| !version.is_empty());
    let given = in_header.map(Into::into).or_else(|| in_query().map(|(_, version)| version));
    let Some(given) = given.filter(|version| !version.is_empty()) else { return Ok(None) };
    // A header that was set twice arrives joined by a comma.
    let mut versions = given.split(',').map(Version::from_name);
    match versions.next().flatten() {
        Some(version) if versions.all(|other| other == Some(version)) => Ok(Some(version)),
        _ => {
            let supported: Vec<_> = Version::ALL.iter().map(|version| version.name()).collect();
            let message =
                format!("A2A {given:.20} is not supported. Supported: {}", supported.join(", "));
            Err(Error::new(ErrorKind::VersionNotSupported, message))
        }
    }
}

fn speaks_only_plain_json(headers: &Headers) -> bool {
    let mentions = |media_type| {
        let fields = ["accept", "content-type"].into_iter().filter_map(|name| headers.get(name));
        fields.map(str::to_ascii_lowercase).any(|field| field.contains(media_type))
    };
    mentions(wire::JSON) && !mentions(wire::A2A_JSON)
}

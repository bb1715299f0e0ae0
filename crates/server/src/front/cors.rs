use crate::host::Hosted;
use a2a_edge_core::http::{Body, Headers, Response};

const ALLOWED_HEADERS: &str =
    "A2A-Version, A2A-Extensions, Authorization, Content-Type, Last-Event-ID";
const EXPOSED_HEADERS: &str =
    "A2A-Extensions, ETag, Retry-After, WWW-Authenticate, X-A2A-Extensions";

/// The headers that every response carries, errors and streams too.
pub(super) fn headers(hosted: &Hosted, request: &Headers) -> Headers {
    let headers = Headers::default().with("Access-Control-Expose-Headers", EXPOSED_HEADERS);
    let Some(origins) = &hosted.origins else {
        return headers.with("Access-Control-Allow-Origin", "*");
    };
    let headers = headers.with("Vary", "Origin");
    match request.get("origin").filter(|origin| origins.iter().any(|listed| listed == origin)) {
        Some(origin) => headers
            .with("Access-Control-Allow-Origin", origin)
            .with("Access-Control-Allow-Credentials", "true"),
        None => headers,
    }
}

/// Any header is allowed, since tracing and proxies add their own and the origin is what matters.
pub(super) fn preflight(headers: Headers, request: &Headers) -> Response {
    let asked = request.get("access-control-request-headers").filter(|asked| !asked.is_empty());
    let allowed =
        asked.map_or(ALLOWED_HEADERS.into(), |asked| format!("{ALLOWED_HEADERS}, {asked}"));
    let headers = headers
        .with("Access-Control-Allow-Methods", "GET, POST, DELETE")
        .with("Access-Control-Allow-Headers", allowed)
        .with("Access-Control-Max-Age", "86400");
    Response::new(204, headers, Body::Whole(Vec::new()))
}

//! Requests on the HTTP+JSON binding.

use super::opaque::Finish;
use super::v0_3::ROUTE_PREFIX;
use super::{A2A_JSON, Call, JsonLimits, Operation, TreeCall, Version};
use crate::http::{Request, split_around, split_or_all};
use crate::json::{Fields, Host, Native, Node, same_name, text};
use crate::{Error, ErrorKind};
use alloc::{format, string::String};
use core::mem;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// Everything but RFC 3986's unreserved characters.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

type Route = (Operation, &'static str, &'static str);

/// A client uses an operation's first route. The specification's prose says POST for `:subscribe`
/// and its proto says GET. Routes with a verb stand before the plain route that would match them.
const ROUTES: &[Route] = &[
    (Operation::SendMessage, "POST", "message:send"),
    (Operation::SendStreamingMessage, "POST", "message:stream"),
    (Operation::CancelTask, "POST", "tasks/{id}:cancel"),
    (Operation::SubscribeToTask, "POST", "tasks/{id}:subscribe"),
    (Operation::SubscribeToTask, "GET", "tasks/{id}:subscribe"),
    (Operation::GetTask, "GET", "tasks/{id}"),
    (Operation::ListTasks, "GET", "tasks"),
    (Operation::CreateTaskPushNotificationConfig, "POST", CONFIGS),
    (Operation::ListTaskPushNotificationConfigs, "GET", CONFIGS),
    (Operation::GetTaskPushNotificationConfig, "GET", CONFIG),
    (Operation::DeleteTaskPushNotificationConfig, "DELETE", CONFIG),
    (Operation::GetExtendedAgentCard, "GET", "extendedAgentCard"),
];
const CONFIGS: &str = "tasks/{taskId}/pushNotificationConfigs";
const CONFIG: &str = "tasks/{taskId}/pushNotificationConfigs/{id}";

/// Where 0.3 differs, under its prefix. Its Python SDK takes only GET for `:subscribe`.
const ROUTES_OF_0_3: &[Route] = &[
    (Operation::SubscribeToTask, "GET", "tasks/{id}:subscribe"),
    (Operation::GetExtendedAgentCard, "GET", "card"),
];

fn routes(version: Version) -> impl Iterator<Item = &'static Route> {
    (if version == Version::V0_3 { ROUTES_OF_0_3 } else { &[] }).iter().chain(ROUTES)
}

/// The HTTP request for `call`. A query on `base` is kept.
pub fn encode(base: &str, call: &Call) -> Result<Request, Error> {
    write(&Native, base, &TreeCall::from_typed(call)?)
}

pub(super) fn write(host: &dyn Host, base: &str, call: &TreeCall) -> Result<Request, Error> {
    let mut request = address(host, base, Version::V1_0, call.operation, &call.params)?;
    if request.method == "POST" {
        request.headers.set("Content-Type", A2A_JSON);
        request.body = text::to_string(host, &call.params).into();
    }
    Ok(request)
}

/// The request's method and URL.
pub(super) fn address(
    host: &dyn Host,
    base: &str,
    version: Version,
    operation: Operation,
    params: &Node,
) -> Result<Request, Error> {
    let route = routes(version).find(|route| route.0 == operation);
    let no_route = || Error::new(ErrorKind::MethodNotFound, operation.name());
    let &(_, method, template) = route.ok_or_else(no_route)?;
    let (base, base_query) = split_or_all(base, "?");
    let mut url = String::from(base.trim_end_matches('/'));
    if version == Version::V0_3 {
        url.push_str(ROUTE_PREFIX);
    }
    url.push('/');
    if params.get("tenant").is_some_and(|tenant| !tenant.is_null()) {
        push_segment(&mut url, "tenant", params)?;
        url.push('/');
    }
    let mut rest = template;
    while let Some((literal, variable)) = split_around(rest, "{") {
        let name;
        (name, rest) = split_or_all(variable, "}");
        url.push_str(literal);
        push_segment(&mut url, name, params)?;
    }
    url.push_str(rest);
    let mut joint = "?";
    if !base_query.is_empty() {
        url.push_str(mem::replace(&mut joint, "&"));
        url.push_str(base_query);
    }
    for (name, value) in if method == "POST" { &[] } else { params.members() } {
        let is_in_path = split_around(template, &["{", name, "}"].concat()).is_some();
        let is_scalar = matches!(value, Node::Text(_) | Node::Bool(_) | Node::Number(_));
        if is_scalar && !is_in_path && name != "tenant" {
            url = [&*url, mem::replace(&mut joint, "&"), name, "="].concat();
            push_escaped(&mut url, value.as_str().unwrap_or(&text::to_string(host, value)));
        }
    }
    Ok(Request::new(method, url.as_str()))
}

fn push_escaped(url: &mut String, text: &str) {
    utf8_percent_encode(text, ESCAPED).for_each(|piece| url.push_str(piece));
}

fn push_segment(url: &mut String, name: &str, params: &Node) -> Result<(), Error> {
    let value = params.get(name).and_then(Node::as_str).unwrap_or_default();
    // URL parsers remove these segments, escaped or not, and the call would reach another route.
    if matches!(value, "" | "." | "..") {
        return Err(Error::invalid_params(name, "is required, and cannot be . or .. in a URL"));
    }
    push_escaped(url, value);
    Ok(())
}

/// The name and the trailing verb of a template segment such as `{id}:cancel`.
fn variable(segment: &str) -> Option<(&str, &str)> {
    segment.strip_prefix('{')?.split_once('}')
}

/// Reads a request. `path` is what follows the interface's URL, and is still percent-encoded.
pub fn decode(
    method: &str,
    path: &str,
    query: &str,
    body: &[u8],
    limits: JsonLimits,
) -> Result<Call, Error> {
    decode_with((method, path, query), body, limits, &Call::decode)
}

/// The same, into whatever `finish` makes of the parameters.
pub fn decode_with<T>(
    (method, path, query): (&str, &str, &str),
    body: &[u8],
    limits: JsonLimits,
    finish: Finish<T>,
) -> Result<T, Error> {
    let (operation, params) = read(Version::V1_0, method, path, query, body, limits)?;
    finish(operation, Node::Object(params))
}

/// The operation, and its parameters from the path, the query and the body.
pub(super) fn read<'a>(
    version: Version,
    method: &str,
    path: &str,
    query: &'a str,
    body: &'a [u8],
    limits: JsonLimits,
) -> Result<(Operation, Fields<'a>), Error> {
    let find = |path: &str| match version {
        Version::V1_0 => find_tenant_route(method, path),
        Version::V0_3 => find_route(
            version,
            method,
            path.strip_prefix(ROUTE_PREFIX)?.strip_prefix('/')?.trim_end_matches('/'),
        ),
    };
    // An escaped colon is part of an id, unless only a verb's colon can make a route of the path.
    let (operation, mut params): (_, Fields<'a>) = find(path)
        .or_else(|| find(&path.replace("%3A", ":").replace("%3a", ":")))
        .ok_or_else(|| no_route(version, method, path))?;
    // A POST has its fields in the body. Its query may hold an API key under a field's name.
    if method != "POST" {
        params.0.extend(form_urlencoded::parse(query.as_bytes()).map(|(name, value)| {
            let is_time = same_name(&name, "statusTimestampAfter");
            (name, if is_time { Node::text(restore_plus(&value)) } else { Node::Text(value) })
        }));
    }
    if !body.trim_ascii().is_empty() {
        limits.check(body)?;
        let not_object = || Error::new(ErrorKind::InvalidRequest, "The body must be a JSON object");
        params.0.extend(Fields::of(Node::parse(body)?).map_err(|_| not_object())?.0);
    }
    // An empty string is proto3 for "unset", and must not contradict the path.
    params.0.retain(|(_, value)| value.as_str() != Some(""));
    Ok((operation, params))
}

fn find_tenant_route(method: &str, path: &str) -> Option<(Operation, Fields<'static>)> {
    let path = path.trim_matches('/');
    find_route(Version::V1_0, method, path).or_else(|| {
        let (tenant, rest) = path.split_once('/')?;
        let (operation, mut params) = find_route(Version::V1_0, method, rest)?;
        params.add("tenant", unescape(tenant));
        Some((operation, params))
    })
}

fn find_route(version: Version, method: &str, path: &str) -> Option<(Operation, Fields<'static>)> {
    routes(version).filter(|route| route.1 == method).find_map(|&(operation, _, template)| {
        let mut params = Fields::default();
        let mut given = path.split('/');
        for expected in template.split('/') {
            let segment = given.next()?;
            match variable(expected) {
                Some((name, verb)) => params.add(name, unescape(segment.strip_suffix(verb)?)),
                None if segment == expected => {}
                None => return None,
            }
        }
        given.next().is_none().then_some((operation, params))
    })
}

fn unescape(segment: &str) -> Node<'static> {
    Node::text(percent_decode_str(segment).decode_utf8_lossy().into_owned())
}

/// In a query, the `+` of an unescaped `+02:00` arrives as a space.
fn restore_plus(time: &str) -> String {
    match time.rsplit_once(' ') {
        Some((clock, zone)) if clock.contains(':') && zone.starts_with(['0', '1']) => {
            format!("{clock}+{zone}")
        }
        _ => time.into(),
    }
}

fn no_route(version: Version, method: &str, path: &str) -> Error {
    let (name, prefix) = (version.name(), if version == Version::V0_3 { ROUTE_PREFIX } else { "" });
    let message = format!(
        "No route of A2A {name} is {method:.20} {path:.200}. Routes look like POST {prefix}/message:send and GET {prefix}/tasks/{{id}}"
    );
    Error::new(ErrorKind::MethodNotFound, message)
}

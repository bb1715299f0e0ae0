use worker::{Method, Request, Response, Result};

/// The answer to a request that is for no agent. A page can read it, and so learn that its address
/// is wrong and not that CORS is.
#[doc(hidden)]
pub fn not_found(request: &Request) -> Result<Response> {
    let advice = "Not found. An agent's card is at /.well-known/agent-card.json under its path.";
    let is_preflight = request.method() == Method::Options;
    let mut response = if is_preflight {
        Response::empty()?.with_status(204)
    } else {
        Response::error(advice, 404)?
    };
    response.headers_mut().set("Access-Control-Allow-Origin", "*")?;
    if is_preflight {
        response.headers_mut().set("Access-Control-Allow-Headers", "*, Authorization")?;
    }
    Ok(response)
}

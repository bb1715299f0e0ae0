//! The service `lf.a2a.v1.A2AService` over gRPC-Web, as a translation of HTTP+JSON.
//!
//! ProtoJSON and protobuf are two encodings of one schema, so a table of field numbers carries
//! values between them, and the model checks both alike.

mod calling;
mod decode;
mod encode;
mod frames;
mod schema;
mod serving;
mod status;

pub use calling::{ReplyReader, write_request};
pub use serving::Translator;

use super::{GRPC_SERVICE_PATH, Operation};

/// The media type of binary gRPC-Web.
const MEDIA_TYPE: &str = "application/grpc-web+proto";
/// The headers of a request. Some proxies know gRPC-Web by the last.
pub const REQUEST_HEADERS: [(&str, &str); 3] =
    [("Content-Type", MEDIA_TYPE), ("Accept", MEDIA_TYPE), ("X-Grpc-Web", "1")];

/// The operation that a URL or a path names, if it is a method of the service.
pub fn operation_at(url: &str) -> Option<Operation> {
    let (_, method) = url.split('?').next()?.rsplit_once(GRPC_SERVICE_PATH)?;
    Operation::from_name(method)
}

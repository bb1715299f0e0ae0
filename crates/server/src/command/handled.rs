use crate::base::memory::Reservation;
use a2a_edge_core::http::{Headers, Response};

/// What the front makes of a request.
pub enum Handled {
    /// The answer.
    Respond(Response),
    /// The object's response is the answer. The command is safe to give again, which a platform
    /// does when the object restarts under it.
    Forward {
        /// The object's name.
        object: String,
        /// What to give it.
        command: Vec<u8>,
        /// The answer if it cannot be reached.
        unreachable: Response,
        /// It counts the command, for as long as the platform keeps that.
        held: Reservation,
    },
    /// The answer is a file in the bucket, or the range of it that the request asks for.
    File {
        /// The bucket's binding.
        bucket: String,
        /// The file's key there.
        key: String,
        /// The answer's headers.
        headers: Headers,
    },
    /// The request becomes a WebSocket, on which an object tells of a conversation's changes.
    Watch {
        /// The object's name.
        object: String,
        /// The conversation's id.
        context: String,
    },
}

//! A body is a run of frames: a byte of flags, a big-endian length, and that many bytes.

use crate::{Error, ErrorKind};
use alloc::{format, vec::Vec};

const HEAD_BYTES: usize = 5;
pub(super) const MESSAGE: u8 = 0;
pub(super) const TRAILERS: u8 = 0x80;

/// A frame with the content that `write` appends.
pub(super) fn write<E>(
    flags: u8,
    write: impl FnOnce(&mut Vec<u8>) -> Result<(), E>,
) -> Result<Vec<u8>, E> {
    let mut frame = Vec::from([flags; HEAD_BYTES]);
    write(&mut frame)?;
    let length = (frame.len() - HEAD_BYTES) as u32;
    frame.splice(1..HEAD_BYTES, length.to_be_bytes());
    Ok(frame)
}

/// Takes the first frame's flags and content off `input`, unless it is still incomplete.
pub(super) fn read<'a>(
    input: &mut &'a [u8],
    limit: usize,
) -> Result<Option<(u8, &'a [u8])>, Error> {
    let Some((&[flags, length @ ..], rest)) = input.split_first_chunk::<HEAD_BYTES>() else {
        return Ok(None);
    };
    if flags != MESSAGE && flags != TRAILERS {
        let message = "A gRPC-Web frame is compressed, or is no frame; send it uncompressed";
        return Err(Error::new(ErrorKind::InvalidRequest, message));
    }
    let length = u32::from_be_bytes(length) as usize;
    if length > limit {
        let message = format!("A gRPC-Web message is larger than {limit} bytes");
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    let Some((content, rest)) = rest.split_at_checked(length) else { return Ok(None) };
    *input = rest;
    Ok(Some((flags, content)))
}

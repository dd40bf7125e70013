//! A client's WebSocket, joined to one at the world's owner. Its bytes pass as they are, so the
//! owner's limits and refusals hold. Only the ending is this node's: the client is told to reconnect.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use axum::extract::ws::close_code;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    time::timeout,
};

/// An owner pings a quiet link three times as often, and waits this long for a client to read.
const SILENCE: Duration = Duration::from_secs(60);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// RFC 6455, 5.2: the first byte of a close frame.
const CLOSE_FRAME: u8 = 0x88;
const REASON: &str = "the way to the world has changed; reconnect with `since`";

/// Once `stopping` ends, no more commands pass, and those that have get their replies.
pub async fn join(
    client: OnUpgrade,
    owner: OnUpgrade,
    stopping: impl Future<Output = ()>,
    owner_is_gone: impl Future<Output = ()>,
) {
    let Ok((client, owner)) = tokio::try_join!(client, owner) else { return };
    let (mut from_client, mut to_client) = tokio::io::split(TokioIo::new(client));
    let (from_owner, mut to_owner) = tokio::io::split(TokioIo::new(owner));
    let is_stopping = AtomicBool::new(false);
    let mut commands = std::pin::pin!(async {
        tokio::select! {
            _ = tokio::io::copy(&mut from_client, &mut to_owner) => {}
            () = stopping => is_stopping.store(true, Relaxed),
        }
        let _ = to_owner.shutdown().await;
    });
    let mut output = std::pin::pin!(async {
        let (mut from_owner, mut is_mid_frame) = (BufReader::new(from_owner), false);
        let frames = pass_frames(&mut from_owner, &mut to_client, &is_stopping, &mut is_mid_frame);
        let has_closed = tokio::select! {
            has_closed = frames => has_closed.unwrap_or(false),
            () = owner_is_gone => false,
        };
        if !has_closed && !is_mid_frame {
            let head = [CLOSE_FRAME, 2 + REASON.len() as u8];
            let frame = [&head, &close_code::AWAY.to_be_bytes(), REASON.as_bytes()].concat();
            let _ = timeout(CLOSE_TIMEOUT, to_client.write_all(&frame)).await;
        }
        let _ = timeout(CLOSE_TIMEOUT, to_client.flush()).await;
    });
    tokio::select! {
        () = &mut commands => output.await,
        // For the client's answer to the close frame.
        () = &mut output => drop(timeout(CLOSE_TIMEOUT, commands).await),
    }
}

/// Up to the owner's close frame. Returns whether that was passed on too.
async fn pass_frames(
    from: &mut BufReader<impl AsyncRead + Unpin>,
    to: &mut (impl AsyncWrite + Unpin),
    is_stopping: &AtomicBool,
    is_mid_frame: &mut bool,
) -> io::Result<bool> {
    loop {
        let (mut part, mut left) = timeout(SILENCE, read_head(from)).await??;
        let is_close = part[0] == CLOSE_FRAME;
        // The owner takes it for a client that has finished, and would not ask it to reconnect.
        if is_close && is_stopping.load(Relaxed) {
            return Ok(false);
        }
        loop {
            if left > 0 {
                let at_hand = timeout(SILENCE, from.fill_buf()).await??;
                let count = at_hand.len().min(left.try_into().unwrap_or(usize::MAX));
                if count == 0 {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
                part.extend(&at_hand[..count]);
                from.consume(count);
                left -= count as u64;
            }
            *is_mid_frame = true;
            timeout(SILENCE, to.write_all(&part)).await??;
            part.clear();
            if left == 0 {
                break;
            }
        }
        *is_mid_frame = false;
        if is_close {
            return Ok(true);
        }
        timeout(SILENCE, to.flush()).await??;
    }
}

/// The bytes of a frame's head, and the length of what follows. A server masks nothing.
async fn read_head(from: &mut (impl AsyncRead + Unpin)) -> io::Result<(Vec<u8>, u64)> {
    let mut head = vec![0; 2];
    from.read_exact(&mut head).await?;
    let length_bytes = match head[1] {
        126 => 2,
        127 => 8,
        length => return Ok((head, length.into())),
    };
    head.resize(2 + length_bytes, 0);
    from.read_exact(&mut head[2..]).await?;
    let length = head[2..].iter().fold(0, |length, &byte| (length << 8) | u64::from(byte));
    Ok((head, length))
}

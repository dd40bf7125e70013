//! A link to the test's database that goes wrong on demand.

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
};

use super::Fresh;

/// The message that ends a statement's transaction.
const SYNC: &[u8] = b"S\0\0\0\x04";

#[derive(Clone, Copy, PartialEq)]
pub enum Mishap {
    /// The statement commits, and the client's link breaks before it hears so.
    LostReply,
    /// The statement runs but never ends. The client's link breaks, and the server's stays.
    LostEnd,
}

#[derive(Default)]
pub struct Faults {
    /// For the next requests that have this word in them, last first.
    pub planned: Mutex<Vec<(&'static str, Mishap)>>,
    /// Nothing passes, and no link closes.
    pub is_cut: AtomicBool,
    forsaken: Mutex<Vec<TcpStream>>,
}

/// The URL that leads through it.
pub fn relay(fresh: &Fresh) -> (String, Arc<Faults>) {
    let (listener, port) = (TcpListener::bind("127.0.0.1:0").unwrap(), fresh.server.port);
    let url = fresh
        .url
        .replace(&format!("127.0.0.1:{port}"), &listener.local_addr().unwrap().to_string());
    let faults = Arc::<Faults>::default();
    let shared = Arc::downgrade(&faults);
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let Some(faults) = shared.upgrade() else { return };
            let Ok(server) = TcpStream::connect(("127.0.0.1", port)) else { continue };
            thread::spawn(move || carry(&client, &server, &faults));
        }
    });
    (url, faults)
}

fn carry(client: &TcpStream, server: &TcpStream, faults: &Faults) {
    let is_doomed = AtomicBool::new(false);
    [client, server].iter().for_each(|end| end.set_nodelay(true).unwrap());
    thread::scope(|scope| {
        scope.spawn(|| {
            pump(server, faults, |reply| !is_doomed.load(SeqCst) && write(client, reply));
            let _ = client.shutdown(Shutdown::Both);
        });
        let mut mishap = None;
        pump(client, faults, |request| {
            let has = |word: &str| request.windows(word.len()).any(|it| it == word.as_bytes());
            mishap = faults.planned.lock().unwrap().pop_if(|(word, _)| has(word)).map(|it| it.1);
            is_doomed.store(mishap.is_some(), SeqCst);
            if mishap == Some(Mishap::LostEnd) {
                write(server, request.strip_suffix(SYNC).unwrap());
                return false;
            }
            write(server, request)
        });
        let _ = client.shutdown(Shutdown::Both);
        if mishap == Some(Mishap::LostEnd) || faults.is_cut.load(SeqCst) {
            faults.forsaken.lock().unwrap().push(server.try_clone().unwrap());
        } else {
            let _ = server.shutdown(Shutdown::Both);
        }
    });
}

fn pump(mut from: &TcpStream, faults: &Faults, mut pass: impl FnMut(&[u8]) -> bool) {
    let mut bytes = vec![0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut bytes) {
        if !faults.is_cut.load(SeqCst) && !pass(&bytes[..length]) {
            return;
        }
    }
}

fn write(mut to: &TcpStream, bytes: &[u8]) -> bool {
    to.write_all(bytes).is_ok()
}

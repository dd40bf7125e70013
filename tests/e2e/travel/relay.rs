//! A TCP link on loopback that can be cut, held up, and made to lose replies.

use std::{
    io::{Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, AtomicU64, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

#[derive(Default)]
struct Wire {
    target: Mutex<Option<SocketAddr>>,
    /// Both ends of each connection.
    open: Mutex<Vec<Weak<[TcpStream; 2]>>>,
    is_cut: AtomicBool,
    is_held: AtomicBool,
    is_dropped: AtomicBool,
    /// One read of replies in so many is lost with its connection. With 0, none is.
    loses_one_in: AtomicU64,
    reads: AtomicU64,
    lost: AtomicU64,
}

pub struct Relay {
    pub address: SocketAddr,
    wire: Arc<Wire>,
}

impl Relay {
    /// It leads nowhere until [`Self::lead_to`].
    pub fn new() -> Self {
        let (listener, wire) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Wire>::default());
        let relay = Self { address: listener.local_addr().unwrap(), wire: wire.clone() };
        thread::spawn(move || {
            let clients = listener.incoming().take_while(|_| !wire.is_dropped.load(SeqCst));
            clients.flatten().for_each(|client| wire.connect(client));
        });
        relay
    }

    /// Pass none before a server goes, since another program may get its port.
    pub fn lead_to(&self, target: Option<SocketAddr>) {
        *self.wire.target.lock().unwrap() = target;
    }

    /// Ends every connection, and takes no new one.
    pub fn cut(&self) {
        self.wire.is_cut.store(true, SeqCst);
        let open = self.wire.open.lock().unwrap();
        open.iter().filter_map(Weak::upgrade).for_each(|ends| close(&ends));
    }

    /// Keeps back what clients send. It arrives late, even if they have given up by then.
    pub fn hold(&self) {
        self.wire.is_held.store(true, SeqCst);
    }

    pub fn mend(&self) {
        self.wire.is_cut.store(false, SeqCst);
        self.wire.is_held.store(false, SeqCst);
    }

    pub fn lose_one_reply_in(&self, count: u64) {
        self.wire.loses_one_in.store(count, SeqCst);
    }

    pub fn lost_replies(&self) -> u64 {
        self.wire.lost.load(SeqCst)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.cut();
        self.wire.is_held.store(false, SeqCst);
        self.wire.is_dropped.store(true, SeqCst);
        // Wakes the listener.
        let _ = TcpStream::connect(self.address);
    }
}

fn close(ends: &[TcpStream; 2]) {
    ends.iter().for_each(|end| _ = end.shutdown(Shutdown::Both));
}

impl Wire {
    fn connect(self: &Arc<Self>, client: TcpStream) {
        let target = self.target.lock().unwrap().filter(|_| !self.is_cut.load(SeqCst));
        let Some(Ok(server)) = target.map(TcpStream::connect) else { return };
        let ends = Arc::new([client, server]);
        ends.iter().for_each(|end| _ = end.set_nodelay(true));
        let mut open = self.open.lock().unwrap();
        open.retain(|ends| ends.strong_count() > 0);
        open.push(Arc::downgrade(&ends));
        for is_reply in [false, true] {
            let (wire, ends) = (self.clone(), ends.clone());
            thread::spawn(move || wire.pump(&ends, is_reply));
        }
    }

    fn pump(&self, ends: &[TcpStream; 2], is_reply: bool) {
        let (mut from, mut to) = (&ends[usize::from(is_reply)], &ends[usize::from(!is_reply)]);
        let mut buffer = vec![0; 64 << 10];
        loop {
            let count = from.read(&mut buffer).unwrap_or(0);
            while !is_reply && self.is_held.load(SeqCst) {
                thread::sleep(Duration::from_millis(10));
            }
            if count == 0 {
                return drop(to.shutdown(Shutdown::Write));
            }
            if (is_reply && self.loses()) || to.write_all(&buffer[..count]).is_err() {
                return close(ends);
            }
        }
    }

    fn loses(&self) -> bool {
        let (one_in, read) = (self.loses_one_in.load(SeqCst), self.reads.fetch_add(1, SeqCst));
        // Scattered, so that the losses keep no step with anybody's retries.
        let is_lost =
            (read.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32).checked_rem(one_in) == Some(1);
        self.lost.fetch_add(is_lost.into(), SeqCst);
        is_lost
    }
}
